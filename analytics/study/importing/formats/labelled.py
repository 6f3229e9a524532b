"""SPSS, Stata and SAS files, with their labels and missing codes."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from analytics.study.importing.description import Column, as_text
from analytics.study.importing.limits import check_shape
from analytics.study.importing.table import Table, column_names

LABELLED = {
    ".sav": "read_sav",
    ".zsav": "read_sav",
    ".dta": "read_dta",
    ".sas7bdat": "read_sas7bdat",
    ".xpt": "read_xport",
}
_NO_ANSWER = re.compile(
    r"missing|refused|unknown|do(n.t| not) know|no answer|not (stated|asked|answered|measured|applicable|known|done)",
    re.IGNORECASE,
)


def read_labelled(path: Path) -> Table:
    """Stata's and SAS's special missing values arrive as missing. SPSS's arrive as codes, so they can be shown."""
    import pyreadstat

    function = LABELLED[path.suffix.lower()]
    read = getattr(pyreadstat, function)
    size = read(path, metadataonly=True)[1]
    check_shape(path.name, size.number_rows or 0, size.number_columns)
    frame, about = read(
        path, dates_as_pandas_datetime=True, **({"user_missing": True} if function == "read_sav" else {})
    )
    names = zip(column_names(path.name, frame.columns), frame.columns, strict=True)
    return Table.of(path.name, frame, declared={name: _declared(frame[raw], about) for name, raw in names})


def _declared(column: pd.Series, about: Any) -> Column:
    label = about.column_names_to_labels.get(column.name) or ""
    labels = about.variable_value_labels.get(column.name, {})
    ranges = about.missing_ranges.get(column.name, [])
    if not labels and not ranges:
        return Column(label=label)
    seen = set(column.dropna().unique().tolist()) - {""}
    missing = {code for code in seen | set(labels) if any(each["lo"] <= code <= each["hi"] for each in ranges)}
    missing |= {code for code, meaning in labels.items() if _NO_ANSWER.fullmatch(meaning.strip())}
    # A label for a special missing value of Stata's has a letter for its code.
    labels = {code: text for code, text in labels.items() if isinstance(code, str) == (column.dtype.kind not in "iuf")}
    meanings = {code: labels[code] for code in sorted(set(labels) - missing)}
    declared = Column(label=label, missing=tuple(sorted(map(as_text, missing))))
    if not meanings:
        return declared
    if not seen - missing <= set(meanings):
        return _partly_labelled(declared, column, meanings)
    ordered = about.variable_measure.get(column.name) == "ordinal"
    return declared.but(kind="ordinal" if ordered else "nominal", recode=_distinct(meanings))


def _partly_labelled(declared: Column, column: pd.Series, meanings: dict[Any, str]) -> Column:
    """A scale labelled only at its ends stays a scale of numbers."""
    if column.dtype.kind not in "iuf":
        return declared.but(recode=_distinct(meanings))
    ends = ", ".join(f"{as_text(code)} = {text}" for code, text in meanings.items() if len(meanings) <= 3)
    return declared.but(kind="numeric", label=f"{declared.label or column.name} ({ends})" if ends else declared.label)


def _distinct(meanings: dict[Any, str]) -> dict[str, str]:
    """Two codes that share a label stay two categories."""
    times = Counter(meanings.values())
    return {as_text(code): text if times[text] == 1 else f"{text} ({as_text(code)})" for code, text in meanings.items()}
