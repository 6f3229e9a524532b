"""Student's tests of a mean difference: against zero, and for equivalence within a margin."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import stats

from analytics import wording
from analytics.stats.multiplicity import ALPHA
from analytics.stats.rounding import decimals

COLUMNS = ("difference", "low", "high", "t", "df", "p", "low_90", "high_90", "p_equivalence")


def paired_test(differences: np.ndarray, margin: float | None) -> dict[str, float]:
    """Undefined, but for the mean, with under two pairs or with differences that are all the same."""
    if len(differences) < 2 or _is_constant(differences):
        return _untested(differences.mean() if len(differences) else np.nan)
    return _results(
        differences.mean(), lambda null, side: stats.ttest_1samp(differences, null, alternative=side), margin
    )


def welch_test(one: np.ndarray, other: np.ndarray, margin: float | None) -> dict[str, float]:
    """`one` minus `other`, each of at least two values. Undefined, but for the difference, when neither varies."""
    difference = one.mean() - other.mean()
    if _is_constant(one) and _is_constant(other):
        return _untested(difference)
    return _results(
        difference, lambda null, side: stats.ttest_ind(one - null, other, equal_var=False, alternative=side), margin
    )


def verdict(p: float, p_equivalence: float) -> str:
    """A difference can be both real and too small to matter, and finding none does not show that there is none."""
    if np.isnan(p):
        return "not testable"
    if p_equivalence < ALPHA:
        return "different, but within the margin" if p < ALPHA else "equivalent"
    return "different" if p < ALPHA else "inconclusive"


def amount(value: float, unit: str, like: float) -> str:
    """A number with its unit, to the digits that show two figures of `like`, such as an interval's width."""
    return f"{wording.number(value, max(decimals(like), 1))} {unit}".strip()


def findings(result: dict[str, Any], unit: str, margin: float | None) -> str:
    """The end of a sentence that has just stated the difference."""
    if np.isnan(result["p"]):
        return ", which can't be tested because the values do not vary."
    low, high = (amount(result[end], "", result["high"] - result["low"]) for end in ("low", "high"))
    evidence = f" (95% CI {low} to {high}; {wording.p_value(result['p'])})"
    if margin is None:
        return evidence + ("." if result["p"] < ALPHA else ": no clear difference, which does not show equivalence.")
    within = f"±{wording.exact(margin)} {unit}".strip()
    shown = "is shown" if result["p_equivalence"] < ALPHA else "is not shown"
    return f"{evidence}; equivalence within {within} {shown} ({wording.p_value(result['p_equivalence'])})."


def _results(difference: float, test: Callable[[float, str], Any], margin: float | None) -> dict[str, float]:
    plain = test(0, "two-sided")
    equivalence = np.nan if margin is None else max(test(-margin, "greater").pvalue, test(margin, "less").pvalue)
    interval, narrower = plain.confidence_interval(0.95), plain.confidence_interval(0.9)
    values = (difference, *interval, plain.statistic, plain.df, plain.pvalue, *narrower, equivalence)
    return dict(zip(COLUMNS, map(float, values), strict=True))


def _untested(difference: float) -> dict[str, float]:
    return dict.fromkeys(COLUMNS, np.nan) | {"difference": float(difference)}


def _is_constant(values: np.ndarray) -> bool:
    """Up to rounding: 5.3 − 5.2 and 4.1 − 4.0 are not the same float."""
    return bool(np.ptp(values) <= 1e-9 * np.abs(values).max())
