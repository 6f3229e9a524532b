"""A table of visits, wide or with a row for each measurement, and the values at entry that it gives."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from analytics import wording
from analytics.errors import UserError
from analytics.study.importing.cells import Cells
from analytics.study.importing.description import Visits
from analytics.study.importing.roster import Roster, check_span


class Schedule:
    """Which visit each row of the table belongs to. Visits before entry only give values at entry."""

    def __init__(self, roster: Roster, choices: Visits) -> None:
        self.roster, self.choices = roster, choices
        if not choices.time:
            raise UserError("Choose the column that holds the time of each visit.")
        self.table = roster.tables[roster.description.located(choices)]
        patient = roster.patient_of(self.table, choices.id)
        time = self._times(patient)
        usable = np.flatnonzero((patient >= 0) & ~np.isnan(time))
        if not len(usable):
            raise UserError(f"No row of {self.table.name} has both a patient and a time in “{choices.time}”.")
        by_patient = usable[np.argsort(patient[usable], kind="stable")]
        backwards = (np.diff(time[by_patient]) < 0) & (np.diff(patient[by_patient]) == 0)
        order = by_patient[np.lexsort((time[by_patient], patient[by_patient]))] if backwards.any() else by_patient
        starts = np.ones(len(order), dtype=bool)
        if choices.name:
            starts[1:] = (np.diff(patient[order]) != 0) | (np.diff(time[order]) != 0)
        self.rows, self.in_order = order, np.array_equal(order, np.arange(len(patient)))
        self.visit_of_row = np.full(len(self.table), -1)
        self.visit_of_row[order] = np.cumsum(starts) - 1
        self.patient, self.time = patient[order[starts]], time[order[starts]]
        repairs = {
            "were out of order, and were sorted by time": 0 if choices.name else int(backwards.sum()),
            "had no time, and were left out": int(np.sum((patient >= 0) & np.isnan(time))),
            "came before entry, and only give values at entry": int(np.sum(self.time < 0)),
        }
        self.repairs = {what: visits for what, visits in repairs.items() if visits}

    def _times(self, patient: np.ndarray) -> np.ndarray:
        roster, cells = self.roster, self.roster.cells(self.choices.time, self.table)
        time = roster.years(cells, self.choices.time_unit, patient)
        if roster.description.is_long and roster.entry is None and not (time <= 0).any():
            roster.notes.append(
                f"No visit has a “{cells.name}” of zero, so each patient's first visit is entry. "
                "The times of events are taken to count from it too."
            )
            time = time - roster.each(np.fmin, time, patient)[patient]
        check_span(cells, time)
        return time

    def at_visits(self, cells: Cells, values: Any) -> Any:
        """A column's values in the order of the visits. Two numbers for one measurement and time are averaged."""
        if cells.table is self.table and not self.choices.name:
            return values if self.in_order else values[self.rows]
        visit = self.visit_of_row[self.table.frame.index.get_indexer(cells.raw.index)]
        known = np.flatnonzero((visit >= 0) & ~pd.isna(values))
        if not isinstance(values, np.ndarray):
            return _taken(values, visit[known], known, len(self.time))
        readings = np.bincount(visit[known], minlength=len(self.time))
        if twice := int(np.sum(readings > 1)):
            self.roster.notes.append(
                f"“{cells.name}” is the mean of several readings at {wording.count(twice, 'visit')}."
            )
        return np.bincount(visit[known], values[known], len(self.time)) / np.where(readings, readings, np.nan)

    @cached_property
    def _near_entry(self) -> np.ndarray:
        return np.flatnonzero((self.time <= 0) & (self.time >= -self.choices.look_back))

    def at_entry(self, values: Any) -> Any:
        """Each patient's latest known value at entry or shortly before. Nothing later may stand in for it."""
        usable = self._near_entry[~pd.isna(values[self._near_entry])]
        return _taken(values, self.patient[usable], usable, len(self.roster))

    def fixed(self, values: Any) -> Any | None:
        """Each patient's one value, if a column of a long table never changes and is there from the first visit."""
        if self._changes(values[:1000]) or self._changes(values):
            return None
        known = np.flatnonzero(~pd.isna(values))
        firsts = known[np.diff(self.patient[known], prepend=-1) != 0]
        if (np.diff(self.patient, prepend=-1)[firsts] == 0).any():
            return None
        return _taken(values, self.patient[firsts], firsts, len(self.roster))

    def _changes(self, values: Any) -> bool:
        known = np.flatnonzero(~pd.isna(values))
        codes = (values if isinstance(values, np.ndarray) else values.codes)[known]
        return bool(((np.diff(self.patient[known]) == 0) & (codes[1:] != codes[:-1])).any())

    def repeats(self, values: Any, of_patients: Any) -> bool:
        """Whether every visit only repeats what the patients' table says."""
        known = ~pd.isna(values)
        later = bool((self.time[known] > 0).any())
        return later and np.array_equal(np.asarray(values[known]), np.asarray(of_patients[self.patient[known]]))

    def frame(self, measured: dict[str, Any]) -> pd.DataFrame:
        visits = pd.DataFrame({"patient": self.patient.astype(np.int64), "time": self.time, **measured}, copy=False)
        return visits if (self.time >= 0).all() else visits[self.time >= 0].reset_index(drop=True)


def _taken(values: Any, places: np.ndarray, rows: np.ndarray, size: int) -> Any:
    """At each place, the value of the last row that goes there; missing elsewhere."""
    source = np.full(size, -1)
    np.maximum.at(source, places, rows)
    return pd.api.extensions.take(values, source, allow_fill=True)
