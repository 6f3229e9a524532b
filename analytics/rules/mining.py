"""Answers the `rules` question: search, test, rank and report."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from analytics.core import Answer, Context
from analytics.errors import NotEnoughData
from analytics.rules import reporting
from analytics.rules.covers import covers
from analytics.rules.evidence import Sieve, benjamini_yekutieli, layer_factors, ranking, retest
from analytics.rules.language import language_of
from analytics.rules.layout import Layout, batches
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
        extra["train_confidence"] = found.tables.a / (found.tables.a + found.tables.b)
        found = retest(vocabulary, found, question.productive, question.lower, test)

    context.progress(0.95, "Grading")
    size = space.size(found)
    grading = Grading(_correction(question, space, size), question.lower, test, extra)
    columns = measures(vocabulary, found, grading)
    if test is not None or question.correction != "layered" or timed_outcomes(vocabulary):
        # The search ranked by the layered grade of Fisher's tests, and here that is not the final one.
        order = np.argsort(ranking(found.log_p, columns["p_adjusted"] <= ALPHA, size), kind="stable")
        found, columns = found.take(order), {name: column[order] for name, column in columns.items()}
    columns["cover"] = covers(vocabulary, found) if question.productive else np.arange(1, len(found) + 1)
    return reporting.rules_answer(question, language, rule_table(vocabulary, found, columns), funnel)


def _search(
    question: Rules, context: Context, space: Space, vocabulary: Vocabulary, patients: np.ndarray | None
) -> tuple[Found, Funnel]:
    base = fewest_patients(question.min_support, len(context.study) if patients is None else int(patients.sum()))
    limit = most_rules(vocabulary, question.max_rules)

    def job(batch: list[int]) -> Job:
        layout = Layout.of(vocabulary, batch, patients)
        sieve = Sieve(question, space, layout, vocabulary.narrower if question.productive else None)
        return Job(space, layout, base, question.min_confidence, sieve, limit)

    groups = batches(vocabulary)
    return search(map(job, groups), len(groups), context, until=0.05 if question.permutations else 0.8)


def _correction(question: Rules, space: Space, size: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    if question.validation == "holdout":
        return holm
    if question.correction == "layered":
        return lambda p: p * layer_factors(space.layers).take(size)
    return lambda p: benjamini_yekutieli(p, space.candidates)
