"""Checks that use chance: splits of the patients, and permutations of their consequents."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analytics.core import Context
from analytics.rules.evidence import Sieve
from analytics.rules.layout import Layout, batches, recount
from analytics.rules.literals import attributes_in
from analytics.rules.quantifiers import QUANTIFIERS, fewest_patients
from analytics.rules.search import Funnel, Job, search_branch
from analytics.rules.settings import Search
from analytics.rules.space import Space
from analytics.rules.vocabulary import Found, Vocabulary
from analytics.study import Study

TIE = 1e-9


def half(study: Study, seed: int, repeat: int = 0) -> np.ndarray:
    """A random half of the patients, each with all their rows; the larger one if their number is odd."""
    person = np.arange(len(study)) if study.persons is None else pd.factorize(study.persons)[0]
    return (np.random.default_rng([seed, repeat]).permutation(person.max() + 1) % 2 == 0)[person]


def held_out(study: Study, seed: int) -> np.ndarray:
    """The other half. A patient with several rows counts by the first, since the tests take rows to be independent."""
    return ~half(study, seed) & study.first_rows


def train_and_test(
    vocabulary: Vocabulary, found: Found, question: Search, repeats: int, seed: int, context: Context
) -> dict[str, np.ndarray]:
    """In how many splits each rule points its way and meets the thresholds in both halves, and its worst confidence."""
    survived, lowest = np.zeros(len(found), np.int64), np.full(len(found), np.nan)
    for repeat in range(repeats):
        context.progress(0.8 + 0.15 * repeat / repeats, "Training and testing")
        train, passed = half(vocabulary.study, seed, repeat), np.ones(len(found), bool)
        for patients in (train, ~train):
            tables = recount(vocabulary, found, patients).tables
            base = fewest_patients(question.min_support, max(patients.sum(), 1))
            fixed = [("patients", base), ("confidence", question.min_confidence)]
            for name, threshold in [*fixed, *question.quantifiers.items()]:
                passed &= QUANTIFIERS[name].holds(tables, threshold, question.critical_level)
            passed &= tables.excess < 0 if question.lower else tables.excess > 0
        with np.errstate(invalid="ignore"):
            lowest = np.fmin(lowest, tables.a / (tables.a + tables.b))
        survived += passed
    return {"splits_survived": survived, "lowest_test_confidence": lowest}


@dataclass(frozen=True)
class Shuffle:
    question: Search
    space: Space
    vocabulary: Vocabulary
    patients: np.ndarray
    strata: np.ndarray
    seed: int


def westfall_young(
    space: Space, vocabulary: Vocabulary, found: Found, question: Search, permutations: int, seed: int, context: Context
) -> np.ndarray:
    """The share of searches on shuffled consequents, this one included, that find a p as small as each rule's.

    Only independent rows can be exchanged, so a patient with several counts by the first.
    """
    attributes = attributes_in(sum((vocabulary.terms[term] for term in space.conditions), ()))
    first = vocabulary.study.first_rows
    strata = first.astype(np.int64)
    for attribute in attributes:
        strata = pd.factorize(strata * (len(attribute.categories) + 1) + attribute.codes + 1)[0]
    minima, shuffle = [], Shuffle(question, space, vocabulary, first, strata, seed)
    for minimum in context.map(smallest_log_p, shuffle, range(permutations)):
        minima.append(minimum)
        context.progress(0.05 + 0.9 * len(minima) / permutations, "Searching shuffled outcomes")
    return (1 + np.searchsorted(np.sort(minima), found.log_p + TIE, side="right")) / (permutations + 1)


def smallest_log_p(shuffle: Shuffle, permutation: int) -> float:
    question, space, vocabulary = shuffle.question, shuffle.space, shuffle.vocabulary
    n = len(vocabulary.study)
    lots = np.random.default_rng([shuffle.seed, permutation, 1]).random(n)
    shuffled = np.empty(n, np.int64)
    shuffled[np.argsort(shuffle.strata, kind="stable")] = np.argsort(shuffle.strata + lots)
    smallest, base = 0.0, fewest_patients(question.min_support, int(shuffle.patients.sum()))
    for batch in batches(vocabulary):
        layout = Layout.of(vocabulary, batch, shuffle.patients, shuffled)
        sieve = _ByPAlone(question, space, layout, None)
        job = Job(space, layout, base, question.min_confidence, sieve, limit=1)
        smallest = search_branch(job)[0].log_p.min(initial=smallest)
    return smallest


class _ByPAlone(Sieve):
    def __call__(self, found: Found, funnel: Funnel) -> Found:
        found = super().__call__(found, funnel)
        return replace(found, score=found.log_p)
