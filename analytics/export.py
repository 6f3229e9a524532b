"""Tables as files that a spreadsheet opens safely."""

import io

import pandas as pd

from analytics.core import Answer, Provenance
from analytics.errors import UserError

SIMULATED_SOURCE = "simulated data; for the real cohort run: cohortlens fetch stulong"
MOST_EXCEL_ROWS = 1_048_575
_FORMULA = r"^(?![-+]?[\d.,]+$)(?=\s*[-+=@]|[\t\r])"


def csv_bytes(table: pd.DataFrame, provenance: Provenance | None = None, *, for_excel: bool = True) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    table = _marked(table, provenance)
    texts = table.select_dtypes(["object", "string", "category"])
    table = table.assign(**{name: _as_text(column) for name, column in texts.items()})
    table.columns = _as_text(pd.Series(table.columns))
    # The byte order mark is what makes Excel read signs such as ≥ correctly, but it trips up scripts.
    return table.to_csv(index=False).encode("utf-8-sig" if for_excel else "utf-8")


def xlsx_bytes(table: pd.DataFrame, answer: Answer) -> bytes:
    """The table, and a second sheet that says where it came from."""
    if len(table) > MOST_EXCEL_ROWS:
        raise UserError(f"An Excel sheet can't hold {len(table):,} rows. Download the table as CSV.")
    source = answer.provenance
    about = [
        ("Study", source.study),
        ("Subgroup", source.subgroup),
        (source.people.capitalize(), source.patients),
        ("Finding", answer.headline),
        ("Method", source.methods),
        *(("Note", note.text) for note in answer.notes),
    ]
    file = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False}
    with pd.ExcelWriter(file, engine="xlsxwriter", engine_kwargs={"options": options}) as book:
        sheet = book.book.add_worksheet("Table")
        # Even with those options, text in braces would become an array formula.
        sheet.add_write_handler(
            str,
            lambda sheet, row, column, text, *style: sheet.write_string(row, column, text, *style) if text else None,
        )
        _marked(table, source).to_excel(book, sheet_name="Table", index=False, freeze_panes=(1, 0))
        pd.DataFrame(about).to_excel(book, sheet_name="About", index=False, header=False)
        sheet.autofit()
    return file.getvalue()


def _marked(table: pd.DataFrame, provenance: Provenance | None) -> pd.DataFrame:
    return table.assign(data_source=SIMULATED_SOURCE) if provenance and provenance.simulated else table


def _as_text(column: pd.Series) -> pd.Series:
    return column.astype("string[python]").str.replace(_FORMULA, "'", regex=True)
