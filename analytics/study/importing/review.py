"""What was understood of each column, for its owner to check before anything is saved."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analytics.errors import UserError
from analytics.study.importing.building import Imported, build
from analytics.study.importing.cells import Cells
from analytics.study.importing.description import Column, Description
from analytics.study.importing.guessing import guess
from analytics.study.importing.kinds import kind_of
from analytics.study.importing.layout import data_columns
from analytics.study.importing.names import words
from analytics.study.importing.quality import Finding, findings
from analytics.study.importing.tables import Tables
from analytics.study.importing.variables import read_variable
from analytics.study.variable import Variable

BARS = 20
_SPELLED_OUT = {
    "bpmeds": "Drugs for blood pressure",
    "chf": "Heart failure",
    "cursmoke": "Current smoker",
    "cva": "Past stroke",
    "dlp": "Dyslipidaemia",
    "dm": "Diabetes",
    "educ": "Education",
    "fh": "Family history",
    "htn": "Hypertension",
    "prevap": "Past angina",
    "prevchd": "Past coronary disease",
    "prevhyp": "Past hypertension",
    "prevmi": "Past infarction",
    "prevstrk": "Past stroke",
}


@dataclass(frozen=True)
class ColumnReview:
    cells: Cells
    kind: str = "numeric"
    variable: Variable | None = None
    measure: str = ""
    known: int = 0
    bars: tuple[int, ...] = ()
    """Rows in each category, or in each of some equal intervals."""
    span: tuple[float, float] | None = None
    """The least and the greatest number, or day since 1970."""
    problem: str = ""


@dataclass(frozen=True)
class Review:
    columns: list[ColumnReview]
    imported: Imported | None = None
    problem: str = ""
    """What stands in the way of saving."""
    findings: tuple[Finding, ...] = ()


def propose(tables: Tables, given: Description) -> Description:
    """A guess that goes further than one nobody would see: 0 and 1 become no and yes, and abbreviations words."""
    description = guess(tables, given, reviewed=True)
    proposed = {}
    for cells, _ in data_columns(description, tables):
        name, declared = cells.name, cells.table.declared.get(cells.name, Column())
        codes = words(name) not in ("sex", "gender", "group", "arm") and not declared.recode and _is_0_or_1(cells)
        label = "" if declared.label else _readable(name)
        proposed[name] = Column(label=label, recode={"0": "no", "1": "yes"} if codes else {})
    return description.but(
        columns={name: each for name, each in proposed.items() if each != Column()} | description.columns
    )


def _is_0_or_1(cells: Cells) -> bool:
    return cells.holds_numbers and kind_of(cells) == "nominal" and set(cells.distinct[1]) == {"0", "1", ""}


def _readable(name: str) -> str:
    if name.casefold() in ("sex", "diabetes"):
        return name.capitalize()
    return _SPELLED_OUT.get(name.casefold(), "")


def review(description: Description, tables: Tables) -> Review:
    columns = []
    try:
        columns = [review_column(cells) for cells, _ in data_columns(description, tables)]
        imported = build(description, tables)
    except UserError as error:
        return Review(columns, problem=str(error))
    scales = {name: read.scale for name, read in (imported.variables | imported.measurements).items()}
    return Review(columns, imported, findings=(*map(Finding, imported.warnings), *findings(imported.study, scales)))


def review_column(cells: Cells) -> ColumnReview:
    found = ColumnReview(cells)
    try:
        found = replace(found, kind=kind_of(cells))
        if found.kind == "ignored":
            return replace(found, known=int(cells.raw.replace("", None).count()))
        read = None if found.kind == "date" else read_variable(cells, found.kind)
        values = read.values if read else cells.days
    except UserError as error:
        return replace(found, problem=str(error))
    if read:
        found = replace(found, variable=read.variable, measure=read.measure)
    if isinstance(values, pd.Categorical):
        counts = np.bincount(values.codes[values.codes >= 0], minlength=len(values.categories))
        return replace(found, known=int(counts.sum()), bars=tuple(counts[:BARS].tolist()))
    known = values[~np.isnan(values)]
    if not len(known):
        return found
    low, high = float(known.min()), float(known.max())
    places = ((known / 2 - low / 2) / ((high / 2 - low / 2) or 1) * BARS).astype(int).clip(max=BARS - 1)
    return replace(found, known=len(known), span=(low, high), bars=tuple(np.bincount(places, minlength=BARS).tolist()))
