"""Numbers as people write them: 1,234.5, 1.234,5, 1 234,5, 45 % or 120 mmHg."""

import math
import re
from collections.abc import Sequence

import numpy as np


def _pattern(mark: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{grouping} '’]\d{{3}})+)"
    return re.compile(rf"[-+−–]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_PLAIN = {
    mark: str.maketrans({mark: ".", grouping: "", " ": "", "'": "", "’": "", "−": "-", "–": "-"})
    for mark, grouping in (".,", ",.")
}
_UNIT = re.compile(
    r"(?<=\d) ?(%|mm ?Hg|[kmµμ]?g(?:/(?:d?l|m[2²]))?|[mµμu]mol/l|[cm]?m|ml|bpm|years?|days?|months?)$", re.IGNORECASE
)
_BOUND = re.compile(r"^[<>≤≥]=? ?")
NO_VALUE = frozenset(["-", "--", "–", "—"])
"""Missing among numbers, though “-” is an answer beside “+”."""


class Unreadable(ValueError):
    """One text of a column can't be read. The reason continues “…, which”."""

    def __init__(self, text: str, reason: str) -> None:
        self.text, self.reason = text, reason


def is_number_with(mark: str, text: str) -> bool:
    return bool(_PATTERNS[mark].fullmatch(text))


def read_with(mark: str, text: str) -> float:
    """NaN unless the text is a number with this decimal mark."""
    return float(text.translate(_PLAIN[mark])) if is_number_with(mark, text) else math.nan


def is_number(text: str) -> bool:
    return is_number_with(".", text) or is_number_with(",", text)


def looks_like_number(text: str) -> bool:
    """Also true of “<5” and “72 kg”."""
    return is_number(_UNIT.sub("", _BOUND.sub("", text)))


def is_unit(text: str) -> bool:
    return bool(text) and _UNIT.sub("", f"1 {text}") == "1"


def shared_unit(texts: Sequence[str]) -> str:
    """The unit that follows every one of the numbers, if there is one."""
    units = {match[1] if (match := _UNIT.search(text)) else "" for text in texts if text and text not in NO_VALUE}
    return units.pop() if len(units) == 1 else ""


def read_numbers(texts: Sequence[str], chosen: str = "", likely: str = ".") -> np.ndarray:
    """The distinct texts of one column as numbers, and NaN for an empty one.

    1,234 has two readings. It takes the chosen decimal mark, else the one that the column's other cells prove, else
    its own if that is the file's `likely` one. Otherwise it is refused.
    """
    unit = shared_unit(texts)
    bare = [text.removesuffix(unit).rstrip() for text in texts]
    point, comma = (np.array([read_with(mark, text) for text in bare], dtype=float) for mark in ".,")
    for place in np.flatnonzero(~np.isfinite(point) & ~np.isfinite(comma)).tolist():
        if texts[place] and texts[place] not in NO_VALUE:
            raise Unreadable(texts[place], "is not a number. Correct it, recode it as a number or list it as missing")
    proven = [
        mark
        for mark, own, other in ((".", point, comma), (",", comma, point))
        if (np.isnan(other) > np.isnan(own)).any()
    ]
    mark = chosen or (proven[0] if len(proven) == 1 else "")
    for place in () if mark else np.flatnonzero(np.abs(point - comma) > 0).tolist():
        if proven or likely not in texts[place]:
            readings = f"{point[place]:g} or {comma[place]:g}"
            raise Unreadable(texts[place], f'could be {readings}. Choose the decimal mark: decimal = "." or ","')
    first, second = (point, comma) if (mark or likely) == "." else (comma, point)
    return np.where(np.isnan(first), second, first)
