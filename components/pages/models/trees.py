"""Trees and ripple-down rules, each leaf or rule one click from its patients."""

import pandas as pd

from analytics import Answer, Study
from analytics.models.readable import TreeOrRules
from components.figures.cohort.moves import list_patients
from components.figures.models import parts
from components.figures.models.tree import tree_diagram
from components.pages.models import forms
from components.widgets import Chart, Column, Number, Panel, Switch, Table, Toggle
from components.widgets.controls import Settings
from components.widgets.views import Options

READABLE_DEPTH = 3


def _opening(study: Study) -> Settings:
    """Left to itself, a tree gives everyone the common class of a rare outcome, and there is nothing to read."""
    leaf = min(max(len(study) // 100, 2), 100)
    return {**forms.opening_on_classes(study), "max_depth": READABLE_DEPTH, "min_leaf": leaf, "balanced": True}


def _is_tree(_: Study, settings: Settings) -> bool:
    return settings["learner"] != "ridor"


def _rules(answer: Answer, _: Options) -> pd.DataFrame:
    rules = answer.tables["rules"]
    otherwise = {"Everyone": "Otherwise"} if len(rules) > 1 else {}
    return rules.assign(
        rule=rules["rule"].replace(otherwise),
        right=[parts.estimate(row, "confidence", 0, percent=True) for row in rules.to_dict("records")],
        go=[list_patients(condition) for condition in rules["condition"]],
    )


def _sentence(answer: Answer, _: Options) -> str:
    caveat = "Shares come from the patients that the rules were fitted to, so they are optimistic."
    return f"{answer.headline} The first rule that holds decides. {caveat}" if answer.facts["ordered"] else caveat


TREES = Panel(
    name="trees",
    question=TreeOrRules,
    defaults=_opening,
    controls=[
        forms.CLASS_TARGET,
        forms.HORIZON,
        forms.PREDICTORS,
        Toggle(
            "learner",
            "Learner",
            {"c45": "C4.5", "id3": "ID3", "ridor": "Ridor"},
            help="C4.5 prunes its tree and ID3 does not. Ridor lists exceptions to a default.",
        ),
        Number("max_depth", "Depth", when=_is_tree),
        Switch("balanced", "Weigh classes equally", help="So that a rare class gets leaves of its own.", when=_is_tree),
    ],
    expert=[Number("min_leaf", "Smallest branch", when=_is_tree), *forms.FOLDS],
    views=[
        Chart(
            name="tree",
            title=parts.titled("how does the tree decide?"),
            table="nodes",
            draw=tree_diagram,
            hint="Filled dots are leaves. Click a dot or a bar for its patients.",
        ),
        Table(
            name="rules",
            title=parts.titled("what are the rules?"),
            table="rules",
            rows=_rules,
            sentence=_sentence,
            columns=[
                Column("rule", "If", width=250, wrap=True),
                Column("outcome", "Then", width=100),
                Column("patients", "n", "count", width=84),
                Column("right", "Right (95% interval)", "figure", width=180),
                Column("prevalence", "Overall share", "percent", digits=0, help="The same share among everyone"),
            ],
            sortable=True,
            hint="Click a rule for its patients.",
        ),
    ],
)
