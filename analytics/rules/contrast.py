"""Answers the `rule_contrast` question: GUHA's SD4ft, one rule in two groups."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import special

from analytics import wording
from analytics.core import Answer, Context, Note
from analytics.rules import reporting
from analytics.rules.covers import covers
from analytics.rules.evidence import LOG_ALPHA, layer_factors, ranking
from analytics.rules.fisher import log_fisher
from analytics.rules.language import language_of
from analytics.rules.layout import Layout, batches, recount
from analytics.rules.pairs import pair_of
from analytics.rules.quantifiers import QUANTIFIERS, Fourfold, fewest_patients
from analytics.rules.risks import Risk, contrasts, follow, most_rules, timed_outcomes
from analytics.rules.search import Funnel, Job, search
from analytics.rules.sentences import sentence
from analytics.rules.space import Space, space_of
from analytics.rules.table import rule_table
from analytics.rules.vocabulary import Found, Vocabulary
from analytics.stats.multiplicity import ALPHA

if TYPE_CHECKING:
    from analytics.rules.questions import RuleContrast

IN_BOTH, DIFFERENCE, RATIO = "in both", "min_difference", "min_ratio"


@dataclass(frozen=True)
class Differing:
    """Takes the rules found in the first group, and keeps those that hold differently in the second."""

    question: RuleContrast
    space: Space
    second: Layout
    base: int

    def __call__(self, found: Found, funnel: Funnel) -> Found:
        question, one, other = self.question, found.tables, self.second.count(found).tables
        passed = (other.a >= self.base) & QUANTIFIERS["confidence"].holds(other, question.min_confidence, 0)
        funnel[IN_BOTH] += int(passed.sum())
        for name, threshold in question.quantifiers.items():
            for tables in (one, other):
                passed &= QUANTIFIERS[name].holds(tables, threshold, question.critical_level)
            funnel[name] += int(passed.sum())
        # The two confidences over one denominator, so that the thresholds compare exactly.
        first, second = one.a * (other.a + other.b), other.a * (one.a + one.b)
        either = np.maximum(first, second), np.minimum(first, second)
        high, low = {"first_higher": (first, second), "second_higher": (second, first)}.get(question.direction, either)
        with np.errstate(divide="ignore", invalid="ignore"):
            passed &= (high - low) / ((one.a + one.b) * (other.a + other.b)) >= question.min_difference
            funnel[DIFFERENCE] += int(passed.sum())
            passed &= (high / low >= question.min_ratio) | (question.min_ratio == 1)
        funnel[RATIO] += int(passed.sum())
        found = found.where(passed)
        log_p = _two_sided(Fourfold(one.a[passed], one.b[passed], other.a[passed], other.b[passed]))
        size = self.space.size(found)
        confirmed = log_p + np.log(layer_factors(self.space.layers)).take(size) <= LOG_ALPHA
        return replace(found, log_p=log_p, score=ranking(log_p, confirmed, size))


def _two_sided(between: Fourfold) -> np.ndarray:
    """The log of twice the smaller tail of Fisher's test."""
    return np.minimum(np.log(2) + np.minimum(log_fisher(between), log_fisher(between, lower=True)), 0)


def contrast(question: RuleContrast, context: Context) -> Answer:
    pair = pair_of(context, question.first, question.second)
    language = language_of(pair.study, question)
    space, vocabulary = space_of(language, question.max_candidates)
    bases = [fewest_patients(question.min_support, int(members.sum())) for members in pair.members]

    def job(batch: list[int]) -> Job:
        first, second = (Layout.of(vocabulary, batch, members) for members in pair.members)
        sieve, limit = Differing(question, space, second, bases[1]), most_rules(vocabulary, question.max_rules)
        return Job(space, first, bases[0], question.min_confidence, sieve, limit)

    groups = batches(vocabulary)
    found, funnel = search(map(job, groups), len(groups), context)
    one, other = found.tables, recount(vocabulary, found, pair.members[1]).tables
    columns = {f"{cell}_first": counts for cell, counts in one._asdict().items()}
    columns |= {f"{cell}_second": counts for cell, counts in other._asdict().items()}
    tested = pair.members
    if pair.study.repeated_rows:
        tested = [members & pair.study.first_rows for members in tested]
        one, other = (recount(vocabulary, found, members).tables for members in tested)
        found = replace(found, log_p=_two_sided(Fourfold(one.a, one.b, other.a, other.b)))
    columns |= _estimates(vocabulary, space, found, tested, one, other)
    order = np.argsort(ranking(found.log_p, columns["p_adjusted"] <= ALPHA, space.size(found)), kind="stable")
    found, columns = found.take(order), {name: column[order] for name, column in columns.items()}
    table = rule_table(vocabulary, found, {**columns, "cover": covers(vocabulary, found)})

    facts = reporting.search_facts(question, language, table, funnel)
    facts |= {"groups": pair.names, "group_sizes": [int(members.sum()) for members in pair.members]}
    notes = (*reporting.search_notes(question, language, facts), Note(text=pair.remark))
    headline = _headline(question, table, facts, funnel)
    return Answer({"contrasts": table}, headline, notes, facts, across_groups=pair.across_groups)


def _estimates(
    vocabulary: Vocabulary, space: Space, found: Found, members: list[np.ndarray], one: Fourfold, other: Fourfold
) -> dict[str, np.ndarray]:
    """The risks and tests, from each group's members and their four-fold tables."""

    def in_each_group(layout: Layout, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        inside = layout.members(terms, len(vocabulary.study))
        return inside & members[0], inside & members[1]

    risks = Risk.of_counts(one.a, one.b), Risk.of_counts(other.a, other.b)
    z = follow(vocabulary, found, in_each_group, risks)
    # Log-rank must point the way that the four-fold table does.
    leaning = np.sign(one.a * other.b - one.b * other.a)
    p, p_logrank = np.exp(found.log_p), np.minimum(2 * special.ndtr(-leaning * z), 1)
    timed = np.isin(found.consequent, list(timed_outcomes(vocabulary)))
    largest = np.where(timed, np.maximum(p, np.nan_to_num(p_logrank, nan=1)), p)
    return {
        **risks[0].columns("risk_first"),
        **risks[1].columns("risk_second"),
        **contrasts(*risks),
        "p": p,
        "p_logrank": p_logrank,
        "p_adjusted": np.minimum(largest * layer_factors(space.layers).take(space.size(found)), 1),
        "p_interaction": _woolf(one, other),
    }


def _woolf(one: Fourfold, other: Fourfold) -> np.ndarray:
    """The p that two odds ratios are equal; undefined with an empty cell."""
    cells = np.array([*one, *other], float)
    cells[cells == 0] = np.nan
    signs = np.array([1, -1, -1, 1, -1, 1, 1, -1])
    return special.chdtrc(1, (signs @ np.log(cells)) ** 2 / (1 / cells).sum(axis=0))


def _headline(question: RuleContrast, table: pd.DataFrame, facts: dict[str, Any], funnel: Funnel) -> str:
    if table.empty:
        steps = {
            IN_BOTH: "reaches the minimum support and confidence in both groups (min_support, min_confidence)",
            **reporting.quantifier_steps(question),
            DIFFERENCE: f"differs between the groups by {100 * question.min_difference:g} points (min_difference)",
            RATIO: f"differs between the groups by a ratio of {question.min_ratio:g} (min_ratio)",
        }
        return reporting.why_empty(question, facts, funnel, steps)
    best, (first, second) = table.iloc[0], facts["groups"]
    return (
        f"{reporting.verdict(facts)}. The clearest difference: {wording.in_sentence(sentence(best))} in "
        f"{wording.percent(best['risk_first'])} of {first}, against {wording.percent(best['risk_second'])} of {second}."
    )
