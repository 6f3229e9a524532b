"""Answers the `rules` question: search, test, rank and report."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Answer, Context
from analytics.errors import NotEnoughData
from analytics.rules import reporting
from analytics.rules.covers import covers
from analytics.rules.evidence import LOG_ALPHA, Sieve, benjamini_yekutieli, layer_factors, ranking, retest
from analytics.rules.language import language_of
from analytics.rules.layout import Layout, batches, recount
from analytics.rules.literals import attributes_in
from analytics.rules.quantifiers import fewest_patients
from analytics.rules.risks import most_rules, timed_outcomes
from analytics.rules.search import Funnel, Job, search
from analytics.rules.space import Space, space_of
from analytics.rules.table import Grading, measures, rule_table
from analytics.rules.validation import half, held_out, train_and_test, westfall_young
from analytics.rules.vocabulary import Found, Vocabulary
from analytics.stats.multiplicity import ALPHA, holm

if TYPE_CHECKING:
    from analytics.rules.questions import Rules

FEWEST_PATIENTS = 4
MOST_SINGLES, MOST_NAMED = 100_000, 8


def mine(question: Rules, context: Context) -> Answer:
    if len(context.study) - context.study.repeated_rows < FEWEST_PATIENTS:
        raise NotEnoughData(f"Rules need at least {context.study.count(FEWEST_PATIENTS)}. Widen the subgroup.")
    language = language_of(context.study, question)
    space, vocabulary = space_of(language, question.max_candidates, searches=1 + question.permutations)
    train = test = None
    if question.validation == "holdout":
        train, test = half(context.study, question.seed), held_out(context.study, question.seed)
    found, funnel = _search(question, context, space, vocabulary, train)
    found = found.take(np.argsort(found.score))

    extra = {}
    if question.permutations:
        permutations, seed = question.permutations, question.seed
        extra["p_permutation"] = westfall_young(space, vocabulary, found, question, permutations, seed, context)
    if question.validation == "repeated":
        extra |= train_and_test(vocabulary, found, question, question.repeats, question.seed, context)
    if test is not None:
        seen = (recount(vocabulary, found, train) if context.study.repeated_rows else found).tables
        extra["train_confidence"] = seen.a / (seen.a + seen.b)
        found = retest(vocabulary, found, question.productive, question.lower, test)

    context.progress(0.95, "Grading")
    size = space.size(found)
    counts_every_row = test is None and bool(context.study.repeated_rows)
    tested = context.study.once_each(test)
    grading = Grading(_correction(question, space, size), question.lower, tested, counts_every_row)
    columns = measures(vocabulary, found, grading) | extra
    if test is not None or question.correction != "layered" or timed_outcomes(vocabulary):
        # The search ranked by the layered grade of Fisher's tests, and here that is not the final one.
        order = np.argsort(ranking(found.log_p, columns["p_adjusted"] <= ALPHA, size), kind="stable")
        found, columns = found.take(order), {name: column[order] for name, column in columns.items()}
    columns["cover"] = covers(vocabulary, found) if question.productive else np.arange(1, len(found) + 1)
    searched = context.study.once_each(train)
    too_rare = _too_rare(question, space, vocabulary, found, searched) if question.productive else []
    return reporting.rules_answer(question, language, rule_table(vocabulary, found, columns), funnel, too_rare)


def _search(
    question: Rules, context: Context, space: Space, vocabulary: Vocabulary, patients: np.ndarray | None
) -> tuple[Found, Funnel]:
    base, limit = _base(question, vocabulary, patients), most_rules(vocabulary, question.max_rules)
    repeats, narrower = bool(context.study.repeated_rows), vocabulary.narrower if question.productive else None

    def job(batch: list[int]) -> Job:
        layout = Layout.of(vocabulary, batch, patients)
        tested = Layout.of(vocabulary, batch, context.study.once_each(patients)) if repeats else layout
        sieve = Sieve(question, space, tested, narrower, recounts=repeats)
        return Job(space, layout, base, question.min_confidence, sieve, limit)

    groups = batches(vocabulary)
    return search(map(job, groups), len(groups), context, until=0.05 if question.permutations else 0.8)


def _base(question: Rules, vocabulary: Vocabulary, patients: np.ndarray | None) -> int:
    return fewest_patients(question.min_support, len(vocabulary.study) if patients is None else int(patients.sum()))


def _too_rare(
    question: Rules, space: Space, vocabulary: Vocabulary, found: Found, patients: np.ndarray | None
) -> list[str]:
    """The variables that only the least support keeps out of every rule, which a reader would take to be harmless."""
    clauses = space.clauses[vocabulary.length[space.clauses] == 1]
    if len(clauses) * len(vocabulary.consequents) > MOST_SINGLES:
        return []
    clause, consequent = np.nonzero(space.allowed[space.limits.slot[clauses]])
    terms = np.column_stack([np.zeros_like(clause), clauses[clause]]).astype(np.int32)
    untested = Found.of(terms, consequent.astype(np.int32), np.zeros((len(terms), 4), np.int64))
    singles = retest(vocabulary, untested, False, question.lower, patients)
    missed = singles.where((singles.log_p <= LOG_ALPHA) & (singles.tables.a < _base(question, vocabulary, patients)))

    def variables(terms: np.ndarray) -> dict[str, None]:
        return {each.name: None for term in pd.unique(terms.ravel()) for each in attributes_in(vocabulary.terms[term])}

    listed, labels = variables(found.terms), vocabulary.study.variables
    strongest_first = variables(missed.terms[np.argsort(missed.log_p)])
    return [wording.in_sentence(labels[name].label) for name in strongest_first if name not in listed][:MOST_NAMED]


def _correction(question: Rules, space: Space, size: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    if question.validation == "holdout":
        return holm
    if question.correction == "layered":
        return lambda p: p * layer_factors(space.layers).take(size)
    return lambda p: benjamini_yekutieli(p, space.candidates)
