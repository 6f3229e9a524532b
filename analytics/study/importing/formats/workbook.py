"""Excel and OpenDocument workbooks."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from analytics.study.importing.description import as_text
from analytics.study.importing.limits import check_shape
from analytics.study.importing.table import LINES_SEARCHED, Readers, Table, header_row


def sheets(path: Path) -> Readers:
    with CalamineWorkbook.from_path(path) as workbook:
        return {
            sheet.name: partial(_read_sheet, path, sheet.name)
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }


def _read_sheet(path: Path, title: str) -> Table:
    with CalamineWorkbook.from_path(path) as workbook:
        name = path.name if len(workbook.sheet_names) == 1 else f"sheet {title} of {path.name}"
        sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
        check_shape(name, sheet.height, sheet.width)
        rows = sheet.to_python(skip_empty_area=False)
    header = header_row(name, rows[:LINES_SEARCHED])
    columns = dict(enumerate(map(_column, zip(*rows[header + 1 :], strict=True))))
    frame = pd.DataFrame(columns, columns=range(len(rows[header]))).set_axis(rows[header], axis=1)
    return Table.of(name, frame, first_row=header + 2).without_padding()


def _column(cells: tuple[Any, ...]) -> pd.Series:
    """Numbers if all are, and otherwise text, in which a date is written year first."""
    if all(type(cell) in (float, int) or cell == "" for cell in cells):
        return pd.Series([None if cell == "" else cell for cell in cells], dtype=float)
    return pd.Series([str(as_text(cell)) or None for cell in cells], dtype="str")
