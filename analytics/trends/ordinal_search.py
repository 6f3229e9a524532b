"""Finds ordinal rules on one half of the patients, and grades them on the other."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, product
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analytics.core import Context
from analytics.errors import UserError
from analytics.rules.attributes import Attribute
from analytics.rules.grading import grade_rules
from analytics.rules.validation import half, held_out
from analytics.stats.multiplicity import ALPHA
from analytics.study import AllOf, Condition, Study
from analytics.trends.regions import Interval, boxes, chi_squared_strength, inclination, raised_regions

if TYPE_CHECKING:
    from analytics.trends.ordinal_rules import OrdinalRules

EVENT, TRENDS, RELATED = "event", "trends", "related"
MOST_PAIRS = 100_000
Candidate = tuple[Condition, Condition]


@dataclass(frozen=True)
class Sum:
    """A signed sum of attributes. One that is subtracted has its levels reversed, so that scores start at zero."""

    attributes: tuple[Attribute, ...]
    reversed: tuple[bool, ...]
    _known: dict[Interval, list[Condition]] = field(default_factory=dict, compare=False)

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple(len(each.categories) for each in self.attributes)

    @property
    def size(self) -> int:
        return sum(self.sizes) - len(self.sizes) + 1

    @cached_property
    def scores(self) -> np.ndarray:
        """−1 where any attribute is missing."""
        codes = np.array([each.codes for each in self.attributes])
        levels = np.where(np.array(self.reversed)[:, None], np.array(self.sizes)[:, None] - 1 - codes, codes)
        return np.where((codes < 0).any(axis=0), -1, levels.sum(axis=0)).astype(np.int8)

    def against(self, other: Sum) -> np.ndarray:
        """Counts of each pair of scores, among the patients who have both."""
        cells = (self.scores.astype(int) + 1) * (other.size + 1) + other.scores + 1
        return np.bincount(cells, minlength=(self.size + 1) * (other.size + 1)).reshape(self.size + 1, -1)[1:, 1:]

    def conditions(self, scores: Interval) -> list[Condition]:
        """Kept, since a sum meets many partners and the same regions come up again."""
        if scores not in self._known:
            self._known[scores] = list(self._conditions(scores))
        return self._known[scores]

    def _conditions(self, scores: Interval) -> Iterator[Condition]:
        for box in boxes(self.sizes, scores):
            parts = [
                attribute.condition(tuple(range(size - 1 - last, size - first) if flip else range(first, last + 1)))
                for attribute, flip, size, (first, last) in zip(
                    self.attributes, self.reversed, self.sizes, box, strict=True
                )
                if last - first < size - 1
            ]
            if parts:
                yield AllOf.of(*parts)


@dataclass(frozen=True)
class Found:
    rules: pd.DataFrame
    """Graded on the held-out patients, with each rule's `kind` and its figures where it was found."""
    pairs: int
    candidates: int
    searched: int
    held_out: int


def find_and_validate(
    question: OrdinalRules, study: Study, features: list[str], onset: Condition | None, context: Context
) -> Found:
    # The whole subgroup is halved, as it is for a rule examined singly, so that both hold the same patients out.
    halves = (context.study.patients.index[rows(context.study, question.seed)] for rows in (half, held_out))
    train, test = (study.take(study.patients.index.isin(each)) for each in halves)
    attributes = [Attribute.of(train, name, bins=question.bins) for name in features]
    pairs = _pairs(question, train, [each for each in attributes if len(each.categories) > 1], onset)
    candidates: dict[Candidate, None] = {}
    for done, (left, right) in enumerate(pairs):
        if done % 1000 == 0:
            context.progress(0.7 * done / len(pairs), "Screening sums of trends")
        candidates |= dict.fromkeys(_decomposed(question, left, right, onset))
    context.progress(0.7, "Counting the candidate rules")
    best = _best(question, train, list(candidates), onset)
    context.progress(0.9, "Testing on the held-out half")
    rules = grade_rules(test, list(best["candidate"]))
    where_found = {f"train_{column}": best[column].to_numpy() for column in ("a", "b", "confidence", "lift")}
    rules = rules.assign(kind=best["kind"].to_numpy(), **where_found)
    return Found(rules, len(pairs), len(candidates), len(train), len(test))


def _pairs(
    question: OrdinalRules, train: Study, attributes: list[Attribute], onset: Condition | None
) -> list[tuple[Sum, Sum]]:
    between_trends = question.consequent != EVENT
    lefts, rights = (_count(len(attributes), most) for most in (question.max_length, question.consequent_length))
    if lefts * (1 + rights * between_trends) > MOST_PAIRS:
        raise UserError(
            f"That would screen more than {MOST_PAIRS:,} pairs of sums. Choose fewer measurements or aggregates, "
            "shorter sums, or the event alone as the consequent."
        )
    consequents = list(_sums(attributes, question.consequent_length)) if between_trends else []
    if onset is not None:
        consequents.append(Sum((Attribute.meeting(train, onset),), (False,)))
    return [
        (left, right)
        for left, right in product(_sums(attributes, question.max_length), consequents)
        if set(left.attributes).isdisjoint(right.attributes)
    ]


def _count(attributes: int, most: int) -> int:
    return sum(math.comb(attributes, length) * 2 ** (length - 1) for length in range(1, most + 1))


def _sums(attributes: list[Attribute], most: int) -> Iterator[Sum]:
    """The first sign is always plus, since a sum and its negative have the same regions."""
    for length in range(1, most + 1):
        for chosen, signs in product(combinations(attributes, length), product((False, True), repeat=length - 1)):
            yield Sum(chosen, (False, *signs))


def _decomposed(question: OrdinalRules, left: Sum, right: Sum, onset: Condition | None) -> Iterator[Candidate]:
    counts = left.against(right)
    if question.screen == "chi_squared":
        strength = chi_squared_strength(counts)
    else:
        strength = max(inclination(counts[::across, ::down]) for across, down in product((1, -1), repeat=2))
    if strength >= 1 - ALPHA:
        for rows, columns in raised_regions(counts):
            for antecedent, consequent in product(left.conditions(rows), right.conditions(columns)):
                if onset is None or consequent != ~onset:
                    yield antecedent, consequent


def _best(question: OrdinalRules, train: Study, candidates: list[Candidate], onset: Condition | None) -> pd.DataFrame:
    """The clearest rule for each set of features, then the first few of each kind, judged by their weakest part."""
    table = grade_rules(train, candidates, confirmable=False).assign(
        candidate=pd.Series(candidates, dtype=object),
        kind=[_kind(train, candidate, onset) for candidate in candidates],
        features=[frozenset(left.variables + right.variables) for left, right in candidates],
    )
    table["weakest"] = np.fmax(table["p"], table["p_weakest"])
    passes = (
        (table["support"] >= question.min_support)
        & (table["confidence"] >= question.min_confidence)
        & (table["lift"] >= question.min_lift)
        & (table["weakest"] <= ALPHA)
    )
    ranked = table[passes].sort_values("weakest", kind="stable").drop_duplicates("features")
    return ranked.groupby("kind").head(question.most)


def _kind(study: Study, candidate: Candidate, onset: Condition | None) -> str:
    if candidate[1] == onset:
        return EVENT
    left, right = ({study.variables[name].related for name in side.variables} for side in candidate)
    return RELATED if left & right else TRENDS
