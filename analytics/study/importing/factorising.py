"""A column as its distinct values, and each row's place among them."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from analytics.errors import UserError

Factorised = tuple[np.ndarray, list[Any]]


def factorise(table: str, column: pd.Series) -> Factorised:
    """A missing value has the place −1."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.codes, column.dtype.categories.tolist()
    if column.dtype == "str":
        encoded = pa.chunked_array(pa.array(column.array)).dictionary_encode().combine_chunks()
        places = encoded.indices.fill_null(-1) if encoded.null_count else encoded.indices
        return places.to_numpy(), encoded.dictionary.to_pylist()
    if codes := _small_codes(column):
        return codes
    try:
        places, values = column.array.factorize()
    except (TypeError, NotImplementedError):
        raise UserError(f"“{column.name}” in {table} holds lists, not single values.") from None
    return places, values.tolist()


def _small_codes(column: pd.Series) -> Factorised | None:
    """Whole numbers from 0 to 15 with no missing value are their own places, which saves hashing them."""
    if not isinstance(column.dtype, np.dtype) or column.dtype.kind not in "iuf":
        return None
    values = column.to_numpy()
    with np.errstate(invalid="ignore"):
        places = values.astype(np.uint8)
    if not len(values) or (top := int(places.max())) > 15 or not np.array_equal(places, values):
        return None
    return places, [code if (places == code).any() else "" for code in range(top + 1)]
