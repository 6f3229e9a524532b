"""Opens a file of any format as named tables, each read when it is first needed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from zipfile import ZipFile

import pandas as pd

from analytics.errors import UserError
from analytics.study.importing.formats.arff import read_arff
from analytics.study.importing.formats.database import sqlite_tables
from analytics.study.importing.formats.delimited import read_delimited
from analytics.study.importing.formats.labelled import LABELLED, read_labelled
from analytics.study.importing.formats.redcap import split_export
from analytics.study.importing.formats.workbook import sheets
from analytics.study.importing.limits import MOST_TABLES, check_file, check_shape
from analytics.study.importing.table import Readers, Table

DELIMITED = (".csv", ".tsv", ".tab", ".txt")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
DATABASES = (".db", ".sqlite", ".sqlite3")
SUFFIXES = (*DELIMITED, ".zip", *WORKBOOKS, *LABELLED, ".arff", ".parquet", *DATABASES)


def open_file(path: Path, encoding: str = "utf-8") -> Readers:
    if not path.is_file():
        raise UserError(f"There is no file called “{path}”.")
    if path.suffix.lower() not in SUFFIXES:
        raise UserError(f"“{path.name}” is not a kind of file that can be read. These are: {', '.join(SUFFIXES)}.")
    with _reading(path):
        check_file(path)
        readers = _readers(path, encoding)
    if not 0 < len(readers) <= MOST_TABLES:
        raise UserError(f"“{path.name}” holds {len(readers):,} tables, and must hold from 1 to {MOST_TABLES}.")
    return {name: cache(_reading(path)(reader)) for name, reader in readers.items()}


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Each library has errors of its own for a damaged file."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        reason = str(error).partition("\n")[0][:200].rstrip(".")
        raise UserError(f"“{path.name}” can't be read as a {path.suffix} file: {reason}.") from error


def _readers(path: Path, encoding: str) -> Readers:
    suffix = path.suffix.lower()
    if suffix in DELIMITED:
        return split_export(read_delimited(path.name, lambda: path.open("rb"), path.stat().st_size, encoding))
    if suffix == ".zip":
        return _members(path, encoding)
    if suffix in WORKBOOKS:
        return sheets(path)
    if suffix in DATABASES:
        return sqlite_tables(path)
    single: dict[str, Callable[[Path], Table]] = {".arff": partial(read_arff, encoding=encoding), ".parquet": _parquet}
    return {"": partial(single.get(suffix, read_labelled), path)}


def _members(path: Path, encoding: str) -> Readers:
    """Members are read from the archive, and never written to disk."""

    def read(member: str) -> Table:
        with ZipFile(path) as archive:
            size = archive.getinfo(member).file_size
            return read_delimited(Path(member).name, partial(archive.open, member), size, encoding)

    with ZipFile(path) as archive:
        names = [name for name in archive.namelist() if Path(name).suffix.lower() in DELIMITED]
    names = [name for name in names if not Path(name).name.startswith(".")]
    names = [name for name in names if not name.lower().endswith(".txt")] or names
    return split_export(read(names[0])) if len(names) == 1 else {name: partial(read, name) for name in names}


def _parquet(path: Path) -> Table:
    from pyarrow import parquet

    size = parquet.read_metadata(path)
    check_shape(path.name, size.num_rows, size.num_columns)
    return Table.from_frame(path.name, pd.read_parquet(path))
