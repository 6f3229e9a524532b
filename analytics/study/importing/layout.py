"""Which columns hold data, once a description has taken those that identify, time and end follow-up."""

from collections.abc import Iterator
from dataclasses import replace

from analytics.errors import UserError
from analytics.study.importing.cells import Cells
from analytics.study.importing.description import Description, Visits
from analytics.study.importing.table import Table
from analytics.study.importing.tables import Tables


def data_columns(description: Description, tables: Tables) -> Iterator[tuple[Cells, bool]]:
    """Each column of data, and whether it comes from the rows of visits."""
    patients, visits = tables[description.patients], description.visits
    if not description.is_long:
        yield from ((cells, False) for cells in _free(description, tables, patients))
    if visits:
        table = tables[description.located(visits)]
        in_rows = bool(visits.name or visits.value)
        if description.is_long or not in_rows:
            own = {visits.id, visits.time, visits.name, visits.value}
            yield from ((cells, True) for cells in _free(description, tables, table) if cells.name not in own)
        if in_rows:
            yield from ((cells, True) for cells in _named_in_rows(description, table, visits))


def _free(description: Description, tables: Tables, table: Table) -> Iterator[Cells]:
    """A copy of an event's column among the visits is taken too, or it would become a predictor."""
    events, patients = description.events.values(), tables[description.patients]
    here = [each for each in events if tables[description.located(each)] in (table, patients)]
    taken = {description.patients.id, description.patients.entry, *(each.until for each in events)}
    taken |= {name for each in here for name in (each.time, each.status)}
    return (Cells(table, name, description.column(name)) for name in table.columns if name not in taken)


def _named_in_rows(description: Description, table: Table, visits: Visits) -> Iterator[Cells]:
    """The rows of each measurement, as a column of its own."""
    if not (visits.name and visits.value):
        raise UserError("Measurements in rows need both columns: the one with their name and the one with their value.")
    names, values = Cells(table, visits.name).categorical(), Cells(table, visits.value).raw
    for code, name in enumerate(names.categories):
        rows = replace(table, frame=values[names.codes == code].to_frame(name), declared={})
        yield Cells(rows, name, description.column(name))
