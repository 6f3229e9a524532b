"""The window-length table: does an aggregate of recent examinations foretell the event?"""

from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import BeforeValidator, Field

from analytics import wording
from analytics.cohort.choosing import chosen_event
from analytics.core import Answer, Context, Names, Question
from analytics.stats.clustered import FEWEST_EXPECTED
from analytics.stats.multiplicity import evidence, holm
from analytics.study import Study, Variable
from analytics.trends import window_wording
from analytics.trends.cautions import trend_cautions
from analytics.trends.global_approach import pearson_p, visit_count_evidence, whole_series
from analytics.trends.labelling import Labelled, WindowDesign
from analytics.trends.measurements import AGGREGATE_LABELS, aggregate_unit, chosen_measurements
from analytics.trends.rates import FEWEST_CASES, RATE_COLUMNS, rates_and_tests
from analytics.trends.window_bin import WHOLE_SERIES, WindowBin
from analytics.trends.windows import FEWEST_VALUES, Series

PUBLISHED_LENGTHS = (5, 8, 10)
Lengths = Annotated[
    tuple[int | float, ...], BeforeValidator(lambda value: (value,) if isinstance(value, int | float | str) else value)
]
_LEADING = ["variable", "window", "patients", "windows", "cases", "z", "p", "p_adjusted", "z_age", "p_age"]


class Trends(Question, WindowDesign):
    kind = "trends"
    quick = True

    variables: Names = ()
    windows: Lengths = Field((), max_length=20)
    """Lengths, in examinations or years. By default 5, 8 and 10, as far as the study's series reach."""
    bins: int = Field(5, ge=2, le=20)

    def answer(self, context: Context) -> Answer:
        study = context.study
        measurements, event = chosen_measurements(study, self.variables), chosen_event(study, self.event)
        lengths = self.lengths(context.cohort)
        cells, whole_cells = [], []
        for done, measurement in enumerate(measurements):
            context.progress(done / len(measurements), measurement.label)
            series = Series.of(study, measurement.name)
            cells += [self._cell(study, measurement, n, self.labelled(study, series, n)) for n in lengths]
            whole_cells += [self._cell(study, measurement, WHOLE_SERIES, whole_series(series, event, self.aggregate))]
        tests, visit_count = self._tests(study, cells), visit_count_evidence(study, event)
        tables = {
            "tests": tests,
            "rates": _rates(cells),
            "global": _global_tests(whole_cells),
            "global_rates": _rates(whole_cells).drop(columns="window"),
            "visit_count": visit_count,
        }
        return Answer(
            tables,
            headline=window_wording.headline(self, study, event, tests),
            notes=(*trend_cautions(context), *window_wording.notes(self, study, event, tests)),
            facts={
                "event_label": event.label,
                "aggregate_label": AGGREGATE_LABELS[self.aggregate],
                "horizon_text": self.horizon_text(),
                "unit": self.unit,
                "by_age": bool(study.about.age),
                "global_warning": window_wording.global_warning(study, event, visit_count.iloc[0]),
            },
        )

    def lengths(self, study: Study) -> tuple[float, ...]:
        if self.windows:
            return tuple(dict.fromkeys(self.windows))
        by_patient = study.examinations.groupby("patient")["time"]
        reach = (by_patient.size() if self.unit == "examinations" else by_patient.max() - by_patient.min()).max()
        return tuple(length for length in PUBLISHED_LENGTHS if length <= reach) or (FEWEST_VALUES,)

    def methods(self, study: Study) -> str:
        labels = [wording.in_sentence(each.label) for each in chosen_measurements(study, self.variables)]
        lengths = wording.listing([f"{length:g}" for length in self.lengths(study)])
        aged = " It was repeated with age at the window's end as a covariate, and the conclusions rest on that."
        return (
            f"The {AGGREGATE_LABELS[self.aggregate]} of {wording.listing(labels)} was computed over windows of "
            f"{lengths} {self.unit}. {self.design_methods(study)} The trend in the case rate over {self.bins} "
            "equal-count bins was tested by a two-sided logistic score test, given at least "
            f"{FEWEST_CASES} patients with onset and as many without. Its variance was clustered by patient and, "
            f"where a bin expected under {FEWEST_EXPECTED} cases, not let fall below that of independent windows."
            f"{aged if study.about.age else ''} P-values were adjusted across the table by Holm's method. Rates have "
            "Wilson's 95% intervals, widened for clustering. The published global approach, given for comparison, "
            "bins each patient's whole series, visits after onset included, and uses Pearson's chi-squared test."
        )

    def _cell(self, study: Study, measurement: Variable, length: float, windows: Labelled) -> dict[str, Any]:
        rates, tests = rates_and_tests(study, windows, self.bins)
        key = {"variable": measurement.name, "window": length}
        start = chosen_event(study, self.event).start
        for row in rates:
            bar = WindowBin(**self.design(), variable=measurement.name, lowest=row["lowest"], highest=row["highest"])
            row |= {**key, "condition": str(bar.condition(length, start))}
        described = {"label": measurement.label, "unit": aggregate_unit(measurement, self.aggregate)}
        return {**key, **tests, **windows.left_out, **described, "rates": rates}

    def _tests(self, study: Study, cells: list[dict[str, Any]]) -> pd.DataFrame:
        tests = pd.DataFrame(cells).drop(columns="rates")
        tests = tests.assign(p_adjusted=holm(tests["p"]), p_age_adjusted=holm(tests["p_age"]))
        _, p, adjusted = window_wording.deciding(by_age=bool(study.about.age))
        tests["evidence"] = evidence(tests[p], tests[adjusted])
        tests["finding"] = [window_wording.finding(self, study, cell) for _, cell in tests.iterrows()]
        return tests[list(dict.fromkeys([*_LEADING, "p_age_adjusted", *tests.columns]))]


def _global_tests(cells: list[dict[str, Any]]) -> pd.DataFrame:
    p = np.array([pearson_p(cell["rates"]) for cell in cells])
    table = pd.DataFrame(cells)[["variable", "label", "unit", "patients", "cases", "rate", "z"]]
    return table.assign(p=p, p_adjusted=holm(p))


def _rates(cells: list[dict[str, Any]]) -> pd.DataFrame:
    rows = [row for cell in cells for row in cell["rates"]]
    return pd.DataFrame(rows, columns=["variable", "window", *RATE_COLUMNS, "condition"])
