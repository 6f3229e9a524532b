"""What several sections share."""

from typing import Any

import pandas as pd

from analytics import Answer, Study, ask, wording

FOLDS, REPEATS = 3, 3
"""The published folds, repeated because one shuffle can tip a weak result either way."""
SERRANO = "Serrano, Tomečková and Zvárová (2006)"


def cross_validate(study: Study, question: dict[str, Any], group: str | None = None) -> Answer:
    return ask(study, question | {"folds": FOLDS, "repeats": REPEATS}, group)


def interval(value: float, low: float, high: float) -> str:
    return "{} ({} to {})".format(*(wording.number(each, 2) for each in (value, low, high)))


def skill(row: pd.Series | dict[str, float]) -> str:
    return interval(row["skill"], row["skill_low"], row["skill_high"])
