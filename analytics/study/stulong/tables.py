"""Finds STULONG's four raw tables in a SQLite file or a folder of CSV files."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd

TABLES = ("Entry", "Contr", "Death", "Letter")


def stulong_tables(path: Path) -> dict[str, pd.DataFrame] | None:
    """The tables by name, or None if the path holds something else."""
    if path.is_dir():
        files = {file.stem.capitalize(): file for file in path.iterdir() if file.suffix.lower() == ".csv"}
        return {name: pd.read_csv(files[name]) for name in TABLES} if set(TABLES) <= set(files) else None
    if path.suffix not in (".db", ".sqlite"):
        return None
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        return {name: pd.read_sql(f"select * from {name}", database) for name in TABLES}
