"""Columns as variables: values, and an entry for the catalogue."""

from typing import Any, NamedTuple

import numpy as np

from analytics import wording
from analytics.errors import unknown
from analytics.study.importing.categories import yes_among
from analytics.study.importing.cells import Cells
from analytics.study.importing.clinical import MEASURES, Scale, measure_named
from analytics.study.importing.description import Column
from analytics.study.importing.names import label_and_unit
from analytics.study.importing.numbers import shared_unit
from analytics.study.variable import AFTERWARDS, AT_ENTRY, Variable

NOTHING = "nothing"


class Read(NamedTuple):
    variable: Variable
    values: Any
    """Floats, or a Categorical."""
    measure: str = ""
    """The key of the clinical measure that it is."""
    scale: Scale | None = None

    def changed(self, **fields: Any) -> "Read":
        return self._replace(variable=self.variable.model_copy(update=fields))


def read_variable(cells: Cells, kind: str) -> Read:
    if kind != "numeric":
        return described(cells.name, cells.categorical(ordered=kind == "ordinal"), cells.choices)
    written = "" if cells.holds_numbers else shared_unit(cells.distinct[1])
    return described(cells.name, cells.numbers, cells.choices, written)


def described(name: str, values: Any, choices: Column, unit: str = "", **details: Any) -> Read:
    """The user's choices come first, then what the column's name says, then what is usual for its measure."""
    if choices.measures not in ("", NOTHING, *MEASURES):
        raise unknown("clinical measure", choices.measures, [*MEASURES, NOTHING])
    key = choices.measures or measure_named(name)
    measure, scale = MEASURES.get(key), None
    if isinstance(values, np.ndarray):
        label, named_unit = label_and_unit(name)
        unit = choices.unit or unit or named_unit
        scale = measure.scale(values, unit) if measure else None
        if measure and scale:
            label, unit = measure.label, scale.unit
        measure = measure if scale else None
        cuts = tuple(sorted(set(choices.cuts))) or (scale.cuts if scale else ())
        details |= {"kind": "numeric", "unit": unit, "cuts": cuts}
    else:
        label, categories = name, tuple(values.categories.tolist())
        measure = measure if measure and not measure.scales and yes_among(categories) else None
        details |= {"kind": "ordinal" if values.ordered else "nominal", "categories": categories}
    if choices.part_of not in ("", NOTHING):
        details["derived_from"] = (*details.get("derived_from", ()), choices.part_of)
    variable = Variable(
        name=name,
        label=choices.label or label,
        block="" if choices.block == NOTHING else choices.block or (measure.block if measure else ""),
        related=measure.related if measure else "",
        known_at=AFTERWARDS if choices.afterwards else AT_ENTRY,
        **details,
    )
    return Read(variable, values, key if measure else "", scale)


def spelling_note(cells: Cells) -> list[str]:
    pairs = [f"“{text}” as “{kept}”" for text, kept in list(cells.merged.items())[:5]]
    return [f"In “{cells.name}”, different spellings are read as one: {wording.listing(pairs)}."] if pairs else []
