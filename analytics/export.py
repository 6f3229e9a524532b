"""Tables as files that a spreadsheet opens safely."""

import codecs
import io
from collections.abc import Sequence
from typing import Any

import pandas as pd
import pyarrow.compute
import pyarrow.csv

from analytics.core import Answer, Provenance
from analytics.errors import UserError

SIMULATED_SOURCE = "simulated data; for the real cohort run: cohortlens fetch stulong"
MOST_EXCEL_ROWS = 1_048_575
WIDEST_COLUMN = 500
"""Pixels."""
_FORMULA, _NUMBER = r"^([\pZ\pC]*[-+=@]|[\t\r])", r"^[-+]?[\d.,]+$"


def csv_bytes(table: pd.DataFrame, provenance: Provenance | None = None, *, for_excel: bool = True) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    table = _marked(table, provenance)
    texts = table.select_dtypes(["object", "string", "category"])
    table = table.assign(**{name: _as_text(column) for name, column in texts.items()})
    table.columns = _as_text(pd.Series(table.columns))
    file = io.BytesIO()
    # The byte order mark is what makes Excel read signs such as ≥ correctly, but it trips up scripts.
    file.write(codecs.BOM_UTF8 if for_excel else b"")
    # Arrow writes numbers many times faster than pandas does.
    pyarrow.csv.write_csv(pyarrow.Table.from_pandas(table, preserve_index=False), file)
    return file.getvalue()


def xlsx_bytes(
    table: pd.DataFrame,
    answer: Answer,
    shown: pd.DataFrame | None = None,
    rows_in_all: int = 0,
    analysed: Sequence[int] = (),
) -> bytes:
    """Sheets for the table as it was `shown`, for all of its columns unrounded, and for where it came from."""
    if len(table) > MOST_EXCEL_ROWS:
        raise UserError(f"An Excel sheet can't hold {len(table):,} rows. Download the table as CSV.")
    tables = {"Table": table} if shown is None else {"As shown": shown, "Table": table}
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="xlsxwriter") as book:
        for name, content in tables.items():
            sheet = _sheet(book, name)
            _marked(content, answer.provenance).to_excel(book, sheet_name=name, index=False, freeze_panes=(1, 0))
            sheet.autofit(WIDEST_COLUMN)
        sheet = _sheet(book, "About")
        sheet.set_column("A:A", 14, book.book.add_format({"bold": True, "valign": "top"}))
        sheet.set_column("B:B", 110, book.book.add_format({"text_wrap": True, "align": "left"}))
        about = _about(answer, len(table), rows_in_all, analysed)
        about.to_excel(book, sheet_name="About", index=False, header=False)
    return file.getvalue()


def _sheet(book: pd.ExcelWriter, name: str) -> Any:
    """A sheet in which text never becomes a formula or a link."""
    sheet = book.book.add_worksheet(name)
    sheet.add_write_handler(
        str, lambda sheet, row, column, text, *style: sheet.write_string(row, column, text, *style) if text else None
    )
    return sheet


def _about(answer: Answer, rows: int, rows_in_all: int, analysed: Sequence[int]) -> pd.DataFrame:
    source = answer.provenance
    filtered = f"{rows:,} of {rows_in_all:,}. The rest were hidden from the list on the page."
    lines = [
        ("Study", source.study),
        ("Subgroup", source.subgroup),
        ("Its size", f"{source.patients:,} {source.people}, before any exclusions"),
        *([("Analysed", " to ".join(f"{count:,}" for count in analysed))] if analysed else []),
        ("Finding", answer.headline),
        *([("Rows", filtered)] if rows < rows_in_all else []),
        ("Method", source.methods),
        *(("Caution" if note.level == "caution" else "Note", note.text) for note in answer.notes),
        ("Made with", ", ".join(f"{name} {version}" for name, version in source.versions.items())),
    ]
    return pd.DataFrame(lines)


def _marked(table: pd.DataFrame, provenance: Provenance | None) -> pd.DataFrame:
    return table.assign(data_source=SIMULATED_SOURCE) if provenance and provenance.simulated else table


def _as_text(column: pd.Series) -> pd.Series:
    text = column.astype("string[pyarrow]")
    runs, is_number = (pyarrow.compute.match_substring_regex(pyarrow.array(text), each) for each in (_FORMULA, _NUMBER))
    is_formula = pyarrow.compute.and_not(runs, is_number).fill_null(False).to_numpy(zero_copy_only=False)
    return text.mask(is_formula, "'" + text)
