"""Cuts each patient's series into windows and aggregates them. A window uses nothing from after its end."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from analytics.study import Study
from analytics.trends.measurements import AGGREGATES, Aggregate

Unit = Literal["examinations", "years"]
Missing = Literal["shift", "interpolate"]

FEWEST_VALUES = 3
SLACK = 1e-9
"""Years by which two times may differ and still be equal, since twelfths of a year are not exact in binary."""


@dataclass(frozen=True)
class Series:
    """One measurement at every examination, sorted by patient and time. A value that wasn't measured is NaN."""

    patient: np.ndarray
    time: np.ndarray
    value: np.ndarray

    @classmethod
    def of(cls, study: Study, name: str) -> Self:
        examinations = study.examinations
        column = examinations[name]
        levels = column if study.measurement(name).is_numeric else column.cat.codes.where(column.notna())
        return cls(examinations["patient"].to_numpy(np.int64), examinations["time"].to_numpy(), levels.to_numpy(float))

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.patient[rows], self.time[rows], self.value[rows])

    def measured(self) -> Self:
        return self.take(~np.isnan(self.value))


@dataclass(frozen=True)
class Windows:
    patient: np.ndarray
    end: np.ndarray
    """Years from entry to the window's last examination."""
    aggregates: np.ndarray
    """A row for each of AGGREGATES. The sd is the sample's; a flat series has no correlation."""

    def __getitem__(self, aggregate: Aggregate) -> np.ndarray:
        return self.aggregates[AGGREGATES.index(aggregate)]

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.patient[rows], self.end[rows], self.aggregates[:, rows])


def sliding(series: Series, length: float, unit: Unit = "examinations", missing: Missing = "shift") -> Windows:
    """The window that ends at each examination, wherever it is full and holds at least three measured values.

    `shift` passes over examinations without a value. `interpolate` keeps them: it draws a line between the values
    on either side, or carries the last one forward where the next lies beyond the window's end.
    """
    if missing == "shift":
        series = series.measured()
        first, last = _bounds(series, length, unit)
        enough = last - first >= FEWEST_VALUES - 1
        return _aggregated(series, first[enough], last[enough])
    series = _from_first_value(series)
    known = ~np.isnan(series.value)
    first, last = _bounds(series, length, unit)
    count = np.cumsum(known)
    enough = count[last] - count[first] + known[first] >= FEWEST_VALUES
    first, last = first[enough], last[enough]
    return _aggregated(_interpolated(series), first, last, held=np.flatnonzero(known)[count[last] - 1])


def whole(series: Series) -> Windows:
    """One window of all the values of each patient who has at least three."""
    series = series.measured()
    first, last = np.flatnonzero(opens(series.patient)), np.flatnonzero(closes(series.patient))
    enough = last - first >= FEWEST_VALUES - 1
    return _aggregated(series, first[enough], last[enough])


def opens(patient: np.ndarray) -> np.ndarray:
    """True at each patient's first row."""
    return np.diff(patient, prepend=-1) != 0


def closes(patient: np.ndarray) -> np.ndarray:
    """True at each patient's last row."""
    return np.diff(patient, append=-1) != 0


def _bounds(series: Series, length: float, unit: Unit) -> tuple[np.ndarray, np.ndarray]:
    """The first and last row of every full window."""
    if unit == "years":
        from analytics.trends.kernels import span_starts

        starts = span_starts(series.patient, series.time, float(length), SLACK)
        last = np.flatnonzero(starts >= 0)
        return starts[last], last
    reach = int(length) - 1
    first = np.flatnonzero(series.patient[reach:] == series.patient[:-reach])
    return first, first + reach


def _aggregated(series: Series, first: np.ndarray, last: np.ndarray, held: np.ndarray | None = None) -> Windows:
    from analytics.trends.kernels import aggregate

    aggregates = aggregate(series.time, series.value, first, last, last if held is None else held)
    return Windows(series.patient[last], series.time[last], aggregates)


def _from_first_value(series: Series) -> Series:
    """Without the examinations before a patient's first value, which have nothing to interpolate from."""
    latest_measured_patient = np.maximum.accumulate(np.where(np.isnan(series.value), -1, series.patient))
    return series.take(latest_measured_patient == series.patient)


def _interpolated(series: Series) -> Series:
    """Gaps after a patient's last value come out meaningless. No window reads them: it holds that value instead."""
    known, gaps = np.flatnonzero(~np.isnan(series.value)), np.flatnonzero(np.isnan(series.value))
    following = np.searchsorted(known, gaps)
    before, after = known[following - 1], known[np.minimum(following, len(known) - 1)]
    time, value = series.time, series.value.copy()
    width = time[after] - time[before]
    share = np.divide(time[gaps] - time[before], width, out=np.zeros(len(gaps)), where=width > 0)
    value[gaps] = value[before] + share * (value[after] - value[before])
    return Series(series.patient, time, value)
