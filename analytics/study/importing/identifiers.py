"""Identifiers: whole numbers where that loses nothing, and otherwise text, so that 007 stays 007."""

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from analytics.errors import UserError

LONGEST_NUMBER = 15
"""Digits. A browser would round a longer one."""


def read_identifiers(table: str, column: pd.Series) -> pd.Index:
    """A spreadsheet's 7.0 is 7."""
    if (whole := _whole_numbers(column)) is not None:
        return whole
    texts = column.astype("str").str.strip().str.replace(r"^(\d+)\.0$", r"\1", regex=True)
    if (blank := (texts.isna() | (texts == "")).to_numpy()).any():
        row = column.index[blank.argmax()]
        raise UserError(f"Row {row} of {table} has no “{column.name}”. Every row needs an identifier.")
    return pd.Index(texts) if (whole := _whole_numbers(texts)) is None else whole


def all_differ(identifiers: pd.Index) -> bool:
    """Sorting numbers is several times quicker than hashing them."""
    return bool(np.diff(np.sort(identifiers)).all()) if identifiers.dtype.kind == "i" else identifiers.is_unique


def _whole_numbers(column: pd.Series) -> pd.Index | None:
    if column.dtype.kind not in "iuf" and column.dtype != "str":
        return None
    cells = pa.array(column, from_pandas=True)
    try:
        numbers = np.array(cells.cast(pa.int64()))
    except pa.ArrowInvalid:
        return None
    padded = (
        column.dtype == "str"
        and compute.any(compute.not_equal(cells.filter(compute.starts_with(cells, "0")), "0")).as_py()
    )
    if cells.null_count or padded or not 0 <= numbers.min() <= numbers.max() < 10**LONGEST_NUMBER:
        return None
    return pd.Index(numbers, name=column.name, copy=False)
