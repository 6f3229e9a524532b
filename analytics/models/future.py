"""Which disorders and diagnoses can be foreseen from the entry examination."""

from typing import Annotated

import pandas as pd
from pydantic import BeforeValidator

from analytics import wording
from analytics.core import Answer, Context, Names
from analytics.errors import NotEnoughData, unknown
from analytics.models.disorders import LEEWAY
from analytics.models.settings import PUBLISHED, Cell, Horizon, Survey
from analytics.models.verdict import skill_text
from analytics.study import Study
from analytics.study.recipes import NO_YES, recipe_name

USUAL_TARGETS = 4
Horizons = Annotated[
    tuple[Horizon, ...], BeforeValidator(lambda value: (value,) if isinstance(value, int | float) else value)
]


class FutureDisorders(Survey):
    """A disorder is a no-or-yes measurement at the visit nearest the horizon; an event counts at any time before it."""

    kind = "future_disorders"
    details = True
    for_classes = (*PUBLISHED, "logistic")

    targets: Names = ()
    horizons: Horizons = ()
    """By default ten and twenty years, or what the study's follow-up and visits allow."""
    predictors: Names = ()
    only_new: bool = True
    """Leaves out those who had a disorder at entry. The published study kept them."""
    by_group: bool = False

    def cells(self, study: Study) -> list[Cell]:
        study.expand(self.predictors)  # A mistyped name stops the question, not just each cell.
        possible, cells = foreseeable(study), []
        for name in dict.fromkeys(self.targets or usual_targets(study)):
            if name not in possible:
                raise unknown("event or no-or-yes measurement", name, possible)
            recipe = "within" if name in study.events else "develops" if self.only_new else "at_visit"
            landmark = [start] if name in study.events and (start := study.events[name].start) else []
            for horizon in sorted(set(self.horizons or usual_horizons(study))):
                target = recipe_name(recipe, name, horizon, *landmark)
                columns = {"target": target, "target_label": possible[name], "horizon": horizon}
                cells.append(Cell(columns, target, self.predictors, horizon))
        return cells

    def answer(self, context: Context) -> Answer:
        from analytics.models.survey import survey

        # The years are the whole cohort's, so that every subgroup is asked the same.
        question = self.model_copy(update={"horizons": self.horizons or tuple(usual_horizons(context.cohort))})
        return survey(self, context, question.cells(context.study), _headline)

    def methods(self, study: Study) -> str:
        horizons = wording.listing(f"{years:g}" for years in self.horizons or usual_horizons(study))
        affected = "left out" if self.only_new else "kept for disorders, as published, and left out for events"
        return (
            f"Disorders were read at the visit nearest {horizons} years after entry, within a year, so they describe "
            "survivors who stayed. Events count at any time before the horizon, and an earlier death counts as none. "
            f"Those affected at entry were {affected}. Predictors are the values at entry by default. "
            f"{self._learner_methods(False)} {self._validation_methods()}"
        )


def foreseeable(study: Study) -> dict[str, str]:
    """The labels of every event and two-valued measurement."""
    flags = {name: each.label for name, each in study.measurements.items() if len(each.categories) == len(NO_YES)}
    return flags | {name: event.label for name, event in study.events.items()}


def usual_horizon(study: Study) -> float:
    """That of the main outcome, or else the longest of any event."""
    events = [main] if (main := study.events.get(study.default_outcome)) else study.events.values()
    return max((event.usual_horizon for event in events if event.at_risk.any()), default=10)


def usual_horizons(study: Study) -> list[float]:
    """The usual horizon and its double; but if hardly anyone has a visit then, the two years with the most visits."""
    horizon, times = usual_horizon(study), study.visits["time"]
    busiest = times[times > LEEWAY].round().value_counts().index[:2]
    if len(busiest) and ((times - horizon).abs() <= LEEWAY).sum() < len(study) / 20:
        return sorted(busiest.tolist())
    return [horizon, 2 * horizon]


def usual_targets(study: Study) -> list[str]:
    suggested = study.about.suggested
    flags = [name for name in foreseeable(study) if name not in study.events]
    targets = [
        *(suggested.disorders or flags[:USUAL_TARGETS]),
        *(suggested.diagnoses or list(study.events)[:USUAL_TARGETS]),
    ]
    if not targets:
        raise NotEnoughData("This study has no events and no repeated no-or-yes measurements, so nothing lies ahead.")
    return targets


def _headline(cells: pd.DataFrame, study: Study) -> str:
    found, tried = cells[cells["beats_guessing"]], wording.count(len(cells), "forecast")
    if found.empty:
        return f"Nothing beats guessing in {tried}, once the number of learners and outcomes is allowed for."
    best = found.loc[found["skill_low"].idxmax()]
    where = f" in {best['group']}" if cells["group"].nunique() > 1 else ""
    return (
        f"{len(found)} of {tried} {'beats' if len(found) == 1 else 'beat'} guessing. The surest is "
        f"{wording.in_sentence(best['target_label'])} at {wording.years(best['horizon'])}{where} "
        f"({skill_text(best, 'AUC')}; {wording.count(best['cases'], 'case')} among {study.count(best['patients'])})."
    )
