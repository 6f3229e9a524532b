"""Small questions that show what the cache and the jobs do. Runners and Dask workers import them from here."""

import os
import time
from pathlib import Path

import pandas as pd

from analytics import Answer, NotEnoughData, Question, Subgroup, open_study
from analytics.asking import Working, request

EVERYONE = Subgroup()


def toy_study(last=40.0):
    return open_study(pd.DataFrame({"age": [*(n + 20.5 for n in range(39)), last], "sex": ["f", "m"] * 20}))


def eventually(look, seconds=60):
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.03)
    return seen


def settled(study, question, subgroup=EVERYONE):
    """What a page that keeps polling ends with."""
    return eventually(lambda: not isinstance(state := request(study, question, subgroup), Working) and state)


class Mean(Question):
    """Adds its process to the `tally` file, and goes on once the `gate` file exists."""

    kind = "toy_mean"
    tally: str = ""
    gate: str = ""
    listens: bool = True
    fault: str = ""
    padding: int = 0

    def answer(self, context):
        if self.tally:
            with Path(self.tally).open("a") as tally:
                tally.write(f"{os.getpid()}\n")
        while self.gate and not Path(self.gate).exists():
            if self.listens:
                context.progress(0.5, "Halfway", Answer({}, headline="So far"))
            time.sleep(0.01)
        if self.fault:
            raise NotEnoughData("Too few.") if self.fault == "refusal" else KeyError("Jan Novák")
        mean = pd.DataFrame({"mean": [context.study.patients["age"].mean()]})
        return Answer({"mean": mean}, facts={"list": [1], "padding": "x" * self.padding})

    def methods(self, study):
        return "A mean."


class QuickMean(Mean):
    kind = "toy_quick"
    quick = True


class Fit(Mean):
    kind = "toy_fit"

    def answer(self, context):
        from sklearn.linear_model import LogisticRegression

        patients = context.study.patients
        model = LogisticRegression().fit(patients[["age"]], patients["sex"])
        return Answer(super().answer(context).tables, models={"model": model})


class OnePatient(Question):
    kind = "toy_patient"
    private = True
    patient: str
    tally: str

    def answer(self, context):
        return Answer(context.ask(Mean(tally=self.tally)).tables, headline=self.patient)

    def methods(self, study):
        return "One patient."


class Cargo:
    """Notes each process that unpacks it."""

    def __init__(self, folder):
        self.folder = folder

    def __setstate__(self, state):
        self.folder = state["folder"]
        with Path(self.folder, "arrivals").open("a") as arrivals:
            arrivals.write(f"{os.getpid()}\n")


def square_when_allowed(cargo, item):
    Path(cargo.folder, f"{os.getpid()}.busy").touch()
    eventually(Path(cargo.folder, "gate").exists)
    return item * item


class Squares(Question):
    kind = "toy_squares"
    folder: str

    def answer(self, context):
        cargo = Cargo(self.folder)
        rounds = [list(context.map(square_when_allowed, cargo, range(201))) for _ in range(2)]
        return Answer({}, facts={"rounds": rounds})

    def methods(self, study):
        return "Squares."
