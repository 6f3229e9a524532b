"""Finds STULONG's four raw tables among files, sheets or the tables of a database."""

from pathlib import Path

import pandas as pd

from analytics import wording
from analytics.errors import UserError
from analytics.study.importing import Tables, tables_at
from analytics.study.importing.cells import Cells
from analytics.study.importing.description import Description
from analytics.study.importing.numbers import is_number
from analytics.study.importing.table import Table

TABLES = ("Entry", "Contr", "Death", "Letter")
PUBLIC_SERVER = "mysql://guest:ctu-relational@relational.fel.cvut.cz:3306/Atherosclerosis"
"""The CTU Prague Relational Learning Repository, with the password that it publishes."""
_AS_FOUND = Description()


def stulong_tables(source: Path | Tables, choices: Description = _AS_FOUND) -> dict[str, pd.DataFrame] | None:
    """The tables by name, or None if the source holds something else."""
    tables = tables_at(source) if isinstance(source, Path) else source
    found = {
        name: each
        for each in tables.sources
        for name in (Path(each.file).stem.capitalize(), Path(each.table).stem.capitalize())
        if name in TABLES
    }
    if "Entry" not in found or "KONSKUP" not in map(str.upper, tables[found["Entry"]].frame):
        return None
    if lacking := [name for name in TABLES if name not in found]:
        raise UserError(f"STULONG has four tables, and these files lack {wording.listing(lacking)}.")
    return {name: _as_numbers(tables[found[name]], choices) for name in TABLES}


def _as_numbers(table: Table, choices: Description) -> pd.DataFrame:
    """Every column of STULONG holds numbers, so one of nothing but words was added by someone, and is passed over."""
    columns = (Cells(table, name, choices.column(name)) for name in table.frame)
    return pd.DataFrame({cells.name: cells.numbers for cells in columns if not _only_words(cells)})


def _only_words(cells: Cells) -> bool:
    texts = [] if cells.holds_numbers else [text for text in cells.distinct[1] if text]
    return bool(texts) and not any(map(is_number, texts))
