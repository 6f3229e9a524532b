"""A look over one table for the columns that identify, date and describe its rows."""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from analytics.errors import UserError
from analytics.study.importing.categories import yes_among
from analytics.study.importing.cells import Cells, side_by_side
from analytics.study.importing.description import Description, Source
from analytics.study.importing.kinds import ROWS_SAMPLED, holds_dates, kind_of
from analytics.study.importing.names import may_name_identifier, named_time_unit, names_identifier, words
from analytics.study.importing.pairing import names_follow_up, names_time, stem
from analytics.study.importing.table import Table

DEAD = re.compile(r"dead|died|death|deceased", re.IGNORECASE)
ONLY_DAYS_ABOVE = 2200
"""Even in weeks, this would be over forty years."""
_OF_VISIT = re.compile(r"(visit|exam|examination|study|measurement|sample|lab|since(entry|baseline))?")


def identifier_of(table: Table) -> str:
    """The first column that is named like one. The number of a row or a visit comes last."""
    named = filter(may_name_identifier, table.columns)
    ranked = sorted(named, key=lambda name: (not names_identifier(name), words(name).startswith(("row", "visit"))))
    return table.identifier or next((name for name in ranked if kind_of(Cells(table, name)) == "ignored"), "")


def tells_rows_apart(table: Table, name: str) -> bool:
    """Whether every row has a value of its own in this column."""
    try:
        return bool(name) and table.is_key(name)
    except UserError:
        return False


class Survey:
    def __init__(self, source: Source, table: Table, given: Description, identifier: str) -> None:
        self.source, self.table, self.identifier = source, table, identifier
        self.cells = {name: Cells(table, name, given.column(name)) for name in table.columns if name != identifier}

    @cached_property
    def kinds(self) -> dict[str, str]:
        """Of the columns that hold data."""
        kinds = zip(self.cells, side_by_side(kind_of, list(self.cells.values())), strict=True)
        return {name: kind for name, kind in kinds if kind != "ignored"}

    def is_date(self, name: str) -> bool:
        return holds_dates(self.cells[name])

    def is_time(self, name: str) -> bool:
        cells = self.cells[name]
        return self.is_date(name) or (names_time(name) and (cells.holds_numbers or self.kinds[name] == "numeric"))

    def has_gaps(self, name: str) -> bool:
        return self.cells[name].raw.hasnans or any(not text for text in self.cells[name].distinct[1][:-1])

    def unit(self, name: str) -> str:
        """Empty for dates, and for numbers that could be in any unit, so that the user is asked."""
        if self.is_date(name):
            return ""
        try:
            large = np.fmax.reduce(np.abs(self.cells[name].numbers)) > ONLY_DAYS_ABOVE
        except UserError:  # reported when the column is read, where it can be corrected
            large = False
        return named_time_unit(name) or ("days" if large else "")

    @cached_property
    def sample(self) -> pd.DataFrame:
        """Every row of the first patients."""
        identifiers = self.table.columns[self.identifier]
        return self.table.frame[identifiers.isin(identifiers.iloc[:ROWS_SAMPLED].unique())]

    @cached_property
    def time_of_row(self) -> str:
        """The column that says when a row was measured: it differs between a patient's rows."""
        frame = self.sample
        repeats = max(0.9 * frame[self.identifier].duplicated().sum(), 1)
        times = (name for name in self.kinds if self.is_time(name))
        plain = [name for name in times if self.is_date(name) or _OF_VISIT.fullmatch(stem(name))]
        plain.sort(key=lambda name: not _OF_VISIT.fullmatch(stem(name)))
        return next((name for name in plain if frame.duplicated([self.identifier, name]).sum() < repeats), "")

    @property
    def looks_long(self) -> bool:
        """Whether repeated identifiers are visits, and not a few duplicates among the patients."""
        repeated = self.sample[self.identifier].duplicated().mean()
        if not repeated or not (time := self.time_of_row):
            return False
        return stem(time) in ("visit", "exam") or repeated > (0.3 if names_follow_up(time) else 0.1)

    @property
    def rest(self) -> list[str]:
        return [name for name in self.kinds if name != self.time_of_row]

    @property
    def event_column(self) -> str:
        """In a table of dated rows, the one column that names what happened."""
        if not self.time_of_row or len(self.rest) != 1:
            return ""
        name = self.rest[0]
        return name if self.kinds[name] == "nominal" and not self.cells[name].holds_numbers else ""

    def unchanging(self) -> list[str]:
        values = (
            self.sample[[self.identifier, *self.kinds]]
            .replace("", None)
            .groupby(self.identifier, sort=False)
            .nunique()
            .max()
        )
        return [name for name in self.kinds if values[name] <= 1]

    def happened(self, name: str) -> str:
        """The value of a column that plainly means an event, if there is one."""
        if self.kinds[name] != "nominal":
            return ""
        categories = self.cells[name].categorical().categories.tolist()
        return next(filter(DEAD.fullmatch, categories), "") or yes_among(categories)
