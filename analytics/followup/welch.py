"""Does a measurement differ between two sets of patients?"""

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Answer, Context, Note
from analytics.errors import NotEnoughData
from analytics.followup.choices import default_number, numeric
from analytics.followup.differences import amount, findings, verdict, welch_test
from analytics.followup.histogram import histogram
from analytics.followup.questions import Welch
from analytics.followup.sides import sides_of
from analytics.stats.intervals import mean_interval

FEW = 15


def compare_sides(question: Welch, context: Context) -> Answer:
    sides = sides_of(context, question.split)
    study = sides.study
    variable = numeric(study, question.variable or default_number(study, sides.split.variables))
    values = {
        label: study.patients[variable.name][members]
        for label, members in zip(sides.labels, sides.members(), strict=True)
    }
    samples = {label: each.dropna() for label, each in values.items()}
    for label, sample in samples.items():
        if len(sample) < 2:
            raise NotEnoughData(
                f"{variable.label} is known for {study.count(len(sample))} on the side “{label}”, and Welch's test "
                "needs at least two on each."
            )
    one, other = (sample.to_numpy() for sample in samples.values())
    result = welch_test(one, other, question.margin)
    notes = [question.hindsight(context), *sides.notes(variable.name)]
    if min(len(one), len(other)) < FEW:
        text = f"One side has under {FEW} {study.about.people}, so the test relies on bell-shaped values."
        notes.append(Note(text=text, level="caution"))
    mean, others, difference = (
        amount(value, variable.unit, result["high"] - result["low"])
        for value in (one.mean(), other.mean(), result["difference"])
    )
    test = {"variable": variable.name, **result, "verdict": verdict(result["p"], result["p_equivalence"])}
    return Answer(
        tables={
            "test": pd.DataFrame([test]),
            "sides": _describe(values),
            "histogram": histogram(samples, sides.filters),
        },
        headline=f"Mean {wording.in_sentence(variable.label)} is {mean} in {study.count(len(one))} "
        f"({wording.in_sentence(sides.labels[0])}) and {others} in the other {len(other):,}, a difference of "
        f"{difference}{findings(result, variable.unit, question.margin)}",
        notes=tuple(notes),
        facts={
            "variable": variable.name,
            "label": variable.label,
            "title": variable.title,
            "unit": variable.unit,
            "margin": question.margin,
            "split": str(sides.split),
            "patients": len(one) + len(other),
        },
    )


def _describe(values: dict[str, pd.Series]) -> pd.DataFrame:
    table = pd.DataFrame(
        {"side": label, "known": each.count(), "missing": each.isna().sum(), "mean": each.mean(), "sd": each.std()}
        for label, each in values.items()
    )
    low, high = mean_interval(table["mean"], table["sd"], table["known"])
    return table.assign(low=low, high=high, median=[np.nanmedian(each) for each in values.values()])
