"""The labelled windows themselves, for analysis elsewhere."""

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Answer, Context, Question
from analytics.study import Study
from analytics.trends.labelling import WindowDesign
from analytics.trends.measurements import AGGREGATES, chosen_measurements
from analytics.trends.windows import SLACK, Series


class WindowList(Question, WindowDesign):
    kind = "windows"
    quick = True

    variable: str = ""
    window: float = 5

    def answer(self, context: Context) -> Answer:
        study = context.study
        measurement = chosen_measurements(study, (self.variable,) if self.variable else ())[0]
        labelled = self.labelled(study, Series.of(study, measurement.name), self.window)
        table = pd.DataFrame(
            {
                "patient": study.patients.index[labelled.patient],
                "end": labelled.windows.end,
                **{str(aggregate): labelled.windows[aggregate] for aggregate in AGGREGATES},
                "years_to_onset": labelled.years_to_onset,
                "onset_in_year": np.ceil(labelled.years_to_onset - SLACK),
                "case": labelled.case,
            }
        )
        headline = (
            f"{wording.count(len(table), 'window')} of {wording.in_sentence(measurement.label)} from "
            f"{study.count(table['patient'].nunique())}; onset follows {labelled.case.sum():,} {self.horizon_text()}."
        )
        return Answer({"windows": table}, headline, facts=labelled.left_out, patient_level=("windows",))

    def methods(self, study: Study) -> str:
        return (
            f"Each window of {self.length_text(self.window)} was summarised by its mean, sample standard deviation, "
            f"least-squares gradient and intercept at entry, and correlation with time. {self.design_methods(study)}"
        )
