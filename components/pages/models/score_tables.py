"""The tables under the charts of scores."""

import pandas as pd

from analytics import Answer, wording
from components.figures.models import parts
from components.widgets import Column, Table
from components.widgets.views import Options

MOST_RANKED = 10
_SHARES = {"accuracy": "Accuracy", "balanced_accuracy": "Balanced accuracy"}
_ERRORS = {"mae": "MAE", "rmse": "RMSE", "rae": "RAE", "rrse": "RRSE"}
_NAMES = {"precision": "Precision", "recall": "Recall", "f": "F", **_SHARES, **_ERRORS}
_PLAIN = ("skill", "mae", "rmse")


def _group(answer: Answer) -> list[Column]:
    return [Column("group", "Group")] if "groups" in answer.facts else []


def _measures(answer: Answer) -> dict[str, str]:
    unit = f" ({answer.facts['unit']})" if answer.facts["unit"] else ""
    return _SHARES if answer.facts["classes"] else {**_ERRORS, "mae": f"MAE{unit}", "rmse": f"RMSE{unit}"}


def _text(row: dict, name: str, measure: str) -> str:
    is_plain = measure in _PLAIN
    return parts.estimate(row, name, (1 if abs(row[name]) >= 10 else 2) if is_plain else 0, percent=not is_plain)


def _overall(answer: Answer, _: Options) -> pd.DataFrame:
    table = answer.tables["overall"]
    return table.assign(
        **{name: [_text(row, name, name) for row in table.to_dict("records")] for name in _measures(answer)}
    )


def _overall_columns(answer: Answer) -> list[Column]:
    brier = Column(
        "brier", "Brier score", "number", digits=3, help="The mean squared error of the risks; lower is better"
    )
    return [
        *_group(answer),
        Column("label", "Learner"),
        *(Column(name, label, "figure") for name, label in _measures(answer).items()),
        *([brier] if answer.facts["classes"] else []),
        Column("patients", "n", "count"),
        Column("p_adjusted", "Skill: adjusted p", "p"),
    ]


def _best(answer: Answer, options: Options) -> pd.DataFrame:
    table, facts = answer.tables["best"], answer.facts
    label = options["only"] if options["only"] in facts["classes"] else facts["focus"]
    rows = []
    for row in table[table["class"].isin(["", label])].to_dict("records"):
        measure, winner = row["measure"], facts["labels"].get(row["optimistic_learner"])
        name = _NAMES.get(measure, wording.capitalised(facts["skill_name"]))
        texts = {
            column: _text(row, column, measure)
            for column in ("optimistic", "mean", "maximum", "validated", "validated_chance")
        }
        texts["optimistic"] += f" by {winner}" if winner else ""
        rows.append(row | texts | {"measure": f"{name} for “{row['class']}”" if row["class"] else name})
    return pd.DataFrame(rows)


def _best_columns(answer: Answer) -> list[Column]:
    return [
        *_group(answer),
        Column("measure", "Measure"),
        Column("optimistic", "Best of all learners (optimistic)"),
        *(
            []
            if answer.facts["classes"]
            else [Column("mean", "Mean", "figure"), Column("maximum", "Maximum", "figure")]
        ),
        Column("validated", "Chosen inside each fold (95% interval)", "figure"),
        Column("validated_chance", "Chance", "figure"),
    ]


def _choices(answer: Answer, _: Options) -> str:
    published = "The published way takes the best learner for each measure after seeing the results, which flatters it."
    if "choices" not in answer.facts:
        return published
    choices = (f"{answer.facts['labels'][name]} ({n})" for name, n in answer.facts["choices"].items())
    return f"{published} Choosing by skill on their training data alone, the folds took {wording.listing(choices)}."


def _votes(answer: Answer, options: Options) -> pd.DataFrame:
    trust = answer.tables["trust"]
    own = trust[trust["class"] == parts.shown_class(answer, options)]
    return own.assign(label=own["learner"].map(answer.facts["labels"]))


def _votes_sentence(answer: Answer, options: Options) -> str:
    row = _votes(answer, options).iloc[0]
    return (
        f"Each vote counts for the chance of “{row['class']}” that the learner's record gives it, against "
        f"{wording.percent(row['prior'])} with no vote. The Patient page shows one patient's votes."
    )


OVERALL = Table(
    name="overall",
    title="How often, or how far, is each learner wrong?",
    table="overall",
    rows=_overall,
    columns=_overall_columns,
    hint="Brackets hold 95% intervals. Guessing gives everyone the commonest class, or the mean. Balanced accuracy "
    "counts each class equally. The Brier score is the squared error of a predicted chance, so lower is better. For a "
    "number, MAE is the average error and RMSE weighs large errors more; RAE and RRSE are the same as shares of "
    "guessing's.",
)
BEST = Table(
    name="best",
    title="How much of the best score is luck?",
    table="best",
    rows=_best,
    columns=_best_columns,
    sentence=_choices,
)
VOTES = Table(
    name="votes",
    title="How far does the ensemble trust each vote?",
    table="trust",
    rows=_votes,
    sentence=_votes_sentence,
    columns=[
        Column("label", "Learner"),
        Column("votes", "Votes for it", "count"),
        Column("chance_if_for", "Chance if for", "percent", digits=0),
        Column("chance_if_against", "If against", "percent", digits=0),
    ],
    half=True,
)
SELECTION = Table(
    name="selection",
    title="Which variables did the χ² ranking choose?",
    table="selection",
    rows=lambda answer, _: answer.tables["selection"].head(MOST_RANKED),
    columns=[
        Column("label", "Variable"),
        Column("folds_chosen", "Folds that chose it", "count"),
        Column("chi_squared", "Mean χ²", "number"),
        Column("median_p", "Median p, unadjusted", "p"),
    ],
    hint="The model is built several times, each on a part of the patients (a fold), and tested on the rest. Each fold "
    "ranks the variables by χ², a measure of their link with the outcome, and fits Naive Bayes to the first three "
    "that don't repeat each other.",
)
