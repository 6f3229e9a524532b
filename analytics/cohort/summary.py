"""The data dictionary, with counts for the subgroup."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Answer, Context, Note, Question
from analytics.study import Study, Variable


class Summary(Question):
    kind = "summary"
    quick = True

    def answer(self, context: Context) -> Answer:
        study = context.study
        tables = {"variables": _dictionary(study.patients, study.variables)}
        if study.measurements:
            tables["measurements"] = _dictionary(study.visits, study.measurements)
        if study.events:
            tables["events"] = _events(study)
        parts = [study.count(len(study)), wording.count(len(study.variables), "variable")]
        parts += [wording.count(len(study.visits), "visit")] if study.measurements else []
        notes = [Note(text=text) for text in (*study.about.assumptions, study.about.credit) if text]
        if unconfirmed := sum(variable.unconfirmed for variable in study.variables.values()):
            doubt = f"The meaning of {wording.count(unconfirmed, 'variable')}, marked †, was reconstructed from the "
            notes.append(Note(text=doubt + "data. No codebook confirms it.", level="caution"))
        return Answer(tables, f"This subgroup has {wording.listing(parts)}.", tuple(notes))

    def methods(self, study: Study) -> str:
        return "Each variable is summarised over its known values. Repeated measurements are counted by visit."


def _dictionary(table: pd.DataFrame, catalogue: Mapping[str, Variable]) -> pd.DataFrame:
    """A categorical variable has a mean only if its categories are numbers, or true and false."""
    rows = []
    for name, variable in catalogue.items():
        known, numbers = int(table[name].count()), _numbers(table[name], variable)
        rows.append(
            {
                "variable": name,
                **variable.model_dump(include={"label", "kind", "unit", "block"}),
                "known": known,
                "missing": len(table) - known,
                "mean": numbers.mean(),
                "sd": numbers.std(),
                "min": numbers.min(),
                "max": numbers.max(),
                "categories": "; ".join(variable.categories),
                **variable.model_dump(include={"description", "unconfirmed"}),
            }
        )
    return pd.DataFrame(rows)


def _numbers(column: pd.Series, variable: Variable) -> pd.Series:
    if variable.is_numeric or pd.to_numeric(pd.Series(variable.categories), errors="coerce").notna().all():
        return column.astype(float)
    if {category.lower() for category in variable.categories} <= {"false", "true"}:
        return column.map(lambda category: category.lower() == "true", na_action="ignore").astype(float)
    return pd.Series(dtype=float)


def _events(study: Study) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "event": name,
            "label": event.label,
            "at_risk": int(event.at_risk.sum()),
            "new_cases": int(event.incident.sum()),
            "prevalent": int(event.prevalent.sum()),
            "not_followed": int(np.sum(~event.at_risk & ~event.prevalent)),
            "description": event.description,
        }
        for name, event in study.events.items()
    )
