"""Many tasks at once: the association map, the search through subsets, and disorders years ahead."""

import pandas as pd

from analytics import Answer, Study
from analytics.models.association_map import AssociationMap
from analytics.models.future import FutureDisorders, foreseeable, usual_horizons, usual_targets
from analytics.models.subsets import SubsetSearch
from components.figures.models import parts
from components.figures.models.skill import MOST_SUBSETS, subset_skill
from components.figures.models.surveys import forecast_label, forecast_skill, heat_map, open_forecast
from components.pages.models import forms
from components.pages.models.scores import AUC
from components.widgets import Chart, Choices, Column, Number, Panel, Switch, Table, Toggle, options
from components.widgets.controls import Settings
from components.widgets.footer import in_each_row
from components.widgets.views import Options

_LEFT_OUT = {
    "already_affected": "Already affected",
    "dead": "Dead",
    "not_measured_then": "Not measured then",
    "never_followed_up": "Never followed",
    "lost_before_the_horizon": "Lost",
}
_IN_CELLS = in_each_row("cells", "patients")
_BY_GROUP = Switch(
    "by_group",
    "Groups side by side",
    help="Applies while the bar above is on All.",
    when=lambda study, _: bool(study.main_groups),
)

MAP = Panel(
    name="map",
    question=AssociationMap,
    defaults=forms.opening_learners_for_many,
    options={"estimate": "validated"},
    controls=[
        Choices("sources", "From", options.blocks_and_variables, "The usual blocks"),
        Choices("targets", "Predict", options.blocks_and_variables, "The usual variables"),
        Toggle("estimate", "Cells show", {"validated": "Validated", "optimistic": "Best learner (optimistic)"}),
        _BY_GROUP,
    ],
    expert=[forms.LEARNERS, forms.LEARNER_SET, *forms.FOLDS],
    views=[
        Chart(
            name="map",
            title="Which variables predict which?",
            table="cells",
            draw=heat_map,
            analysed=_IN_CELLS,
            hint="For a category, a cell is the AUC: 0.50 is guessing, and 1 is perfect. For a number, it is the share "
            "of error saved: 0% is no better than guessing the mean. Only ✓ beats guessing, allowing for every learner "
            "and cell. A blank pair was not tried. Click a cell for its charts.",
        )
    ],
)


def _first_pair(study: Study) -> Settings:
    for source, targets in study.about.suggested.associations.items():
        return {"target": targets[0], "predictors": [source]}
    return forms.opening(study)


def _skill_columns(answer: Answer) -> list[Column]:
    names = {"alone": "Alone", "best_with": "Best subset with it", "best_without": "Best subset without it"}
    return [Column("variable", "Variable"), *(Column(name, label, "number", digits=2) for name, label in names.items())]


SUBSETS = Panel(
    name="subsets",
    question=SubsetSearch,
    defaults=_first_pair,
    controls=[forms.TARGET, forms.HORIZON, forms.PREDICTORS],
    expert=[forms.LEARNERS, Number("max_size", "Largest subset", placeholder="Automatic"), *forms.FOLDS],
    views=[
        Chart(
            name="subsets",
            title=parts.titled("which variables carry the association?"),
            table="subsets",
            draw=subset_skill,
            hint=f"{AUC} The best {MOST_SUBSETS} subsets at most; the download has them all. Where intervals overlap "
            "widely, the order may be luck.",
        ),
        Table(
            name="variables",
            title="What is lost without each variable?",
            table="variables",
            columns=_skill_columns,
            sentence=lambda answer, _: (
                f"Scores are the {answer.facts['skill_name']}, and the best of many is optimistic."
            ),
        ),
    ],
)


def _ahead(study: Study) -> Settings:
    return {
        "targets": usual_targets(study),
        "horizons": usual_horizons(study),
        **forms.opening_learners_for_many(study),
    }


def _who(answer: Answer, _: Options) -> pd.DataFrame:
    cells = answer.tables["cells"]
    records = cells.to_dict("records")
    return cells.assign(label=list(map(forecast_label, records)), go=[open_forecast(answer, cell) for cell in records])


def _who_columns(answer: Answer) -> list[Column]:
    counts = {"patients": "Counted", "cases": "Cases", **_LEFT_OUT}
    return [
        Column("label", "Outcome"),
        *([Column("group", "Group")] if len(answer.facts["groups"]) > 1 else []),
        *(Column(name, label, "count") for name, label in counts.items() if name in answer.tables["cells"]),
    ]


FUTURE = Panel(
    name="future",
    question=FutureDisorders,
    defaults=_ahead,
    controls=[
        Choices("targets", "Predict", lambda study, _: foreseeable(study), "The usual outcomes"),
        Choices("horizons", "Years ahead", {years: f"{years}" for years in range(1, 31)}),
        forms.PREDICTORS,
        _BY_GROUP,
    ],
    expert=[
        Switch("only_new", "New cases only", help="The published study also counted those affected at entry."),
        forms.LEARNERS,
        forms.LEARNER_SET,
        *forms.FOLDS,
    ],
    views=[
        Chart(
            name="forecasts",
            title="Which disorders can be foreseen at entry?",
            table="cells",
            draw=forecast_skill,
            analysed=_IN_CELLS,
            hint=f"{AUC} Each point is the learner chosen inside each fold. “Beats guessing” allows for every "
            "learner and outcome tried, and the intervals do not. Click a point for precision, recall and calibration.",
        ),
        Table(
            name="who",
            title="Who does each score rest on, and who was left out?",
            table="cells",
            rows=_who,
            analysed=_IN_CELLS,
            columns=_who_columns,
            sentence=lambda *_: (
                "A disorder is seen only in survivors who came back, so horizons describe different "
                "people. For an event, an earlier death counts as none, and weights make up for those who were lost."
            ),
        ),
    ],
)
