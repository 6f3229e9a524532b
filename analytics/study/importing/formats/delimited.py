"""CSV and TSV. The first lines show the layout, and Arrow reads the rest."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import IO

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from analytics.errors import UserError
from analytics.study.importing.limits import check_shape
from analytics.study.importing.names import may_name_identifier
from analytics.study.importing.table import LINES_SEARCHED, MISSING, Table, column_names, header_row

Opener = Callable[[], IO[bytes]]
ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1250": "Windows, Czech and Central European",
    "cp1252": "Windows, Western",
    "iso-8859-2": "ISO Latin 2",
    "utf-16": "UTF-16 (Excel's “Unicode text”)",
}
LONGEST_LINE = 1 << 20
_DELIMITERS = "\t;,|"
_NO_NUMBER = sorted({form for text in MISSING for form in (text, text.upper())} | {"NaN"})
_PLAIN_NUMBER = {mark: re.compile(rf" *-?(0|[1-9]\d{{0,14}})([{mark}]\d+)?([eE][-+]?\d+)? *") for mark in ".,"}
_DECIMAL = {mark: re.compile(rf" *-?(0[{mark}]\d+|\d+[{mark}](\d\d?|\d{{4,}})) *") for mark in ".,"}


@dataclass(frozen=True)
class Layout:
    delimiter: str
    names: list[str]
    rows_above: int
    """The header, and any title over it."""
    decimal: str
    numeric: list[str]
    """The columns whose first cells are plain numbers. Any other is read as text, which keeps leading zeros."""


def read_delimited(name: str, opener: Opener, encoding: str) -> Table:
    try:
        layout = _layout(name, _first_lines(opener, encoding))
        columns = _read(name, opener, encoding, layout)
    except LookupError:
        raise UserError(f"There is no encoding called “{encoding}”. Try {', '.join(ENCODINGS)}.") from None
    except (UnicodeError, pa.ArrowInvalid, csv.Error) as error:
        raise _unreadable(name, opener, encoding, error) from None
    frame = pd.DataFrame({column: columns.pop(column).to_pandas() for column in layout.names}, copy=False)
    return Table.of(name, frame, layout.rows_above + 1, decimal=layout.decimal).without_padding()


def _first_lines(opener: Opener, encoding: str) -> list[str]:
    with io.TextIOWrapper(opener(), encoding) as text:
        lines = list(islice(iter(lambda: text.readline(LONGEST_LINE), ""), LINES_SEARCHED))
    if any("\0" in line for line in lines):
        raise UnicodeError
    return [line.removeprefix("\ufeff") for line in lines]


def _layout(name: str, lines: list[str]) -> Layout:
    delimiter = max(_DELIMITERS, key=lambda each: _fit(lines, each))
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
        if not may_name_identifier(column)
        and all(cell in _NO_NUMBER or _PLAIN_NUMBER[decimal].fullmatch(cell) for cell in cells)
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
    points, commas = (sum(1 for cell in cells if mark in cell and _DECIMAL[mark].fullmatch(cell)) for mark in ".,")
    if delimiter == ";" and not points:
        return "," if commas or not any(re.fullmatch(r"\d+\.\d+", cell) for cell in cells) else "."
    return "," if commas > points else "."


def _read(name: str, opener: Opener, encoding: str, layout: Layout) -> dict[str, pa.ChunkedArray]:
    with suppress(pa.ArrowInvalid):
        return _parse(name, opener, encoding, layout, layout.numeric)
    # Further down, some column of numbers holds a word. It stays text, so that the cell can be named or recoded.
    columns = _parse(name, opener, encoding, layout, [])
    for column in layout.numeric if layout.decimal == "." else ():
        with suppress(pa.ArrowInvalid):
            columns[column] = columns[column].cast(pa.float64())
    return columns


def _parse(name: str, opener: Opener, encoding: str, layout: Layout, numeric: list[str]) -> dict[str, pa.ChunkedArray]:
    ragged: list[arrow_csv.InvalidRow] = []

    def on_ragged(row: arrow_csv.InvalidRow) -> str:
        if row.text.strip(f" \t\x1a{layout.delimiter}"):
            ragged.append(row)
        return "error" if ragged else "skip"

    types = dict.fromkeys(layout.names, pa.large_string()) | dict.fromkeys(numeric, pa.float64())
    reading = arrow_csv.ReadOptions(
        column_names=layout.names, skip_rows_after_names=layout.rows_above, encoding=encoding, block_size=LONGEST_LINE
    )
    parsing = arrow_csv.ParseOptions(
        delimiter=layout.delimiter, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=on_ragged
    )
    converting = arrow_csv.ConvertOptions(column_types=types, null_values=_NO_NUMBER, decimal_point=layout.decimal)
    batches, rows = [], 0
    try:
        with opener() as file, arrow_csv.open_csv(file, reading, parsing, converting) as reader:
            for batch in reader:
                batches.append(batch)
                check_shape(name, rows := rows + len(batch), len(types))
    except pa.ArrowInvalid:
        if ragged:
            raise _ragged(name, ragged[0]) from None
        raise
    table = pa.Table.from_batches(batches, pa.schema(types))
    return dict(zip(layout.names, table.columns, strict=True))


def _ragged(name: str, row: arrow_csv.InvalidRow) -> UserError:
    place = f"Row {row.number}" if row.number else "A row"
    return UserError(
        f"{place} of {name} has {row.actual_columns} cells where the header has {row.expected_columns}: "
        f"“{row.text[:80]}”. Remove it if it is a note, or put quotes around a cell that holds the separator."
    )


def _unreadable(name: str, opener: Opener, encoding: str, error: Exception) -> UserError:
    """Names the first cell that is not text in this encoding, if that is the cause."""
    with io.TextIOWrapper(opener(), encoding, errors="replace") as text:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), 1):
            cells = re.split(f"[{_DELIMITERS}]", line) if "\ufffd" in line or "\0" in line else []
            for place, cell in enumerate(cells, 1):
                if "\ufffd" in cell or "\0" in cell:
                    shown = "".join(filter(str.isprintable, cell))[:40]
                    return UserError(
                        f"{name} is not {encoding} text: column {place} has “{shown}” in row {number}. Choose its "
                        "encoding (--encoding cp1250 for Czech Windows, cp1252 for Western Windows, or utf-16), "
                        "or save it as “CSV UTF-8”."
                    )
    return UserError(f"{name} can't be read as a table of text: {error}.")
