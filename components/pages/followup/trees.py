"""Rules against trees."""

import pandas as pd

from analytics import Answer, Study, wording
from analytics.cohort.choosing import key_variables
from analytics.followup.trees.question import AgainstTrees
from analytics.rules.sentences import rule_patients
from components.figures.cohort.moves import list_patients
from components.figures.followup.trees import confidence_drop, yield_bars
from components.widgets import Chart, Choices, Column, Number, Panel, Table, cut_editor, options
from components.widgets.controls import Settings

_COMPARISON = [
    Column("method", "Method"),
    Column("runs", "Runs", "count", help="One search serves every target; each tree serves one"),
    Column("rules", "Rules", "count"),
    Column("usable", "Usable", "count", help="Within the length, and meeting the support, confidence and lift"),
    Column("targets_with_usable", "Targets with a usable rule", "count"),
    Column("mean_confidence", "Mean confidence", "percent", digits=0),
    Column("retested", "Retested", "count", help="Met the support, confidence and lift on a random half"),
    Column("held", "Held", "percent", digits=0, help="Kept the confidence and lift on the other half"),
]
_EXAMPLES = [
    Column("method", "Method", width=100, wrap=True),
    Column("antecedent", "If", width=200, wrap=True),
    Column("consequent", "Then", width=130, wrap=True),
    Column("patients", "Covers", "count", width=68),
    Column("confidence", "Confidence", "percent", digits=0, width=96, help="How often it is right"),
    Column("lift", "Lift", "number", digits=2, width=60, help="Its confidence over the usual share"),
    Column("standing", "Usable", width=68),
]
_SPLITS = [
    Column("method", "Method", width=130, wrap=True),
    Column("target", "Target", wrap=True),
    Column("variable", "Variable", wrap=True),
    Column("threshold", "Split above", "number", digits=2, width=80),
    Column("nearest_cut", "Nearest cut", "number", digits=2, width=80),
    Column("moved", "On the other side", "percent", help="The share whom the split and the cut place differently"),
]

MOST_UNASKED = 60


def _has_an_event(study: Study, settings: Settings) -> bool:
    return any(name in study.events for name in settings["targets"])


def _overfitting(answer: Answer, _: Settings) -> str:
    table = answer.tables["comparison"].query("retested > 0").drop_duplicates("is_tree")
    changes = [
        f"from {wording.percent(row.train_confidence)} to {wording.percent(row.test_confidence)} for “{row.method}”"
        for row in table.itertuples()
    ]
    return (
        f"Mean confidence goes {wording.listing(changes)}." if changes else "No method finds a rule on half the data."
    )


def _examples(answer: Answer, _: Settings) -> pd.DataFrame:
    table = answer.tables["examples"]
    return table.assign(
        patients=table["a"] + table["b"],
        standing=table["usable"].map({True: "yes", False: "no"}),
        go=[list_patients(rule_patients(row)) for row in table.to_dict("records")],
    )


def _opening(study: Study) -> Settings:
    """Every rule over hundreds of variables would take minutes to find."""
    few = {"predictors": key_variables(study, most=MOST_UNASKED)} if len(study.variables) > MOST_UNASKED else {}
    return {"targets": [study.default_outcome], **few}


RULES_AND_TREES = Panel(
    name="against_trees",
    question=AgainstTrees,
    defaults=_opening,
    controls=[
        Choices("targets", "Targets", options.outcomes),
        Number("horizon", "Within (years)", when=_has_an_event),
        Choices("predictors", "Predictors", options.predictors, placeholder="All that can't give them away"),
        Choices("without", "Leave out", options.blocks_and_variables, placeholder="Nothing"),
    ],
    expert=[
        Number("max_length", "Most conditions"),
        Number("min_support", "Least support (%)", percent=True),
        Number(
            "min_confidence",
            "Least confidence (%)",
            percent=True,
            placeholder="Automatic",
            help="By default 70%, or twice the share of the rarest class if that is less.",
        ),
        Number("min_lift", "Least lift"),
        Number("seed", "Seed of the split"),
    ],
    follow_ups=cut_editor,
    views=[
        Chart(
            name="yield",
            title="Do rules or trees give more short, reliable findings?",
            table="comparison",
            draw=yield_bars,
            hint="C4.5 grows a decision tree, and each of its paths is read as a rule. A usable rule is short, covers "
            "enough patients and is right often enough. In a productive one, every condition adds something. “No "
            "rule” means that the tree found no split worth keeping.",
        ),
        Chart(
            name="overfitting",
            title="Does their confidence last on other patients?",
            table="comparison",
            draw=confidence_drop,
            sentence=_overfitting,
            hint="Confidence is how often a rule is right. Paths of any length count here. "
            "The dashed line is the confidence that was required.",
        ),
        Table(
            name="comparison",
            title="How do the methods compare in all?",
            table="comparison",
            columns=_COMPARISON,
            hint="“Retested” counts the rules that the method finds on a random half, and “held” is the share of "
            "those that stayed right often enough on the other half.",
        ),
        Table(
            name="examples",
            title="What are each method's strongest rules?",
            table="examples",
            columns=_EXAMPLES,
            rows=_examples,
            sortable=True,
            hint="Click a rule to list its patients.",
        ),
        Table(
            name="splits",
            title="Do the trees split where clinicians would?",
            table="splits",
            columns=_SPLITS,
            sentence=lambda answer, _: answer.facts["splits"],
            sortable=True,
        ),
    ],
)
