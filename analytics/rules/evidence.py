"""Whether a rule stands: its quantifiers, each literal's own test, and the correction for all that were tried."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from analytics.rules.fisher import log_fisher
from analytics.rules.layout import Layout, on_layouts
from analytics.rules.quantifiers import QUANTIFIERS, ROUNDING, Fourfold
from analytics.rules.search import Funnel
from analytics.rules.settings import Search
from analytics.rules.space import Space
from analytics.rules.vocabulary import Found, Vocabulary
from analytics.stats.multiplicity import ALPHA

PRODUCTIVE = "productive"
LOG_ALPHA = np.log(ALPHA * ROUNDING)
BEHIND_THE_CONFIRMED = 1e8
BEHIND_A_SHORTER = 1e-6


@dataclass(frozen=True)
class Sieve:
    question: Search
    space: Space
    layout: Layout
    narrower: np.ndarray | None
    """Given when only productive rules are wanted."""
    recounts: bool = False
    """The tests' layout seats other rows than the search's did."""

    def __call__(self, found: Found, funnel: Funnel) -> Found:
        lower = self.question.lower
        found = quantified(found, self.question, funnel)
        found = self.layout.count(found) if self.recounts else found
        found = replace(found, log_p=log_fisher(found.tables, lower))
        strength = found.log_p
        if self.narrower is not None:
            found = found.where(found.log_p <= LOG_ALPHA)
            found = replace(found, log_weakest=weakest(found, self.layout, self.narrower, lower, LOG_ALPHA))
            found = found.where(found.log_weakest <= LOG_ALPHA)
            strength = found.log_weakest
            funnel[PRODUCTIVE] += len(found)
        size = self.space.size(found)
        confirmed = strength + np.log(layer_factors(self.space.layers)).take(size) <= LOG_ALPHA
        return replace(found, score=ranking(found.log_p, confirmed, size))


def quantified(found: Found, question: Search, funnel: Funnel) -> Found:
    for name, threshold in question.quantifiers.items():
        found = found.where(QUANTIFIERS[name].holds(found.tables, threshold, question.critical_level))
        funnel[name] += len(found)
    return found


def ranking(log_p: np.ndarray, confirmed: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Confirmed rules first, then by p, then the shorter."""
    return log_p + BEHIND_THE_CONFIRMED * ~confirmed + BEHIND_A_SHORTER * size


def weakest(found: Found, layout: Layout, narrower: np.ndarray, lower: bool, enough: float = 0) -> np.ndarray:
    """The largest log p among each rule and its literals, all on the rule's own patients. Stops once past `enough`.

    A conjunct is tested among those who meet the other conjuncts. An option of a disjunction is tested among those
    who meet the other conjuncts and none of the other options.
    """
    largest = found.log_p.copy()
    for column in range(found.terms.shape[1] - 1, 0, -1):
        rows = np.flatnonzero((found.terms[:, column] > 0) & (largest <= enough))
        terms, consequent, inside = found.terms[rows], found.consequent[rows], found.counts[rows, :2].T
        clause = terms[:, column].copy()
        terms[:, column] = layout.bits.known[clause]
        outside = layout.tally(terms, consequent) - inside
        largest[rows] = np.maximum(largest[rows], log_fisher(Fourfold(*inside, *outside), lower))
        for others in narrower[clause].T:
            has = others > 0
            gained = inside[:, has] - layout.tally(np.column_stack([terms, others])[has], consequent[has])
            largest[rows[has]] = np.maximum(largest[rows[has]], log_fisher(Fourfold(*gained, *outside[:, has]), lower))
    return largest


def retest(vocabulary: Vocabulary, found: Found, productive: bool, lower: bool, patients: np.ndarray | None) -> Found:
    """A fixed list of rules, counted and tested on the patients marked true."""
    counts, log_p, log_weakest = np.zeros((len(found), 4), np.int64), np.zeros(len(found)), np.full(len(found), np.nan)
    for layout, rows in on_layouts(vocabulary, found, patients):
        own = layout.count(found.take(rows))
        counts[rows], log_p[rows] = own.counts, log_fisher(own.tables, lower)
        if productive:
            log_weakest[rows] = weakest(replace(own, log_p=log_p[rows]), layout, vocabulary.narrower, lower)
    return replace(Found.of(found.terms, found.consequent, counts), log_p=log_p, log_weakest=log_weakest)


def layer_factors(layers: Mapping[int, int]) -> np.ndarray:
    """The layered correction's factor for each size of rule: the number of sizes times its own candidates."""
    return np.array([len(layers) * layers.get(size, 1) for size in range(max(layers) + 1)], float)


def benjamini_yekutieli(p: np.ndarray, tried: int) -> np.ndarray:
    """Adjusted p-values when the rest of the `tried` tests count as p = 1."""
    order, adjusted = np.argsort(p), np.empty(len(p))
    harmonic = special.digamma(tried + 1) + np.euler_gamma
    scaled = p[order] * tried * harmonic / np.arange(1, len(p) + 1)
    adjusted[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return np.minimum(adjusted, 1)
