"""A table as it came from a file, before any column is interpreted."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd

from analytics.errors import UserError, unknown
from analytics.study.importing.description import Column, as_text
from analytics.study.importing.identifiers import all_differ, read_identifiers
from analytics.study.importing.limits import check_shape
from analytics.study.importing.numbers import NO_VALUE, is_unit, looks_like_number

MISSING = frozenset(["", "?", ".", "na", "n/a", "n.a.", "#n/a", "nan", "null", "#null!", "<na>", "\\n"])
"""In any case. “None” is not among them, because it is an answer."""
Result = TypeVar("Result")
LINES_SEARCHED = 200
_YEAR = re.compile(r"(19|20)\d\d")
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

    def identifiers(self, name: str) -> pd.Index:
        return self.once(read_identifiers, name)

    def is_key(self, name: str) -> bool:
        """Whether no two rows share an identifier in this column."""
        return all_differ(self.identifiers(name))

    def once(self, read: Callable[[str, pd.Series], Result], name: str) -> Result:
        """A pass over a whole column, kept for the guess, the review and each correction that follows."""
        if (read, name) not in self._kept:
            self._kept[read, name] = read(self.name, self.column(name))
        return self._kept[read, name]

    @cached_property
    def _kept(self) -> dict[Any, Any]:
        return {}

    def column(self, name: str) -> pd.Series:
        if name not in self.columns:
            raise unknown(f"column in {self.name}", name, self.columns)
        return self.columns[name]

    def __len__(self) -> int:
        return len(self.frame)

    def without_padding(self) -> Self:
        """Without what a spreadsheet has around its data: empty rows and columns, a row of units, a row of totals."""
        frame, notes = self.frame, []
        frame = frame.drop(columns=[name for name in frame if is_unnamed(name) and _blank(frame[name]).all()])
        if len(empty := _empty_rows(frame)):
            frame = frame.drop(index=frame.index[empty])
        if units := _units(frame):
            notes.append(f"Row {frame.index[0]} of {self.name} holds units, not a patient.")
            frame = frame.iloc[1:]
        if len(frame) > 1 and _is_summary(frame):
            notes.append(f"Row {frame.index[-1]} of {self.name} holds totals, and is left out.")
            frame = frame.iloc[:-1]
        declared = {name: Column(unit=unit) for name, unit in units.items() if is_unit(unit)}
        return replace(self, frame=frame, declared=declared, notes=tuple(notes))


Readers = dict[str, Callable[[], Table]]
"""The tables of one file or database, by name."""


def _blank(cells: pd.Series) -> np.ndarray:
    return (cells.isna() | (cells.str.strip(" \t\xa0") == "" if cells.dtype == "str" else False)).to_numpy()


def _empty_rows(frame: pd.DataFrame) -> np.ndarray:
    rows = np.arange(len(frame))
    for _, column in sorted(frame.items(), key=lambda each: each[1].dtype == "str"):  # text is slow to strip
        rows = rows[_blank(column if len(rows) == len(frame) else column.iloc[rows])]
        if not len(rows):
            break
    return rows


def _units(frame: pd.DataFrame) -> dict[str, str]:
    """The first row, if it has no number, and has nothing but units or dashes over the columns of numbers."""
    rows = [
        ["" if pd.isna(cell) else str(cell).strip(" ()[]") for cell in row] for row in frame.head(6).to_numpy(object)
    ]
    if len(rows) < 2 or any(map(looks_like_number, rows[0])):
        return {}
    columns = zip(frame, *rows, strict=True)
    units = {name: top for name, top, *below in columns if top and any(map(looks_like_number, below))}
    only_dashes = "" in rows[0] and set(rows[0]) <= {"", *NO_VALUE}
    return units if only_dashes or any(map(is_unit, units.values())) else {}


def _is_summary(frame: pd.DataFrame) -> bool:
    """Whether the last row starts with a word like “Total”. “Average” may also be one category among others."""
    name, cell = next(
        (name, str(cell).strip()) for name, cell in frame.iloc[-1].items() if pd.notna(cell) and cell != ""
    )
    if not _SUMMARY.fullmatch(cell):
        return False
    above = frame[name].iloc[:-1].astype("str").str.strip()
    has_gaps = _blank(frame.iloc[-1].astype("str")).any()
    return not (above == cell).any() and bool(above.is_unique or has_gaps or looks_like_number(str(above.iloc[0])))


def is_unnamed(name: str) -> bool:
    return name.startswith("Unnamed: ")


def column_names(table: str, header: Iterable[Any]) -> list[str]:
    names = [" ".join(str(as_text(cell)).split()) or f"Unnamed: {place}" for place, cell in enumerate(header)]
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise UserError(f"More than one column of {table} is called “{repeated[0]}”. Give each a name of its own.")
    return names


def header_row(table: str, rows: Sequence[Sequence[Any]]) -> int:
    """The place of the row that names the columns. A title above it fills only a few of them."""
    filled = [[text for cell in row if (text := str(as_text(cell)).strip())] for row in rows]
    if not any(filled):
        raise UserError(f"{table} is empty.")
    widest = max(map(len, filled))
    places = [place for place, cells in enumerate(filled) if len(cells) > widest / 2]
    while len(places) > 2 and _heads(*(filled[place] for place in places[:6])):
        places.pop(0)
    place = places[0]
    if sum(looks_like_number(cell) and not _YEAR.fullmatch(cell) for cell in filled[place]) > len(filled[place]) / 2:
        raise UserError(
            f"Row {place + 1} of {table} holds numbers, such as {next(filter(looks_like_number, filled[place]))}, "
            "where the names of the columns should be. Add a row of names above the data."
        )
    return place


def _heads(row: list[str], below: list[str], *data: list[str]) -> bool:
    """Whether a row is a heading over the true names, which are more, and are words where the data have numbers."""
    words_only = not any(map(looks_like_number, below))
    return len(below) > len(row) and words_only and all(any(map(looks_like_number, cells)) for cells in data)
