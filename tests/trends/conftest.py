import numpy as np
import pandas as pd
import pytest

from analytics.study import About, Event, Study, Variable


def _catalogue(table):
    return {
        name: Variable(name=name, label=name.capitalize(), kind="numeric")
        if column.dtype != "category"
        else Variable(name=name, label=name.capitalize(), kind="nominal", categories=tuple(column.cat.categories))
        for name, column in table.items()
    }


@pytest.fixture(scope="session")
def study_of():
    """Builds a study with the event `onset` from arrays. Other keywords are the patients' variables."""

    def build(time, status, visits=None, **variables):
        patients = pd.DataFrame(variables, index=pd.Index([f"p{row}" for row in range(len(time))], name="id"))
        visits = pd.DataFrame(visits or {"patient": [], "time": []}).astype(float).astype({"patient": int})
        return Study(
            about=About(title="Test", age="age" if "age" in variables else ""),
            patients=patients,
            variables=_catalogue(patients),
            visits=visits,
            measurements=_catalogue(visits.drop(columns=["patient", "time"])),
            events={"onset": Event("onset", "Onset", np.array(time, float), np.array(status, np.int8))},
        )

    return build


@pytest.fixture(scope="session")
def cohort_of(study_of):
    """Yearly visits until onset or year 15. Everyone has a slope of their own, which matters only if told to."""

    def simulate(seed, patients=400, measurements=1, slope_effect=0.0, slope_by_age=0.0):
        random = np.random.default_rng(seed)
        age = random.uniform(40, 70, patients)
        slopes = random.normal(0, 1, (measurements, patients)) + slope_by_age * (age - 55)
        hazard = 0.05 * np.exp(slope_effect * slopes[0] + (0.09 * (age - 55) if slope_by_age else 0))
        onset = random.exponential(1 / hazard)
        patient, time = np.nonzero(np.arange(16) < onset[:, None])
        values = {f"x{i}": slope[patient] * time + random.normal(0, 3, len(time)) for i, slope in enumerate(slopes)}
        return study_of(np.minimum(onset, 15), onset <= 15, {"patient": patient, "time": time, **values}, age=age)

    return simulate
