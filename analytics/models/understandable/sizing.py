"""How large a model should be. Tables of errors have a row for each candidate and a column for each patient."""

import numpy as np

from analytics.models.understandable.clauses import Clauses, length, total_error
from analytics.models.understandable.sample import Sample
from analytics.models.understandable.tuning import TIE, spread

PRICES = (1 / 3, 2 / 3, 4 / 3, np.inf)
"""What a condition must save, in standard deviations of the count of errors."""


def simplest_adequate(errors: np.ndarray) -> int:
    """The first candidate whose errors exceed the best one's by at most a paired standard error."""
    excess = errors - errors[errors.sum(axis=1).argmin()]
    return next(at for at, each in enumerate(excess) if each.sum() <= spread(each))


def best_at_each_price(shortlist: list[Clauses], sample: Sample) -> list[Clauses]:
    """The shortlist starts with the list that has no rule."""
    typical_weight = sample.copies * sample.weights @ sample.weights / sample.weights.sum()
    errors = np.array([total_error(each, sample) for each in shortlist]) / typical_weight
    # Twice the root of a count has a standard deviation of 1. Without the 4, a last error would buy six conditions.
    deviations, lengths = 2 * np.sqrt(errors + 4), np.array([length(each) for each in shortlist])
    return [*(shortlist[(deviations + price * lengths).argmin()] for price in PRICES[:-1]), shortlist[0]]


def best_price(errors: np.ndarray, *, balanced: bool) -> int:
    """The position in PRICES that these held-out errors favour.

    Cross-validation of a few hundred patients is too noisy to be followed blindly, so the lowest price stands unless a
    higher one, and so a shorter list, is better by more than a paired standard error. Where classes weigh equally,
    a needless rule costs no accuracy and such proof never comes, so the highest price with the fewest errors is taken.
    On noise that would mostly be a list with rules, so it must also beat having none by a paired standard error.
    """
    if balanced:
        totals = errors.sum(axis=1)
        best = int(np.flatnonzero(totals <= totals.min() + TIE)[-1])
        saved = errors[-1] - errors[best]
        return best if saved.sum() > spread(saved) else len(PRICES) - 1
    at_worst = [excess.sum() + spread(excess) for excess in errors - errors[0]]
    return int(np.argmin(at_worst))
