"""What was understood of each column, for its owner to check before anything is saved."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analytics import wording
from analytics.errors import UserError
from analytics.study.importing.building import Imported, build
from analytics.study.importing.cells import Cells
from analytics.study.importing.clinical import MEASURES, measure_named
from analytics.study.importing.description import Column, Description
from analytics.study.importing.guessing import guess
from analytics.study.importing.kinds import kind_of
from analytics.study.importing.layout import data_columns
from analytics.study.importing.names import word_list, words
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
    "highbp": "High blood pressure",
    "highchol": "High cholesterol",
    "htn": "Hypertension",
    "prevap": "Past angina",
    "prevchd": "Past coronary disease",
    "prevhyp": "Past hypertension",
    "prevmi": "Past infarction",
    "prevstrk": "Past stroke",
    "sex": "Sex",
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
    part_of: str = ""
    """As chosen, or as found in the data."""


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
        recode = {} if declared.recode or words(name) in ("sex", "gender", "group", "arm") else _no_and_yes(cells)
        proposed[name] = Column(label="" if declared.label else _readable(name), recode=recode)
    return description.but(
        columns={name: each for name, each in proposed.items() if each != Column()} | description.columns
    )


def _no_and_yes(cells: Cells) -> dict[str, str]:
    found = set(cells.distinct[1]) - {""} if kind_of(cells) == "nominal" else set()
    return next(({no: "no", yes: "yes"} for no, yes in ("01", "NY", ("False", "True")) if found == {no, yes}), {})


def _readable(name: str) -> str:
    """“maxHR” as “Max HR”. A known measure of numbers already has its label."""
    measure = MEASURES.get(measure_named(name))
    if name.casefold() in _SPELLED_OUT or (measure and measure.scales) or not re.fullmatch(r"\w+", name):
        return _SPELLED_OUT.get(name.casefold(), "")
    label = wording.capitalised(" ".join(_spaced(term) for term in name.split("_") if term))
    return "" if label == name else label


def _spaced(term: str) -> str:
    """A term that falls into digits or stubs is a symbol, such as HbA1c or eGFR, and stays as it is written."""
    parts = word_list(term)
    if len(parts) > 1 and not all(part.isalpha() and len(part) >= (2 if part.isupper() else 3) for part in parts):
        return term
    return " ".join(part if part.isupper() and len(part) < 5 else part.lower() for part in parts)


def review(description: Description, tables: Tables) -> Review:
    columns = []
    try:
        columns = [review_column(cells) for cells, _ in data_columns(description, tables)]
        imported = build(description, tables)
    except UserError as error:
        return Review(columns, problem=str(error))
    columns = [replace(each, part_of=imported.description.column(each.cells.name).part_of) for each in columns]
    scales = {name: read.scale for name, read in (imported.variables | imported.measurements).items()}
    return Review(columns, imported, findings=(*map(Finding, imported.warnings), *findings(imported.study, scales)))


def review_column(cells: Cells) -> ColumnReview:
    found = ColumnReview(cells, part_of=cells.choices.part_of)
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
