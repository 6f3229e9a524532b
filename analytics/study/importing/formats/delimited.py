"""CSV and TSV. The first lines show the layout, and Arrow reads the rest."""

import csv
import io
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute
from pyarrow import csv as arrow_csv

from analytics import wording
from analytics.errors import UserError
from analytics.study.importing.formats.sniffing import DELIMITERS, NO_NUMBER, Layout, layout_of
from analytics.study.importing.limits import MOST_CELLS, MOST_ROWS, check_shape
from analytics.study.importing.table import LINES_SEARCHED, Table

Opener = Callable[[], IO[bytes]]
ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1250": "Windows, Czech and Central European",
    "cp1252": "Windows, Western",
    "iso-8859-2": "ISO Latin 2",
    "utf-16": "UTF-16 (Excel's “Unicode text”)",
}
LONGEST_LINE = 1 << 20


def read_delimited(name: str, opener: Opener, size: int, encoding: str) -> Table:
    try:
        layout = layout_of(name, _first_lines(opener, encoding))
        _check_rows(name, opener, size, len(layout.names))
        frame = _read(name, opener, encoding, layout).to_pandas(split_blocks=True, self_destruct=True)
    except LookupError:
        raise UserError(f"There is no encoding called “{encoding}”. Try {', '.join(ENCODINGS)}.") from None
    except (UnicodeError, pa.ArrowInvalid, csv.Error) as error:
        raise _unreadable(name, opener, encoding, error) from None
    _check_quotes(name, frame, layout)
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
    return compute.if_else(compute.is_in(texts, pa.array([*NO_NUMBER])), None, texts).cast(pa.float64())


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
    converting = arrow_csv.ConvertOptions(column_types=types, null_values=NO_NUMBER, decimal_point=layout.decimal)
    try:
        with opener() as file:
            return arrow_csv.read_csv(file, reading, parsing, converting)
    except pa.ArrowInvalid:
        if ragged and not trusting:
            raise _ragged(name, ragged[0]) from None
        raise


def _check_quotes(name: str, frame: pd.DataFrame, layout: Layout) -> None:
    """A quote that is never closed takes the rows below it into one cell."""
    mark = layout.delimiter
    whole_row = rf"\n[^\n{mark}]*(?:[{mark}](?:[^\n {mark}][^\n{mark}]*)?){{{min(len(layout.names) - 1, 50)}}}"
    for column, cells in frame.items():
        if cells.dtype != "str" or len(layout.names) == 1:
            continue
        blocks = pa.chunked_array(pa.array(cells.array)).chunks
        if not any(block.buffers()[2] and b"\n" in block.buffers()[2].to_pybytes() for block in blocks):
            continue
        if (swallowed := cells.str.contains(whole_row)).any():
            row = swallowed.argmax() + layout.rows_above + 1
            raise UserError(
                f"Column “{column}” of {name} has a quote in row {row} that is not closed. Remove or close it."
            )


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
            cells = re.split(f"[{DELIMITERS}]", line) if "\ufffd" in line or "\0" in line else []
            for place, cell in enumerate(cells, 1):
                if "\ufffd" in cell or "\0" in cell:
                    shown = "".join(filter(str.isprintable, cell))[:40]
                    return UserError(
                        f"{name} is not {encoding} text: column {place} has “{shown}” in row {number}. Choose its "
                        "encoding (--encoding cp1250 for Czech Windows, cp1252 for Western Windows, or utf-16), "
                        "or save it as “CSV UTF-8”."
                    )
    return UserError(f"{name} can't be read as a table of text: {error}.")
