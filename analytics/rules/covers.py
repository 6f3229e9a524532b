"""Folds near-copies of a rule under it."""

import numpy as np

from analytics.rules.layout import Layout
from analytics.rules.vocabulary import Found, Vocabulary

NEAR_COPY = 0.7
MOST_FOLDED = 2000
MOST_PATIENTS = 50_000


def covers(vocabulary: Vocabulary, found: Found) -> np.ndarray:
    """For each of the ranked rules, the number (from 1) of the rule that covers it; its own if none does.

    The best rule not yet folded covers those with its consequent whose patients overlap its own by NEAR_COPY or more
    (those in both over those in either). Only the first MOST_FOLDED rules take part, and in a large study the overlap
    is measured on a fixed sample of about MOST_PATIENTS.
    """
    cover = np.arange(len(found))
    patients = len(vocabulary.study)
    sample = np.random.default_rng(0).random(patients) < MOST_PATIENTS / patients
    sets = Layout.of(vocabulary, patients=sample).sets(found.terms[:MOST_FOLDED])
    size, consequent = np.bitwise_count(sets).sum(axis=1, dtype=np.int64), found.consequent[:MOST_FOLDED]
    free = np.ones(len(sets), bool)
    for rule in range(len(sets)):
        if not free[rule]:
            continue
        free[rule] = False
        alike = np.minimum(size, size[rule]) / np.maximum(size, max(size[rule], 1)) >= NEAR_COPY
        others = np.flatnonzero(free & alike & (consequent == consequent[rule]))
        both = np.bitwise_count(sets[others] & sets[rule]).sum(axis=1, dtype=np.int64)
        copies = others[both / (size[others] + size[rule] - both) >= NEAR_COPY]
        cover[copies], free[copies] = rule, False
    return cover + 1
