"""A language as the arrays that the search walks, and the limits on its size."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from analytics.errors import UserError
from analytics.rules.kernels import Limits
from analytics.rules.language import Language
from analytics.rules.literals import Cedent, attributes_in, literals_in
from analytics.rules.size import refusal
from analytics.rules.vocabulary import Found, Vocabulary

MOST_SLOTS = 8000


@dataclass(frozen=True)
class Space:
    limits: Limits
    conditions: np.ndarray
    clauses: np.ndarray
    allowed: np.ndarray
    """True where a slot (row) may stand with a consequent (column)."""
    basic: np.ndarray
    required: dict[int, int]
    """The fewest literals, for each part that a rule can leave unfinished."""
    consequent_length: np.ndarray
    max_size: int
    layers: dict[int, int]

    @property
    def candidates(self) -> int:
        return sum(self.layers.values())

    def size(self, found: Found) -> np.ndarray:
        """The literals in all sides of each rule."""
        return sum(map(self.limits.length.take, found.terms.T), self.consequent_length.take(found.consequent))

    def finished(self, found: Found) -> Found:
        """The rules within the bounds that the walk itself doesn't enforce."""
        if self.max_size < self.limits.max_length + self.consequent_length.max():
            found = found.where(self.size(found) - self.limits.length[found.terms[:, 0]] <= self.max_size)
        for part, fewest in self.required.items():
            clauses = found.terms[:, 1:]
            own = self.limits.part[clauses] == part
            length = (self.limits.length[clauses] * own).sum(axis=1)
            found = found.where((length >= fewest) & ((length == 0) | (self.basic[clauses] & own).any(axis=1)))
        return found


def space_of(language: Language, most_candidates: int, searches: int = 1) -> tuple[Space, Vocabulary]:
    if reason := refusal(language, most_candidates, searches):
        raise UserError(reason)
    parts = language.antecedents.parts
    part_of: dict[Cedent, int] = {}
    for number, part in enumerate(parts):
        singles = ((literal,) for literals in part.literals.values() for literal in literals)
        part_of |= {(clause,): number for clause in (part.picks(1) if part.disjunctive else singles)}
    # Each side makes its own literals, so no condition is the same term as a clause.
    vocabulary = Vocabulary(language.study, [*part_of, *language.conditions], language.consequents)

    # A disjunctive part gives a rule one clause at most, so its clauses share a mark as relatives do.
    keys = [
        (frozenset(each.name for each in attributes_in(term)), part if part >= 0 and parts[part].disjunctive else None)
        for term in vocabulary.terms
        for part in [part_of.get(term, -1)]
    ]
    slots = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    if len(slots) > MOST_SLOTS:
        raise UserError(f"This search joins over {MOST_SLOTS:,} sets of variables. Shorten its “or” or its condition.")
    marks: list[set[Hashable]] = [{language.family[name] for name in names} | {part} - {None} for names, part in slots]
    bans = [language.banned_by(cedent) for cedent in language.consequents]
    limits = Limits(
        slot=np.array([slots[key] for key in keys], np.int32),
        clash=_sharing(marks, marks),
        length=vocabulary.length,
        part=np.array([part_of.get(term, -1) for term in vocabulary.terms], np.int32),
        room=np.array([part.max_length for part in parts], np.int64),
        max_length=language.antecedents.max_length,
    )
    space = Space(
        limits=limits,
        conditions=np.array([vocabulary.number[term] for term in language.conditions], np.int32),
        clauses=np.array([vocabulary.number[term] for term in part_of], np.int32),
        allowed=~_sharing([names for names, _ in slots], bans),
        basic=np.array([any(literal.basic for literal in literals_in(term)) for term in vocabulary.terms]),
        required=language.antecedents.required,
        consequent_length=vocabulary.consequent_length,
        max_size=language.max_size,
        layers=language.layers,
    )
    return space, vocabulary


def _sharing(rows: list, columns: list) -> np.ndarray:
    """True where two sets have a member in common."""
    holders: dict[Hashable, np.ndarray] = {}
    for number, members in enumerate(columns):
        for member in members:
            holders.setdefault(member, np.zeros(len(columns), bool))[number] = True
    shared = np.zeros((len(rows), len(columns)), bool)
    for number, members in enumerate(rows):
        for member in members & holders.keys():
            shared[number] |= holders[member]
    return shared
