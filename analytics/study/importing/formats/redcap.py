"""REDCap's CSV export, which packs records, events and repeating instruments into one table."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from analytics.study.importing.description import Column
from analytics.study.importing.table import Readers, Table

INSTRUMENT, EVENT = "redcap_repeat_instrument", "redcap_event_name"
_CHECKBOX = re.compile(r".+___\w+")


def split_export(table: Table) -> Readers:
    """The records, and a table for each repeating instrument. Any other CSV file stays one table."""
    names = list(table.frame)
    flagged = any(name.endswith("_complete") for name in names) and any(map(_CHECKBOX.fullmatch, names))
    if not flagged and not any(name.startswith("redcap_") for name in names):
        return {"": lambda: table}
    frame = table.frame.replace("", None)
    record, forms = names[0], dict(_forms(names[1:]))
    filled = {form: _filled(frame, form, fields) for form, fields in forms.items()}
    for form, fields in forms.items():
        for box in filter(_CHECKBOX.fullmatch, fields):
            frame[box] = frame[box].where(filled[form])
    instrument = frame[INSTRUMENT] if INSTRUMENT in frame else pd.Series(None, frame.index)
    declared = {
        name: Column(kind="nominal", recode={"0": "no", "1": "yes"}) for name in filter(_CHECKBOX.fullmatch, names)
    }
    table = replace(table, declared=declared | {record: Column(kind="ignored")})
    fields = [name for each in forms.values() for name in each]

    def part(name: str, rows: pd.Series) -> Table:
        cells = frame.loc[rows, fields].dropna(axis=1, how="all")
        cells = cells.dropna(how="all") if name != "records" or EVENT in frame else cells
        found = pd.concat([frame.loc[cells.index, record], cells], axis=1)
        if name == "records":
            # A record that has only repeating forms has no row of its own.
            found = pd.concat([found, frame.loc[~frame[record].isin(found[record]), [record]].drop_duplicates()])
        return replace(table, name=f"{name} of {table.name}", frame=found, identifier=record)

    repeating = {str(name): partial(part, str(name), instrument == name) for name in instrument.dropna().unique()}
    return {"records": partial(part, "records", instrument.isna()), **repeating}


def _forms(names: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each form's fields, which end at its `_complete` column."""
    fields: list[str] = []
    for name in names:
        if name.endswith("_complete"):
            yield name, fields
            fields = []
        elif not name.startswith("redcap_"):
            fields.append(name)
    yield "", fields


def _filled(frame: pd.DataFrame, status: str, fields: list[str]) -> pd.Series:
    """A checkbox exports 0 even if nobody opened its form, so only a tick, an answer or a status shows that one did."""
    boxes = list(filter(_CHECKBOX.fullmatch, fields))
    marks = frame[[*boxes, *filter(None, [status])]].apply(pd.to_numeric, errors="coerce")
    return frame[fields].drop(columns=boxes).notna().any(axis=1) | (marks > 0).any(axis=1)
