"""The graded rule table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from analytics.rules import texts
from analytics.rules.layout import Layout, on_layouts, recount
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
    """Those on whom the rules were tested, if not everyone."""
    counts_every_row: bool = False
    """The four-fold table is to describe all rows, though the risks and tests rest on `patients` alone."""


def measures(vocabulary: Vocabulary, found: Found, grading: Grading) -> dict[str, np.ndarray]:
    """Every numeric column."""
    estimates = _estimates(vocabulary, found, grading)
    if not grading.counts_every_row:
        return _counts(vocabulary, found, grading.patients) | estimates
    tested = {f"{cell}_tested": counts for cell, counts in found.tables._asdict().items()}
    return _counts(vocabulary, recount(vocabulary, found), None) | tested | estimates


def _counts(vocabulary: Vocabulary, found: Found, patients: np.ndarray | None) -> dict[str, np.ndarray]:
    tables, counted = found.tables, found.tables.n
    n = len(vocabulary.study) if patients is None else patients.sum()
    with np.errstate(divide="ignore", invalid="ignore"):
        return {
            **tables._asdict(),
            "left_out": n - _all_known(vocabulary, found, counted, patients),
            "support": tables.a / n,
            "confidence": tables.a / (tables.a + tables.b),
            "lift": tables.a * counted / tables.margins,
        }


def _estimates(vocabulary: Vocabulary, found: Found, grading: Grading) -> dict[str, np.ndarray]:
    a, b, c, d = found.tables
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
    return {
        **risks[0].columns("risk"),
        **risks[1].columns("risk_without"),
        **contrasts(*risks),
        "p": p,
        "p_weakest": p_weakest,
        "p_logrank": p_logrank,
        "p_adjusted": np.minimum(grading.adjust(largest), 1),
    }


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
