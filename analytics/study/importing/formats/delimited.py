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

import numpy as np
import pyarrow as pa
from pyarrow import compute
from pyarrow import csv as arrow_csv

from analytics import wording
from analytics.errors import UserError
from analytics.study.importing.limits import MOST_CELLS, MOST_ROWS, check_shape
from analytics.study.importing.names import may_name_identifier
from analytics.study.importing.numbers import is_number_with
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


def read_delimited(name: str, opener: Opener, size: int, encoding: str) -> Table:
    try:
        layout = _layout(name, _first_lines(opener, encoding))
        _check_rows(name, opener, size, len(layout.names))
        frame = _read(name, opener, encoding, layout).to_pandas(split_blocks=True, self_destruct=True)
    except LookupError:
        raise UserError(f"There is no encoding called “{encoding}”. Try {', '.join(ENCODINGS)}.") from None
    except (UnicodeError, pa.ArrowInvalid, csv.Error) as error:
        raise _unreadable(name, opener, encoding, error) from None
    return Table.of(name, frame, layout.rows_above + 1, decimal=layout.decimal).without_padding()


def _first_lines(opener: Opener, encoding: str) -> list[str]:
    with io.TextIOWrapper(opener(), encoding) as text:
        lines = list(islice(iter(lambda: text.readline(LONGEST_LINE), ""), LINES_SEARCHED))
    if any("\0" in line for line in lines):
        raise UnicodeError
    return [line.removeprefix("\ufeff") for line in lines]


def _check_rows(name: str, opener: Opener, size: int, columns: int) -> None:
    """Counts lines before any is parsed, and only while the rest of the file could still break a limit."""
    rows, most = 0, min(MOST_ROWS, MOST_CELLS // columns)
    with opener() as file:
        while rows + size > most and (block := file.read(LONGEST_LINE)):
            rows += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n"))) or block.count(b"\r")
            size -= len(block)
            check_shape(name, rows - LINES_SEARCHED, columns)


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
    return not doubtful and all(map(_PLAIN_NUMBER[decimal].fullmatch, set(cells).difference(_NO_NUMBER)))


def _read(name: str, opener: Opener, encoding: str, layout: Layout) -> pa.Table:
    """First in parallel, trusting the first lines. If the rest belie them, then row by row and as text."""
    with suppress(pa.ArrowInvalid):
        return _parse(name, opener, encoding, layout, trusting=True)
    table = _parse(name, opener, encoding, layout, trusting=False)
    for column in layout.numeric:
        with suppress(pa.ArrowInvalid):
            table = table.set_column(layout.names.index(column), column, _as_numbers(table[column], layout.decimal))
    return table


def _as_numbers(texts: pa.ChunkedArray, decimal: str) -> pa.ChunkedArray:
    if decimal == ",":
        texts = compute.replace_substring(compute.replace_substring(texts, ".", "?"), ",", ".")
    return compute.if_else(compute.is_in(texts, pa.array([*_NO_NUMBER])), None, texts).cast(pa.float64())


def _parse(name: str, opener: Opener, encoding: str, layout: Layout, *, trusting: bool) -> pa.Table:
    ragged: list[arrow_csv.InvalidRow] = []

    def on_ragged(row: arrow_csv.InvalidRow) -> str:
        if row.text.strip(f" \t\x1a{layout.delimiter}"):
            ragged.append(row)
        return "error" if ragged else "skip"

    types = dict.fromkeys(layout.names, pa.large_string()) | dict.fromkeys(layout.numeric * trusting, pa.float64())
    reading = arrow_csv.ReadOptions(
        column_names=layout.names,
        skip_rows_after_names=layout.rows_above,
        encoding=encoding,
        block_size=LONGEST_LINE,
        use_threads=trusting,
    )
    parsing = arrow_csv.ParseOptions(
        delimiter=layout.delimiter,
        newlines_in_values=not trusting,
        ignore_empty_lines=False,
        invalid_row_handler=on_ragged,
    )
    converting = arrow_csv.ConvertOptions(column_types=types, null_values=_NO_NUMBER, decimal_point=layout.decimal)
    try:
        with opener() as file:
            return arrow_csv.read_csv(file, reading, parsing, converting)
    except pa.ArrowInvalid:
        if ragged and not trusting:
            raise _ragged(name, ragged[0]) from None
        raise


def _ragged(name: str, row: arrow_csv.InvalidRow) -> UserError:
    return UserError(
        f"Row {row.number} of {name} has {wording.count(row.actual_columns, 'cell')} where the header has "
        f"{row.expected_columns}: “{row.text[:80]}”. Remove it if it is a note, or put quotes around a cell that holds "
        "the separator."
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
