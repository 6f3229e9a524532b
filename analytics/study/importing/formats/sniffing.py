"""The layout of a CSV file, as its first lines show it."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

from analytics.study.importing.limits import check_shape
from analytics.study.importing.names import may_name_identifier
from analytics.study.importing.numbers import is_number_with
from analytics.study.importing.table import MISSING, column_names, header_row

DELIMITERS = "\t;,|"
NO_NUMBER = sorted({form for text in MISSING for form in (text, text.upper())} | {"NaN"})
_PLAIN_NUMBER = {mark: re.compile(rf" *-?(0|[1-9]\d{{0,14}})([{mark}]\d+)?([eE][-+]?\d+)? *") for mark in ".,"}
_TWO_READINGS = re.compile(r" *-?[1-9]\d{0,2}[.,]\d{3} *")


@dataclass(frozen=True)
class Layout:
    delimiter: str
    names: list[str]
    rows_above: int
    """The header, and any title over it."""
    decimal: str
    numeric: list[str]
    """The columns whose first cells are plain numbers. Any other is read as text, which keeps leading zeros."""


def layout_of(name: str, lines: list[str]) -> Layout:
    one_column = lines and "," not in lines[0] and all(is_number_with(",", line.strip() or "0") for line in lines[1:])
    delimiter = ";" if one_column else max(DELIMITERS, key=lambda each: _fit(lines, each))
    rows = list(csv.reader(lines, delimiter=delimiter))
    check_shape(name, 0, max(map(len, rows), default=0))
    header = header_row(name, rows)
    width = Counter(len(row) for row in rows[header + 1 :] if row).most_common(1)
    body = [row for row in rows[header + 1 :] if width and len(row) == width[0][0]]
    names = column_names(name, _fitted(rows[header], body))
    decimal = _decimal_mark([cell for row in body for cell in row], delimiter)
    numeric = [
        column
        for column, cells in zip(names, zip(*body, strict=True), strict=False)
        if not may_name_identifier(column) and _plainly_numbers(cells, decimal, delimiter)
    ]
    return Layout(delimiter, names, header + 1, decimal, numeric)


def _fit(lines: list[str], delimiter: str) -> tuple[bool, int]:
    """Whether the delimiter splits lines at all, and how many into the same number of cells."""
    widths = Counter(len(row) for row in csv.reader(lines, delimiter=delimiter) if row)
    width, rows = max(widths.items(), key=lambda each: (each[0] > 1, each[1]), default=(0, 0))
    return width > 1 and rows >= widths.total() / 4, rows if width > 1 else int(delimiter == ";")


def _fitted(header: list[str], body: list[list[str]]) -> list[str]:
    """The header, allowing for a delimiter that ends only it, or only the other rows."""
    width = len(body[0]) if body else len(header)
    if any(header[width:]) or any(any(row[len(header) :]) for row in body):
        return header
    return (header + [""] * width)[:width]


def _decimal_mark(cells: list[str], delimiter: str) -> str:
    """The mark that more cells prove. With none, a comma where semicolons separate the cells."""
    proofs = [cell.strip() for cell in set(cells) if not _TWO_READINGS.fullmatch(cell)]
    points, commas = (sum(mark in cell and is_number_with(mark, cell) for cell in proofs) for mark in ".,")
    return "," if commas > points or (delimiter == ";" and not points) else "."


def _plainly_numbers(cells: tuple[str, ...], decimal: str, delimiter: str) -> bool:
    """A column of cells like 1.250 is left as text, so that a chosen decimal mark can still apply to it."""
    marked = [cell for cell in cells if decimal in cell]
    doubtful = delimiter != "," and marked and all(map(_TWO_READINGS.fullmatch, marked))
    return not doubtful and all(map(_PLAIN_NUMBER[decimal].fullmatch, set(cells).difference(NO_NUMBER)))
