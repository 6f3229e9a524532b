"""Seats patients in rows of bits, and counts rules on them."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from typing import Self

import numpy as np

from analytics.errors import UserError
from analytics.rules import kernels
from analytics.rules.attributes import Attribute
from analytics.rules.literals import Cedent, Literal, attributes_in
from analytics.rules.vocabulary import Found, Vocabulary

MOST_CONSEQUENTS_AT_ONCE = 63
"""Each is a bit of one signed word."""
MOST_CELLS = 1_000_000
WORTH_SORTING = 200
"""From this many words, sorting equal sets together costs less than counting them twice."""


@dataclass(frozen=True)
class Layout:
    bits: kernels.Bits
    consequents: np.ndarray
    """Those that these cells can count."""

    @classmethod
    def of(
        cls,
        vocabulary: Vocabulary,
        consequents: Sequence[int] = (),
        patients: np.ndarray | None = None,
        shuffled: np.ndarray | None = None,
    ) -> Self:
        """Seats the `patients` marked true. `shuffled` says whose consequents each patient is given."""
        attributes = attributes_in(sum((vocabulary.consequents[number] for number in consequents), ()))
        shape = [len(attribute.categories) + 1 for attribute in attributes]
        if math.prod(shape) > MOST_CELLS:
            raise UserError("A consequent joins too many categories to count. Give it fewer variables.")
        cell = np.zeros(len(vocabulary.study), np.min_scalar_type(math.prod(shape)))
        for attribute, size in zip(attributes, shape, strict=True):
            cell = cell * size + (attribute.codes + 1).astype(cell.dtype)
        occupied, edges, seats = _seat(cell if shuffled is None else cell[shuffled], patients)
        codes = dict(zip(attributes, np.unravel_index(occupied, shape) if shape else (), strict=True))
        yes, asked = np.zeros((2, len(vocabulary.consequents), len(occupied)), np.int64)
        for number in consequents:
            cedent = vocabulary.consequents[number]
            asked[number] = np.all([codes[attribute] > 0 for attribute in attributes_in(cedent)], axis=0)
            yes[number] = _truth(cedent, lambda each: _by_code(each)[codes[each.attribute]], asked[number] > 0)
        return cls(kernels.Bits(*_rows(vocabulary.terms, seats), edges, yes, asked), np.array(consequents, np.int32))

    @property
    def words(self) -> int:
        return self.bits.rows.shape[1]

    def scope(self, terms: np.ndarray) -> np.ndarray:
        """The rows that together hold the patients on whom each rule is counted."""
        rows = self.bits.known[terms]
        rows[:, 0] = terms[:, 0]
        return rows

    def tally(self, sets: np.ndarray, consequent: np.ndarray) -> np.ndarray:
        """The patients in each intersection of rows: those with the consequent, and those without."""
        if self.words < WORTH_SORTING:
            return kernels.tally(self.bits, np.ascontiguousarray(sets), np.ascontiguousarray(consequent))
        sets = np.sort(sets, axis=1)
        order, counts = np.lexsort(sets.T), np.empty((2, len(sets)), np.int64)
        counts[:, order] = kernels.tally(self.bits, np.ascontiguousarray(sets[order, ::-1]), consequent[order])
        return counts

    def count(self, found: Found) -> Found:
        """The same rules with their four-fold tables on these patients."""
        inside = self.tally(found.terms, found.consequent)
        outside = self.tally(self.scope(found.terms), found.consequent) - inside
        return replace(found, counts=np.vstack([inside, outside]).T)

    def sets(self, rows: np.ndarray) -> np.ndarray:
        """Each intersection of rows, as bits."""
        return reduce(operator.iand, (self.bits.rows[column] for column in rows.T))

    def members(self, rows: np.ndarray, patients: int) -> np.ndarray:
        """Each intersection of rows as booleans, which follow the patients' order if there is only one cell."""
        return np.unpackbits(self.sets(rows).view(np.uint8), axis=1, count=patients, bitorder="little").view(bool)


def batches(vocabulary: Vocabulary) -> list[list[int]]:
    """Groups of consequents that can share a layout without cutting it into too many cells."""
    most_cells = np.clip(len(vocabulary.study) // 100, 8, 256)
    by_attributes: dict[frozenset[Attribute], list[int]] = {}
    for number, cedent in enumerate(vocabulary.consequents):
        by_attributes.setdefault(frozenset(attributes_in(cedent)), []).append(number)
    groups: list[list[int]] = []
    held: frozenset[Attribute] = frozenset()
    for attributes, numbers in by_attributes.items():
        held |= attributes
        if not groups or math.prod(len(each.categories) + (not each.complete) for each in held) > most_cells:
            groups.append([])
            held = attributes
        groups[-1] += numbers
    step = MOST_CONSEQUENTS_AT_ONCE
    return [group[start : start + step] for group in groups for start in range(0, len(group), step)]


def on_layouts(
    vocabulary: Vocabulary, found: Found, patients: np.ndarray | None = None
) -> Iterator[tuple[Layout, np.ndarray]]:
    """Each layout that the rules need, with the numbers of the rules that it can count."""
    for batch in batches(vocabulary):
        if len(rows := np.flatnonzero(np.isin(found.consequent, batch))):
            yield Layout.of(vocabulary, batch, patients), rows


def recount(vocabulary: Vocabulary, found: Found, patients: np.ndarray | None = None) -> Found:
    counts = np.zeros((len(found), 4), np.int64)
    for layout, rows in on_layouts(vocabulary, found, patients):
        counts[rows] = layout.count(found.take(rows)).counts
    return Found.of(found.terms, found.consequent, counts)


def _seat(cell: np.ndarray, patients: np.ndarray | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The cells that hold someone, the word at which each starts, and the patient at each bit."""
    queue = np.argsort(cell, kind="stable")
    if patients is not None:
        queue, cell = queue[patients[queue]], cell[patients]
    sizes = np.bincount(cell)
    occupied = np.flatnonzero(sizes)
    sizes = sizes[occupied]
    edges = np.concatenate([[0], np.cumsum((sizes + 63) // 64)])
    seats = np.full(64 * edges[-1], -1, np.int32)
    for edge, end, size in zip(edges, np.cumsum(sizes), sizes, strict=False):
        seats[64 * edge : 64 * edge + size] = queue[end - size : end]
    return occupied, edges, seats


def _rows(terms: Sequence[Cedent], seats: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    @cache
    def by_category(attribute: Attribute) -> np.ndarray:
        return kernels.pack(attribute.codes, seats, len(attribute.categories))

    @cache
    def by_literal(literal: Literal) -> np.ndarray:
        return reduce(operator.or_, (by_category(literal.attribute)[code] for code in literal.categories))

    gaps = [frozenset(each for each in attributes_in(term) if not each.complete) for term in terms]
    known_row = {gap: len(terms) + i - 1 if i else 0 for i, gap in enumerate(dict.fromkeys(gaps))}
    rows = np.empty((len(terms) + len(known_row) - 1, len(seats) // 64), np.uint64)
    rows[0] = np.packbits(seats >= 0, bitorder="little").view(np.uint64)
    for gap, row in known_row.items():
        rows[row] = reduce(operator.and_, (np.bitwise_or.reduce(by_category(each)) for each in gap), rows[0])
    for row, (term, gap) in enumerate(zip(terms, gaps, strict=True)):
        rows[row] = _truth(term, by_literal, rows[known_row[gap]])
    return rows, np.array([known_row[gap] for gap in gaps], np.int32)


def _by_code(literal: Literal) -> np.ndarray:
    """Whether the literal is true, for a missing value and then for each category."""
    return np.array([code in literal.categories for code in range(-1, len(literal.attribute.categories))])


def _truth(cedent: Cedent, of_literal: Callable[[Literal], np.ndarray], known: np.ndarray) -> np.ndarray:
    return reduce(operator.and_, (reduce(operator.or_, map(of_literal, clause)) for clause in cedent), known)
