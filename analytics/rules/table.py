"""The graded rule table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from analytics.rules import texts
from analytics.rules.evidence import retest
from analytics.rules.layout import Layout, on_layouts
from analytics.rules.risks import Risk, contrasts, follow, timed_outcomes
from analytics.rules.sentences import CONFIRMED, EXPLORATORY
from analytics.rules.vocabulary import Found, Vocabulary
from analytics.stats.multiplicity import ALPHA


@dataclass(frozen=True)
class Grading:
    adjust: Callable[[np.ndarray], np.ndarray]
    """Adjusts each rule's largest p for all the rules that were tried."""
    lower: bool = False
    patients: np.ndarray | None = None
    """Those on whom the rules were counted, if not everyone."""
    extra: Mapping[str, np.ndarray] = field(default_factory=dict)


def measures(vocabulary: Vocabulary, found: Found, grading: Grading) -> dict[str, np.ndarray]:
    """Every numeric column."""
    a, b, c, d = tables = found.tables
    n = len(vocabulary.study)
    chosen = np.ones(n, bool) if grading.patients is None else grading.patients

    def with_and_without(layout: Layout, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        inside = layout.members(terms, n) & chosen
        return inside, layout.members(layout.scope(terms), n) & chosen & ~inside

    risks = Risk.of_counts(a, b), Risk.of_counts(c, d)
    z = follow(vocabulary, found, with_and_without, risks)
    p, p_weakest = np.exp(found.log_p), np.exp(found.log_weakest)
    largest = np.fmax(p, p_weakest)
    timed = np.isin(found.consequent, list(timed_outcomes(vocabulary)))
    p_logrank = z.copy()
    p_logrank[timed] = special.ndtr(z[timed] if grading.lower else -z[timed])
    largest[timed] = np.maximum(largest[timed], np.nan_to_num(p_logrank[timed], nan=1))
    once = {}
    if grading.patients is None and vocabulary.study.repeated_rows:
        once["p_first_rows"] = _on_first_rows(vocabulary, found, grading.lower)
        largest = np.maximum(largest, once["p_first_rows"])
    counted = tables.n
    with np.errstate(divide="ignore", invalid="ignore"):
        return {
            **tables._asdict(),
            "left_out": chosen.sum() - _all_known(vocabulary, found, counted, grading.patients),
            "support": a / chosen.sum(),
            "confidence": a / (a + b),
            "lift": a * counted / tables.margins,
            **risks[0].columns("risk"),
            **risks[1].columns("risk_without"),
            **contrasts(*risks),
            "p": p,
            "p_weakest": p_weakest,
            "p_logrank": p_logrank,
            **once,
            "p_adjusted": np.minimum(grading.adjust(largest), 1),
            **grading.extra,
        }


def _on_first_rows(vocabulary: Vocabulary, found: Found, lower: bool) -> np.ndarray:
    """Each rule's largest p on one row a person, since the tests take rows to be independent."""
    first, productive = vocabulary.study.first_rows, not np.isnan(found.log_weakest).all()
    again = retest(vocabulary, found, productive, lower, first)
    return measures(vocabulary, again, Grading(lambda p: p, lower, first))["p_adjusted"]


def rule_table(vocabulary: Vocabulary, found: Found, columns: Mapping[str, Any]) -> pd.DataFrame:
    """The rules in words, with their numeric columns and their grade."""
    words, where = texts.sides(vocabulary, found)
    length = sum(map(vocabulary.length.take, found.terms.T[1:]), np.zeros(len(found), np.int64))
    evidence = texts.chosen([EXPLORATORY, CONFIRMED], (columns["p_adjusted"] <= ALPHA).view(np.int8))
    number = np.arange(1, len(found) + 1)
    return pd.DataFrame(
        {"rule": number, **words, **columns, "evidence": evidence, "length": length, **where}, copy=False
    )


def _all_known(vocabulary: Vocabulary, found: Found, counted: np.ndarray, patients: np.ndarray | None) -> np.ndarray:
    """The patients with every variable of each rule known, whether or not they meet its condition."""
    if not found.terms[:, 0].any():
        return counted
    known = np.empty_like(counted)
    for layout, rows in on_layouts(vocabulary, found, patients):
        known[rows] = layout.tally(layout.bits.known[found.terms[rows]], found.consequent[rows]).sum(axis=0)
    return known
