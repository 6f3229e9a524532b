"""The subgroup's own rows."""

import numpy as np

from analytics.cohort.choosing import key_variables
from analytics.core import Answer, Context, Names, Question
from analytics.study import Study


class Patients(Question):
    kind = "patients"
    quick = True

    variables: Names = ()

    def answer(self, context: Context) -> Answer:
        study = context.study
        names = key_variables(study, self.variables)
        table = study.patients[names].reset_index(drop=True)
        labels = {name: study.variables[name].title for name in names}
        identifier = "patient" if "patient" not in names else "patient identifier"
        table.insert(0, identifier, study.patients.index)
        complete = int(np.sum(table.notna().all(axis=1)))
        headline = f"{study.count(len(study))}, of whom {complete:,} have every one of these values."
        facts = {"labels": {identifier: "Patient", **labels}}
        return Answer({"patients": table}, headline, facts=facts, patient_level=("patients",))

    def methods(self, study: Study) -> str:
        return "The recorded values, one row for each patient. An empty cell is a missing value."
