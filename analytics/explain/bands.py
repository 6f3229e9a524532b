"""Where the subgroup's measurements usually lie, year by year."""

import numpy as np
import pandas as pd

from analytics.core import Answer, Context, Names, Question
from analytics.errors import NotEnoughData, UserError
from analytics.study import Study, Variable

PERCENTILES = {"p10": 0.1, "p25": 0.25, "median": 0.5, "p75": 0.75, "p90": 0.9}
FEWEST_PATIENTS = 10
MOST_MEASUREMENTS = 12
STEPS = (1 / 64, 1 / 16, 1 / 4, 1, 5, 25)


class VisitBands(Question):
    kind = "visit_bands"
    quick = True

    measurements: Names = ()

    def answer(self, context: Context) -> Answer:
        study, visits = context.study, context.study.examinations
        names = [each.name for each in numeric_measurements(study, self.measurements)]
        if not names:
            raise NotEnoughData("This study has no repeated measurements that are numbers.")
        step = next((step for step in STEPS if visits["time"].abs().max() <= 40 * step), STEPS[-1])
        years = (np.round(visits["time"] / step) * step).rename("years")
        by_year = visits[names].groupby([years, visits["patient"]]).mean().groupby("years")
        columns = {"patients": by_year.count(), **{name: by_year.quantile(q) for name, q in PERCENTILES.items()}}
        table = pd.DataFrame({name: each.rename_axis(columns="variable").unstack() for name, each in columns.items()})
        bands = table[table["patients"] >= FEWEST_PATIENTS].reset_index()
        return Answer({"bands": bands}, f"Percentiles by time since entry, among {study.count(len(study))}.")

    def methods(self, study: Study) -> str:
        return (
            "Times of examinations were rounded to the nearest year, or to a step that suits a short or very long "
            "study. Each patient counted once there, by their mean. The bands are the 10th, 25th, 50th, 75th and 90th "
            f"percentiles. Times with fewer than {FEWEST_PATIENTS} {study.about.people} were left out."
        )


def numeric_measurements(study: Study, named: Names = ()) -> list[Variable]:
    """Those named; or else the first six that the study suggests or holds."""
    names = study.expand(named, repeated=True) or study.about.suggested.trends or study.measurements
    chosen = [study.measurements[name] for name in names if study.measurements[name].is_numeric]
    if named and not 0 < len(chosen) <= MOST_MEASUREMENTS:
        raise UserError(f"Choose between 1 and {MOST_MEASUREMENTS} repeated measurements that are numbers.")
    return chosen if named else chosen[:6]
