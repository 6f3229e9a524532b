"""Numbers and lists as they are written in sentences, tables and charts."""

import math
import re
from collections.abc import Iterable

UNDEFINED = "undefined"


def number(value: float, digits: int = 1) -> str:
    if math.isnan(value):
        return UNDEFINED
    return f"{value:z,.{digits}f}".replace("-", "−").replace("inf", "∞")


def exact(value: float) -> str:
    """Every digit that the value needs, so that a printed threshold selects the same patients."""
    return repr(float(value)).removesuffix(".0")


def percent(share: float, digits: int = 0) -> str:
    return UNDEFINED if math.isnan(share) else f"{number(100 * share, digits)}%"


def p_value(p: float, name: str = "p") -> str:
    if math.isnan(p):
        return f"{name} {UNDEFINED}"
    return f"{name} < 0.001" if p < 0.001 else f"{name} = {p:.{3 if p < 0.1 else 2}f}"


def count(n: float, singular: str, plural: str = "") -> str:
    return f"{n:,.0f} {singular if n == 1 else plural or singular + 's'}"


def years(n: float) -> str:
    return f"{n:g} {'year' if n == 1 else 'years'}"


def listing(words: Iterable[str], last: str = "and") -> str:
    *head, tail = list(words) or [""]
    return f"{', '.join(head)} {last} {tail}" if head else tail


def in_sentence(label: str) -> str:
    """A label without its leading capital, unless it starts with an abbreviation or a name such as HeartRate."""
    return label[0].lower() + label[1:] if label[1:].partition(" ")[0].islower() else label


def capitalised(text: str) -> str:
    """With a leading capital, unless that would make another name of a symbol such as eGFR, β or µg."""
    first = text.partition(" ")[0]
    return text[0].upper() + text[1:] if first.islower() and not re.match("[α-ωµ]", first) else text
