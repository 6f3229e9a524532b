"""The largest input that is accepted. Each limit lies above real use, and is checked before the work it guards."""

from pathlib import Path
from zipfile import ZipFile, is_zipfile

from analytics.errors import UserError

MOST_BYTES = 2 * 1024**3
MOST_ROWS = 20_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 500_000_000
MOST_CATEGORIES = 1_000
MOST_TABLES = 100
MOST_GROUPS = 12
LONGEST_DESCRIPTION = 2_000_000


def check_bytes(name: str, size: int, verb: str = "is") -> None:
    if size > MOST_BYTES:
        raise UserError(
            f"“{name}” {verb} over the limit of {MOST_BYTES / 1024**3:g} GB. Export fewer columns or patients."
        )


def check_file(path: Path) -> None:
    """A workbook is a zip too. No member unpacks past the size that it declares."""
    check_bytes(path.name, path.stat().st_size)
    if is_zipfile(path):
        with ZipFile(path) as archive:
            check_bytes(path.name, sum(member.file_size for member in archive.infolist()), "unpacks to")


def check_shape(name: str, rows: int, columns: int) -> None:
    sizes = ((columns, MOST_COLUMNS, "columns"), (rows, MOST_ROWS, "rows"), (rows * columns, MOST_CELLS, "cells"))
    for size, most, what in sizes:
        if size > most:
            raise UserError(f"“{name}” has more than {most:,} {what}, which is the limit. Export a part of it.")
