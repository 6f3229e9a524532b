"""Categories: one spelling for each, in an order that reads naturally."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from analytics.study.importing.numbers import is_number, read_with

YES = frozenset(["1", "yes", "y", "true", "t", "ano", "ja", "oui", "checked", "present", "positive"])
NO = frozenset(["0", "no", "n", "false", "f", "ne", "nein", "non", "unchecked", "absent", "negative"])
_SCALE = "n no none never low mild former ex occasional medium mid moderate regular current high severe y yes"
_RANK = {word: rank for rank, word in enumerate(_SCALE.split())}
_DIGITS = re.compile(r"(\d{1,15})")
_EXPONENT = re.compile(r"(?<=\d)(?=[⁰¹²³⁴-⁹])")
"""Marked before folding, which would turn 10³ into 103."""
_BOUND = r"\s*(\d{1,15}(?:\.\d{1,15})?)\s*"
_BAND = re.compile(rf"{_BOUND}(?:-|–|to){_BOUND}|(?:<=?|≤){_BOUND}|(?:>=?|≥){_BOUND}|{_BOUND}\+|{_BOUND}")


def folded(text: str) -> str:
    """The same for texts that differ only in case or in compatibility form, as full-width letters do from plain."""
    return (text if text.isascii() else unicodedata.normalize("NFKC", _EXPONENT.sub("^", text))).casefold()


def yes_among(categories: Sequence[str]) -> str:
    """The category that means yes, if the categories are a plain no and yes."""
    yes = [each for each in categories if folded(each) in YES]
    return yes[0] if len(yes) == 1 and all(folded(each) in NO for each in categories if each != yes[0]) else ""


def is_stock_answer(category: str) -> bool:
    """Such as yes, mild or 2, which unrelated columns have in common."""
    return folded(category) in (*YES, *NO, *_RANK) or len(category) == 1 or is_number(category)


def spellings(texts: Sequence[str], counts: Iterable[int], declared: Sequence[str]) -> dict[str, str]:
    """For each text, the spelling that stands for it in any case or form: the declared one, or else the commonest."""
    times: Counter[str] = Counter()
    for text, count in zip(texts, counts, strict=True):
        times[text] += count
    best = {folded(text): text for text in (*sorted(times, key=lambda text: (times[text], text)), *declared)}
    kept = set(declared)
    return {text: text if text in kept else best[folded(text)] for text in times if text}


def are_bands(categories: Iterable[str]) -> bool:
    """Three or more ranges that don't overlap, such as <40, 40–49 and 50+. Some may be single numbers."""
    ends = [_ends(category) for category in categories]
    if len(ends) < 3 or None in ends:
        return False
    bounds = [bound for band in sorted(filter(None, ends)) for bound in band]
    return bounds == sorted(bounds) and bounds[::2] != bounds[1::2]


def in_natural_order(categories: Iterable[str]) -> list[str]:
    """Numbers by size, mild before severe, 5–9 before 10–14, and otherwise by the alphabet."""
    names = list(categories)
    if all(map(is_number, names)):
        return sorted(names, key=lambda name: read_with("," if "," in name else ".", name))
    if are_bands(names):
        return sorted(names, key=lambda name: _ends(name) or ())
    if all(folded(name) in _RANK for name in names):
        return sorted(names, key=lambda name: _RANK[folded(name)])
    return sorted(names, key=_by_parts)


def _ends(category: str) -> tuple[float, float] | None:
    if not (band := _BAND.fullmatch(category)):
        return None
    low, high, under, over, plus, only = band.groups()
    return float(low or over or plus or only or "-inf"), float(high or under or only or "inf")


def _by_parts(name: str) -> tuple[int, list[int | str], str]:
    side = -1 if name[0] in "<≤" else int(name[0] in ">≥")
    return side, [int(part) if place % 2 else part for place, part in enumerate(_DIGITS.split(folded(name)))], name
