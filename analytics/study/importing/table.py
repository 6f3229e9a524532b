"""A table as it came from a file, before any column is interpreted."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from analytics.errors import UserError
from analytics.study.importing.description import Column, as_text
from analytics.study.importing.limits import check_shape
from analytics.study.importing.numbers import looks_like_number

MISSING = frozenset(["", "?", ".", "na", "n/a", "n.a.", "#n/a", "nan", "null", "#null!", "<na>", "\\n"])
"""In any case. “None” is not among them, because it is an answer."""
LINES_SEARCHED = 200
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|celkem|součet|průměr):?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    frame: pd.DataFrame
    """Indexed by the row number that the user sees."""
    declared: Mapping[str, Column] = field(default_factory=dict)
    """What the file itself says of its columns."""
    decimal: str = "."
    """The decimal mark that the file seems to use."""
    identifier: str = ""
    """The column that the format says identifies a patient."""
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, name: str, frame: pd.DataFrame, first_row: int = 1, **details: Any) -> Self:
        check_shape(name, *frame.shape)
        rows = pd.RangeIndex(first_row, first_row + len(frame))
        return cls(name, frame.set_axis(column_names(name, frame.columns), axis=1).set_axis(rows), **details)

    @classmethod
    def from_frame(cls, name: str, frame: pd.DataFrame) -> Self:
        """A named index is a column like any other."""
        named = [level for level in frame.index.names if level is not None and level not in frame.columns]
        if not named:
            return cls.of(name, frame)
        return cls.of(name, frame.reset_index(named), identifier=str(named[0]))

    @cached_property
    def columns(self) -> dict[str, pd.Series]:
        return dict(self.frame.items())

    def __len__(self) -> int:
        return len(self.frame)

    def without_padding(self) -> Self:
        """Without what a spreadsheet has around its data: empty rows and columns, and a last row of totals."""
        frame = self.frame
        frame = frame.drop(columns=[name for name in frame if is_unnamed(name) and frame[name].isna().all()])
        empty = _empty_rows(frame)
        frame = frame.drop(index=frame.index[empty]) if len(empty) else frame
        if len(frame) > 1 and _is_summary(frame):
            note = f"Row {frame.index[-1]} of {self.name} holds totals, and is left out."
            return replace(self, frame=frame.iloc[:-1], notes=(*self.notes, note))
        return replace(self, frame=frame)


Readers = dict[str, Callable[[], Table]]
"""The tables of one file or database, by name."""


def _empty_rows(frame: pd.DataFrame) -> np.ndarray:
    rows = np.arange(len(frame))
    for _, column in frame.items():
        cells = column if len(rows) == len(frame) else column.iloc[rows]
        blank = cells.str.isspace() if cells.dtype == "str" else False
        rows = rows[(cells.isna() | blank).to_numpy()]
        if not len(rows):
            break
    return rows


def _is_summary(frame: pd.DataFrame) -> bool:
    first = frame.iloc[-1].dropna().head(1)
    return any(
        _SUMMARY.fullmatch(str(cell).strip()) and (frame[name] == cell).sum() == 1 for name, cell in first.items()
    )


def is_unnamed(name: str) -> bool:
    return name.startswith("Unnamed: ")


def column_names(table: str, header: Iterable[Any]) -> list[str]:
    names = [" ".join(str(as_text(cell)).split()) or f"Unnamed: {place}" for place, cell in enumerate(header)]
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise UserError(f"{table} has more than one column called “{repeated[0]}”. Give each a name of its own.")
    return names


def header_row(table: str, rows: Sequence[Sequence[Any]]) -> int:
    """The place of the row that names the columns. A title above it fills only a few of them."""
    filled = [[text for cell in row if (text := str(as_text(cell)).strip())] for row in rows]
    if not any(filled):
        raise UserError(f"{table} is empty.")
    widest = max(map(len, filled))
    place = next(place for place, cells in enumerate(filled) if len(cells) > widest / 2)
    while place + 1 < len(filled) and _heads(filled[place], filled[place + 1], filled[place + 2 :]):
        place += 1
    if sum(map(looks_like_number, filled[place])) > len(filled[place]) / 2:
        raise UserError(
            f"Row {place + 1} of {table} holds numbers, such as {next(filter(looks_like_number, filled[place]))}, "
            "where the names of the columns should be. Add a row of names above the data."
        )
    return place


def _heads(row: list[str], below: list[str], rest: list[list[str]]) -> bool:
    """Whether a row is a heading over the true names, which are more, and are words where the data have numbers."""
    has_numbers = [any(map(looks_like_number, cells)) for cells in (below, *filter(None, rest))]
    return len(below) > len(row) and len(has_numbers) > 1 and not has_numbers[0] and all(has_numbers[1:5])
