"""Every card can be drawn, for small groups and for a flat table."""

import pytest

from analytics import Subgroup
from components.figures.style import finished
from components.pages.models import forms
from components.pages.models.experiments import FUTURE, MAP, SUBSETS
from components.pages.models.scores import DEATH, GROUPS, RISK, SCORES
from components.pages.models.trees import TREES
from components.widgets import Chart

QUICK = {"learners": ["naive_bayes", "knn", "ensemble"]}
NUMBER = {"target": "bmi", "predictors": ["social"], "learners": ["knn", "linear"]}


def cards(panel, study, group, settings):
    asked = panel.asked(study, Subgroup(group=group), settings)
    answer, drawn = asked.answer(), {}
    for view in (view for view in panel.views if view.table in answer.tables):
        if isinstance(view, Chart):
            assert finished(view.draw(answer, asked.options))["data"]
        else:
            rows, columns = view.content(answer, asked.options)
            assert "nan" not in [column.text(value) for column in columns for value in rows[column.field]]
        drawn[view.name] = view.heading(answer) + panel.sentence(view, answer, asked.options)
    return drawn


@pytest.mark.parametrize(
    ("panel", "settings", "views"),
    [
        (SCORES, QUICK, "skill classes threshold confusion votes best overall"),
        (SCORES, NUMBER, "skill best overall"),
        (GROUPS, {**QUICK, "target": "alcohol"}, "skill classes best overall"),
        (GROUPS, NUMBER, "skill best overall"),
        (MAP, {"sources": ["social"], "targets": ["beer", "bmi"], "learners": ["c45"]}, "map"),
        (SUBSETS, {}, "subsets variables"),
        (FUTURE, {"learners": ["naive_bayes"], "horizons": [10, 30]}, "forecasts who"),
        (DEATH, {"learners": ["c45"]}, "skill classes threshold confusion best overall"),
        (RISK, {}, "selection threshold"),
        (TREES, {}, "tree rules"),
        (TREES, {"learner": "ridor"}, "rules"),
    ],
)
def test_cards_for_a_small_group(simulated, panel, settings, views):
    assert list(cards(panel, simulated, "NG", settings)) == views.split()


@pytest.mark.parametrize(("target", "learners"), [("cvd", ["naive_bayes", "logistic"]), ("bmi", ["linear"])])
def test_a_large_study_opens_on_quick_learners_that_suit_the_target(simulated, monkeypatch, target, learners):
    monkeypatch.setattr(forms, "MOST_CELLS_FOR_EVERY_LEARNER", 0)
    monkeypatch.setattr(forms, "MOST_CELLS_FOR_TREES", 0)
    answer = SCORES.asked(simulated, Subgroup(group="NG"), {"target": target, "predictors": ["social"]}).answer()
    assert answer.tables["overall"]["learner"].tolist() == ["baseline", *learners]
    assert not any("was left out" in note.text for note in answer.notes)


@pytest.mark.parametrize(("panel", "settings"), [(SCORES, QUICK), (MAP, QUICK), (SUBSETS, {}), (RISK, {}), (TREES, {})])
def test_a_flat_table_opens_on_an_answer(flat, panel, settings):
    assert "95% CI" in " ".join(cards(panel, flat, "All", settings).values())
