"""Literals, and the clauses and cedents made of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, combinations, islice

from analytics.errors import UserError, unknown
from analytics.rules.attributes import Attribute
from analytics.rules.settings import Literals
from analytics.study import AllOf, AnyOf, Condition, OneOf

MOST_LITERALS = 5000


@dataclass(frozen=True, eq=False)
class Literal:
    attribute: Attribute
    categories: tuple[int, ...]
    """Those in which it is true."""
    condition: Condition
    basic: bool = True


Clause = tuple[Literal, ...]
"""Literals joined by “or”."""
Cedent = tuple[Clause, ...]
"""Clauses joined by “and”."""


def literals_in(cedent: Cedent) -> list[Literal]:
    return [literal for clause in cedent for literal in clause]


def attributes_in(cedent: Cedent) -> tuple[Attribute, ...]:
    return tuple(dict.fromkeys(literal.attribute for clause in cedent for literal in clause))


def as_condition(cedent: Cedent) -> Condition:
    return AllOf.of(*(AnyOf.of(*(literal.condition for literal in clause)) for clause in cedent))


def literals_of(attribute: Attribute, settings: Literals) -> list[Literal]:
    """Every literal that the settings allow. A negation that says the same as a positive literal is left out."""
    size, basic = len(attribute.categories), not settings.remaining
    wanted = _named(attribute, settings.categories)
    coefficients = list(islice(_coefficients(size, wanted, settings), MOST_LITERALS + 1))
    if len(coefficients) > MOST_LITERALS:
        raise UserError(
            f"“{attribute.name}” would give over {MOST_LITERALS:,} literals. Lower its “longest”, or use single "
            "categories."
        )
    found: dict[tuple[int, ...], Literal] = {}
    if settings.sign != "negated":
        found = {chosen: Literal(attribute, chosen, attribute.condition(chosen), basic) for chosen in coefficients}
    if settings.sign in ("negated", "both"):
        for chosen in coefficients:
            if others := tuple(sorted(set(range(size)).difference(chosen))):
                found.setdefault(others, Literal(attribute, others, ~attribute.condition(chosen), basic))
    return list(found.values())


def _named(attribute: Attribute, names: tuple[str, ...]) -> list[int]:
    codes = {each.categories[0]: code for code, each in enumerate(attribute.categories) if isinstance(each, OneOf)}
    for name in names:
        if name not in codes:
            raise unknown(f"category of “{attribute.name}”", name, codes)
    return sorted({codes[name] for name in names} or range(len(attribute.categories)))


def _coefficients(size: int, wanted: list[int], settings: Literals) -> Iterator[tuple[int, ...]]:
    if settings.coefficient in (None, "category"):
        return ((code,) for code in wanted)
    lengths = range(settings.shortest, min(settings.longest or size, size - 1) + 1)
    if settings.coefficient == "subset":
        return chain.from_iterable(combinations(wanted, length) for length in lengths)
    runs = (
        tuple(sorted((start + step) % size for step in range(length)))
        for length in lengths
        for start in _starts(str(settings.coefficient), size, length)
    )
    return filter(set(wanted).issuperset, runs)


def _starts(coefficient: str, size: int, length: int) -> Iterable[int]:
    last = size - length
    starts = {"interval": range(last + 1), "cyclic": range(size), "left_cut": [0], "right_cut": [last]}
    return starts.get(coefficient, [0, last])
