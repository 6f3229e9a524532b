"""One side of a rule as a set of partial cedents: listed, or only counted."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import combinations, product

from analytics.rules.literals import Cedent, Clause, Literal, literals_in

Tally = list[int]
"""How many there are of each length, from 0."""


@dataclass(frozen=True)
class PartialCedent:
    literals: Mapping[str, Sequence[Literal]]
    """By variable."""
    family: Mapping[str, str]
    """Variables of one family never share a rule."""
    disjunctive: bool
    min_length: int
    max_length: int

    def picks(self, shortest: int) -> Iterator[Clause]:
        """Every choice of literals from distinct families that holds a basic one."""
        families: dict[str, list[Literal]] = {}
        for name, literals in self.literals.items():
            families.setdefault(self.family[name], []).extend(literals)
        for length in range(shortest, self.max_length + 1):
            for chosen in combinations(filter(None, families.values()), length):
                yield from (pick for pick in product(*chosen) if not pick or any(each.basic for each in pick))

    def tally(self, longest: int, banned: Set[str] = frozenset(), relaxed: bool = False) -> Tally:
        """Counts the picks without listing them. `relaxed` also counts the unfinished ones that a search passes."""
        every, remaining = Counter[str](), Counter[str]()
        for name in self.literals.keys() - banned:
            literals = self.literals[name]
            every[self.family[name]] += len(literals)
            if literals and not literals[0].basic and not relaxed:
                remaining[self.family[name]] += len(literals)
        lengths = range(0 if relaxed else self.min_length, self.max_length + 1)
        pairs = zip(_choices(every, longest), [0, *_choices(remaining, longest)[1:]], strict=True)
        return [total - baseless if length in lengths else 0 for length, (total, baseless) in enumerate(pairs)]


@dataclass(frozen=True)
class Cedents:
    parts: tuple[PartialCedent, ...]
    max_length: int

    @property
    def variables(self) -> list[str]:
        return [name for part in self.parts for name in part.literals]

    @property
    def required(self) -> dict[int, int]:
        """The fewest literals, for each part that has a lower bound or a literal that can't stand alone."""
        return {
            number: part.min_length
            for number, part in enumerate(self.parts)
            if part.min_length or not all(each[0].basic for each in part.literals.values() if each)
        }

    def tally(self, banned: Set[str] = frozenset(), relaxed: bool = False) -> Tally:
        """Exact, except that a family that spans two parts is counted as if it were two."""
        total = [1] + [0] * self.max_length
        for part in self.parts:
            own = part.tally(self.max_length, banned, relaxed)
            total = [sum(total[i] * own[length - i] for i in range(length + 1)) for length in range(len(total))]
        return total

    def listed(self) -> list[Cedent]:
        """Every cedent, with the empty one if no part is required."""
        cedents: list[Cedent] = [()]
        for part in self.parts:
            picks, grown = list(part.picks(part.min_length)), []
            for cedent in cedents:
                taken = [part.family[literal.attribute.name] for literal in literals_in(cedent)]
                for pick in picks:
                    if len(taken) + len(pick) > self.max_length:
                        break
                    if all(part.family[literal.attribute.name] not in taken for literal in pick):
                        clauses = [pick] if part.disjunctive and pick else [(literal,) for literal in pick]
                        grown.append((*cedent, *clauses))
            cedents = grown
        return cedents


def _choices(sizes: Counter[str], longest: int) -> Tally:
    ways = [1] + [0] * longest
    for size in sizes.values():
        for length in range(longest, 0, -1):
            ways[length] += ways[length - 1] * size
    return ways
