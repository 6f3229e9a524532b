"""The rules that turn numbers into verdicts, and the words in which the page states them."""

from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike

from analytics.models.verdict import FEW_CASES
from analytics.stats.intervals import Z95

TOLERANCE = 0.1


class Verdict(StrEnum):
    REPLICATES = "replicates"
    DIFFERS = "does not replicate"
    GUESSING = "no better than guessing"
    TOO_FEW = "too few cases to say"
    BEATS_GUESSING = "beats guessing"


RULES = f"""\
- A **count** or an error replicates if ours is within {TOLERANCE:.0%} of it.
- A **trend** replicates if our z passes {Z95:.2f} in its direction. Like the paper, this ignores the number of tests.
- A **score** replicates unless it lies above our 95% interval. The AUC of the number of visits must lie inside it.
- A **prediction** is *{Verdict.GUESSING}*, whatever was published, unless a learner beats guessing at p < 0.05
  after Holm's adjustment for all the learners, subsets or cells tried ([how](models.md#how-far-to-trust-a-score)).
  That is a lack of evidence, which in a small group proves little.
  One that passes, and has no published figure to match, just *{Verdict.BEATS_GUESSING}*.
- A trend or prediction with under {FEW_CASES} cases has *{Verdict.TOO_FEW}*. This rule comes first. For habits,
  activity and cholesterol, every man counts as a case."""


def of_claim(holds: bool) -> Verdict:
    return Verdict.REPLICATES if holds else Verdict.DIFFERS


def is_near(ours: ArrayLike, published: ArrayLike) -> bool:
    """Of several counts, every one must be."""
    return bool(np.allclose(ours, published, rtol=TOLERANCE, atol=0))


def reaches(high: float, published: float) -> bool:
    """`high` is the top of our interval. Rounding lets a perfect score reach 100%."""
    return round(high, 9) >= published


def of_trend(z: float, direction: int, cases: float) -> Verdict:
    return of_claim(z * direction > Z95) if cases >= FEW_CASES else Verdict.TOO_FEW


def of_prediction(cases: float, beats_guessing: bool, matches: bool | None = None) -> Verdict:
    """`matches` says whether ours agrees with the published figure, if there is one. Unknown cases are too few."""
    if not cases >= FEW_CASES:
        return Verdict.TOO_FEW
    if not beats_guessing:
        return Verdict.GUESSING
    return Verdict.BEATS_GUESSING if matches is None else of_claim(matches)
