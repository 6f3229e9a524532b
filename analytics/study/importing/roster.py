"""Who the patients are, and how rows of other tables and their times attach to them."""

from functools import cached_property

import numpy as np
import pandas as pd

from analytics import wording
from analytics.errors import UserError
from analytics.study.importing.cells import Cells
from analytics.study.importing.dates import read_dates
from analytics.study.importing.description import DAYS_IN, Description
from analytics.study.importing.kinds import holds_dates
from analytics.study.importing.names import named_time_unit
from analytics.study.importing.numbers import Unreadable
from analytics.study.importing.table import Table
from analytics.study.importing.tables import Tables

LONGEST_FOLLOW_UP = 125
"""Years. A longer one means that the unit of time is wrong."""


class Roster:
    def __init__(self, description: Description, tables: Tables) -> None:
        self.description, self.tables = description, tables
        self.table = tables[description.patients]
        self.notes: list[str] = list(self.table.notes)
        """What was assumed."""
        self.warnings: list[str] = []
        """What was wrong with the data, and was worked around."""
        self.columns_read: set[str] = set()
        self.identifiers, self.own_rows = self._patients()

    def __len__(self) -> int:
        return len(self.identifiers)

    def cells(self, name: str, table: Table | None = None) -> Cells:
        self.columns_read.add(name)
        return Cells(self.table if table is None else table, name, self.description.column(name))

    def _patients(self) -> tuple[pd.Index, np.ndarray]:
        name = self.description.patients.id
        if not name:
            if self.description.visits:
                raise UserError("Visits need an identifier to say whose they are. Choose the patients' id column.")
            return pd.RangeIndex(len(self.table)), np.arange(len(self.table))
        cells, found = self.cells(name), self.table.identifiers(name)
        if self.description.is_long:
            rows, identifiers = found.factorize()
            return identifiers.rename(name), rows
        if not self.table.is_key(name):
            raise cells.fault(
                int(found.duplicated().argmax()),
                "is a duplicate identifier. Remove the duplicate, or say that this table has a row for each visit",
            )
        return found, np.arange(len(self.table))

    def patient_of(self, table: Table, column: str = "") -> np.ndarray:
        """For each row of a table, its patient's place, or −1 where there is no such patient."""
        if table is self.table:
            return self.own_rows
        if not self.description.patients.id:
            raise UserError(f"Choose the patients' id column, so that the rows of {table.name} can be matched to them.")
        cells = self.cells(column or self.description.patients.id, table)
        theirs, ours = table.identifiers(cells.name), self.identifiers
        if theirs.dtype != ours.dtype:
            theirs, ours = theirs.astype("str"), ours.astype("str")
        rows = ours.get_indexer(theirs)
        if (rows < 0).all():
            raise cells.fault(0, f"like all the others matches no patient; theirs are written like “{ours[0]}”")
        if strangers := int((rows < 0).sum()):
            first = table.frame.index[np.argmax(rows < 0)]
            self.warn(
                f"Left out for having no patient: {wording.count(strangers, 'row')} of {table.name}, from row {first}."
            )
        return rows

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)

    def each(self, reduce: np.ufunc, values: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The least (np.fmin) or greatest (np.fmax) known value of each patient's rows."""
        found = np.full(len(self) + 1, np.nan)
        reduce.at(found, rows, values)
        return found[:-1]

    def any(self, marked: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Whether each patient has a marked row."""
        return np.bincount(rows[marked & (rows >= 0)], minlength=len(self)) > 0

    @cached_property
    def entry(self) -> np.ndarray | None:
        """Each patient's date of entry, in days since 1970, if the study has dates."""
        patients, visits = self.description.patients, self.description.visits
        if patients.entry:
            return self.each(np.fmin, self.cells(patients.entry).days, self.own_rows)
        if visits and not visits.time_unit:
            table = self.tables[self.description.located(visits)]
            if holds_dates(dates := self.cells(visits.time, table)):
                self.notes.append("Entry is the date of each patient's first visit.")
                return self.each(np.fmin, dates.days, self.patient_of(table, visits.id))
        return None

    def years(self, cells: Cells, unit: str, rows: np.ndarray) -> np.ndarray:
        """Years since entry, from a column of dates or of elapsed time."""
        if holds_dates(cells) and not (unit and cells.holds_numbers):
            return self._since_entry(cells.days, rows, cells.name)
        elapsed, unit = cells.numbers, unit or named_time_unit(cells.name)
        if not unit:
            raise UserError(
                f"Say whether “{cells.name}” in {cells.table.name} counts days, weeks, months or years (time_unit)."
            )
        return elapsed / (DAYS_IN["years"] / DAYS_IN[unit])

    def years_to(self, date: str) -> np.ndarray | None:
        """Years from each patient's entry to one date, or None if the text is no date."""
        try:
            day = read_dates([date], self.description.dates)
        except Unreadable:
            return None
        return self._since_entry(day, np.arange(len(self)), date)

    def _since_entry(self, days: np.ndarray, rows: np.ndarray, name: str) -> np.ndarray:
        if self.entry is None:
            raise UserError(f"“{name}” is given as dates, so choose the column that holds the date of entry (entry).")
        return (days - np.append(self.entry, np.nan)[rows]) / DAYS_IN["years"]


def check_span(cells: Cells, years: np.ndarray) -> None:
    if (beyond := np.abs(years) > LONGEST_FOLLOW_UP).any():
        position = int(beyond.argmax())
        raise cells.fault(position, f"is {abs(years[position]):,.0f} years from entry. Check it, and the unit of time")
