"""One column of a table, read as numbers, categories, dates or identifiers.

Text is cleaned and parsed once for each distinct value, never for each cell.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from analytics.errors import UserError
from analytics.study.importing.categories import folded, in_natural_order, spellings
from analytics.study.importing.dates import days_of, read_dates
from analytics.study.importing.description import NO_CHOICES, Column, as_text
from analytics.study.importing.factorising import factorise
from analytics.study.importing.limits import MOST_CATEGORIES
from analytics.study.importing.numbers import Unreadable, read_numbers, read_with
from analytics.study.importing.table import MISSING, Table

_WHOLE = re.compile(r"(-?\d+)[.,]00?")
_INVISIBLE = str.maketrans("", "", "\ufeff\u200b")
ROWS_WORTH_THREADS = 50_000
Result = TypeVar("Result")


def tidy(value: Any) -> str:
    text = " ".join(unicodedata.normalize("NFC", str(as_text(value))).translate(_INVISIBLE).split())
    return whole[1] if (whole := _WHOLE.fullmatch(text)) else text


@lru_cache(maxsize=1000)
def _dtype(categories: tuple[str, ...], ordered: bool) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index(categories, dtype="str"), ordered)


class Cells:
    def __init__(self, table: Table, name: str, choices: Column = NO_CHOICES) -> None:
        self.table, self.name, self.raw = table, name, table.column(name)
        self.choices = choices.over(table.declared[name]) if name in table.declared else choices
        self.merged: dict[str, str] = {}
        """The spellings that `categorical` read as another."""

    @property
    def holds_numbers(self) -> bool:
        return self.raw.dtype.kind in "iuf" and not self.choices.recode

    @property
    def holds_moments(self) -> bool:
        return self.raw.dtype.kind == "M" and not (self.choices.recode or self.choices.missing)

    @property
    def distinct(self) -> tuple[np.ndarray, list[str]]:
        """Each row's place among the cleaned texts. A missing value's text is empty, and so is the last one."""
        # Outside a cached property, whose lock in Python 3.11 would let only one column be read at a time.
        return self.table.once(factorise, self.name)[0], self._texts

    @cached_property
    def _texts(self) -> list[str]:
        _, values = self.table.once(factorise, self.name)
        missing = MISSING | {folded(tidy(code)) for code in self.choices.missing}
        recode = {folded(tidy(old)): tidy(new) for old, new in self.choices.recode.items()}
        kept = set(self.choices.categories)

        def cleaned(text: str) -> str:
            new = recode.get(plain := folded(text), text)
            return "" if plain in missing and text not in kept and new == text else new

        return [*(cleaned(tidy(value)) for value in values), ""]

    @cached_property
    def counts(self) -> np.ndarray:
        """How many rows hold each of the distinct texts."""
        places, texts = self.distinct
        return np.roll(np.bincount(places.astype(np.intp) + 1, minlength=len(texts)), -1)

    @cached_property
    def numbers(self) -> np.ndarray:
        if not self.holds_numbers:
            return self._read(lambda texts: read_numbers(texts, self.choices.decimal, self.table.decimal))
        values = self.raw.to_numpy(dtype=float, na_value=np.nan) if self.raw.dtype != float else self.raw.to_numpy()
        if codes := [read_with(".", tidy(code).replace(",", ".")) for code in self.choices.missing]:
            infinities = [np.inf, -np.inf] if "inf" in self.choices.missing else []
            values = np.where(np.isin(values, [*codes, *infinities]), np.nan, values)
        if (infinite := np.isinf(values)).any():
            raise self.fault(int(infinite.argmax()), "is not a finite number. Correct it or list “inf” as missing")
        return values

    @cached_property
    def days(self) -> np.ndarray:
        if self.holds_moments:
            return days_of(self.raw)
        return self._read(lambda texts: read_dates(texts, self.choices.dates))

    def categorical(self, ordered: bool = False) -> pd.Categorical:
        """Declared categories come first, in their order."""
        places, texts = self.distinct
        if (different := len(set(map(folded, texts)))) > MOST_CATEGORIES + 1:
            raise UserError(
                f"“{self.name}” in {self.table.name} has more than {MOST_CATEGORIES:,} categories, which is the limit. "
                "Read it as numbers, or leave it out."
            )
        typed = texts if isinstance(self.raw.dtype, pd.CategoricalDtype) else []
        coded = [tidy(label) for label in self.choices.recode.values() if label]
        listed = [text for text in self.choices.categories if text] or [*coded, *filter(None, typed)]
        clashing = different < len(set(texts))
        spelling = spellings(texts, self.counts if clashing else [1] * len(texts), listed)
        self.merged = {text: kept for text, kept in spelling.items() if text != kept}
        categories = list(dict.fromkeys([*listed, *in_natural_order(set(spelling.values()))]))
        code = {category: place for place, category in enumerate(categories)}
        codes = np.array(
            [code[spelling[text]] if text else -1 for text in texts], np.int8 if len(code) < 127 else np.int16
        )
        return pd.Categorical.from_codes(codes.take(places), dtype=_dtype(tuple(categories), ordered), validate=False)

    def fault(self, position: int, reason: str) -> UserError:
        cell = str(as_text(self.raw.iloc[position])).strip()[:80]
        row = self.raw.index[position]
        return UserError(f"Column “{self.name}” of {self.table.name} has “{cell}” in row {row}, which {reason}.")

    def _read(self, reader: Callable[[list[str]], np.ndarray]) -> np.ndarray:
        places, texts = self.distinct
        try:
            return reader(texts)[places]
        except Unreadable as error:
            raise self.fault(int(np.argmax(places == texts.index(error.text))), error.reason) from None


def side_by_side(read: Callable[[Cells], Result], columns: Sequence[Cells]) -> list[Result]:
    """Long columns are read on every core, since NumPy and Arrow let go of the interpreter while they work."""
    if all(len(cells.raw) < ROWS_WORTH_THREADS for cells in columns):
        return list(map(read, columns))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(read, columns))
