"""Rules as arrays of numbers, and the terms and consequents that the numbers stand for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np

from analytics.rules.literals import Cedent
from analytics.rules.quantifiers import Fourfold
from analytics.study import Study


class Vocabulary:
    """A term is one clause of an antecedent, or a whole condition. Term 0 holds for everyone, and pads short rules."""

    def __init__(self, study: Study, terms: Iterable[Cedent], consequents: Sequence[Cedent]) -> None:
        self.study, self.consequents = study, consequents
        listed = list(dict.fromkeys([(), *terms]))
        self.terms = list(dict.fromkeys([*listed, *(each for term in listed for each in _one_option_fewer(term))]))
        self.number = {term: number for number, term in enumerate(self.terms)}
        self.length = _lengths(self.terms)
        self.consequent_length = _lengths(consequents)

    @cached_property
    def narrower(self) -> np.ndarray:
        """For each disjunction, the terms that lack one of its options; padded with 0."""
        return padded([[self.number.get(each, 0) for each in _one_option_fewer(term)] for term in self.terms])


@dataclass(frozen=True)
class Found:
    """Each array has a row for each rule."""

    terms: np.ndarray
    """The condition, and then the clauses of the antecedent."""
    consequent: np.ndarray
    counts: np.ndarray
    log_p: np.ndarray
    log_weakest: np.ndarray
    """The largest p among the whole rule and each of its literals; NaN where they weren't tested."""
    score: np.ndarray
    """The lower, the better."""

    @classmethod
    def of(cls, terms: np.ndarray, consequent: np.ndarray, counts: np.ndarray) -> Self:
        untested = np.full(len(terms), np.nan)
        return cls(terms, consequent, counts, untested, untested, untested)

    @classmethod
    def joined(cls, pieces: Sequence[Self]) -> Self:
        if len(pieces) == 1:
            return pieces[0]
        return cls(*(np.concatenate([getattr(piece, each.name) for piece in pieces]) for each in fields(cls)))

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def tables(self) -> Fourfold:
        return Fourfold(*self.counts.T.astype(np.int64, order="C"))

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(*(getattr(self, each.name).take(rows, axis=0) for each in fields(self)))

    def where(self, chosen: np.ndarray) -> Self:
        return self if chosen.all() else self.take(np.flatnonzero(chosen))

    def best(self, limit: int) -> Self:
        return self if len(self) <= limit else self.take(np.argpartition(self.score, limit - 1)[:limit])


def padded(rows: Sequence[Sequence[Any]], width: int = 0) -> np.ndarray:
    width = max([width, *map(len, rows)])
    return np.array([[*row, *[0] * (width - len(row))] for row in rows], np.int32).reshape(len(rows), width)


def _lengths(cedents: Sequence[Cedent]) -> np.ndarray:
    return np.array([sum(map(len, cedent)) for cedent in cedents], np.int64)


def _one_option_fewer(term: Cedent) -> list[Cedent]:
    options = term[0] if len(term) == 1 and len(term[0]) > 1 else ()
    return [(options[:i] + options[i + 1 :],) for i in range(len(options))]
