"""Kléma's results on the number of visits, the risk model and the trends."""

from collections.abc import Iterator

import pandas as pd

from analytics import Answer, Study, ask, wording
from analytics.stats.multiplicity import ALPHA
from benchmarks.reproduction.page import Finding, Section
from benchmarks.reproduction.shared import cross_validate, interval, skill
from benchmarks.reproduction.verdicts import is_near, of_claim, of_prediction, of_trend, reaches

WITHOUT_VISITS, VISITS_AUC, BAYES_AUC = 60, 0.35, 0.66
CASES_BY_QUINTILE = (18, 17, 25, 28, 34)
RISING, FALLING = 1, -1
TRENDS = (
    ("Rising systolic pressure, in short windows", "yes", "systolic", 5, RISING),
    ("Rising BMI, in long windows", "yes", "bmi", 10, RISING),
    ("Falling HDL", "p = 0.001", "hdl", 5, FALLING),
    ("Falling cigarette count", "p = 0.0001", "cigarettes", 5, FALLING),
)
"""The subject, what was published, the variable, the window that decides, and the direction."""


def section(study: Study) -> Section:
    answer, longer = (ask(study, {"kind": "trends", "horizon": years}, "RG") for years in (1.5, 2))
    tests = answer.tables["tests"]
    method = (
        "Published by Kléma, Nováková, Karel and Štěpánková (2004). Ours are for the risk group (RG), with sliding "
        "[windows](trends.md) before onset and a horizon of 1.5 years. The first z decides; the others show how firm "
        f"it is. After adjustment for all {tests['p'].count()} tests of variables and windows, "
        f"{(tests['p_adjusted'] < ALPHA).sum() or 'none'} of the trends would hold. Brackets hold 95% intervals."
    )
    findings = [*_visits(answer), *_risk_model(study), *_cases(answer), *_trends(tests, longer.tables["tests"])]
    return Section("Trends before cardiovascular disease", method, findings)


def _visits(answer: Answer) -> Iterator[Finding]:
    visits = answer.tables["visit_count"].iloc[0]
    unseen, ours = visits["without_visits"], interval(*visits[["auc", "low", "high"]])
    yield Finding(
        "Men with no visit", f"about {WITHOUT_VISITS}", f"{unseen:.0f}", of_claim(is_near(unseen, WITHOUT_VISITS))
    )
    inside = visits["low"] <= VISITS_AUC <= visits["high"]
    yield Finding("AUC of the number of visits", f"{VISITS_AUC}", ours, of_claim(inside))


def _risk_model(study: Study) -> Iterator[Finding]:
    predictors = ["age", "bmi", "cholesterol_risk"]
    question = {"kind": "classifiers", "target": "ever(cvd, 0)", "predictors": predictors, "learners": ["naive_bayes"]}
    for group, name in ((None, "all groups"), ("RG", "RG alone")):
        tables = cross_validate(study, question, group).tables
        bayes = tables["overall"].set_index("learner").loc["naive_bayes"]
        cases = tables["scores"]["support"].min()
        verdict = of_prediction(cases, bayes["beats_guessing"], reaches(bayes["skill_high"], BAYES_AUC))
        subject = f"AUC of Naive Bayes on age, BMI and cholesterol risk, {name}"
        yield Finding(subject, f"{BAYES_AUC}", f"{skill(bayes)}, cross-validated", verdict)


def _cases(answer: Answer) -> Iterator[Finding]:
    cell, rates = (answer.tables[name].query("variable == 'systolic' and window == 5") for name in ("tests", "rates"))
    cases, published = cell["cases"].item(), sum(CASES_BY_QUINTILE)
    ours = "{cases} of {patients} men, in {case_windows} of {windows:,} windows".format_map(cell.iloc[0])
    yield Finding("Cases with a five-visit systolic window", f"{published}", ours, of_claim(is_near(cases, published)))
    counts = rates["case_windows"].tolist()
    theirs, ours = (", ".join(map(str, each)) for each in (CASES_BY_QUINTILE, counts))
    verdict = of_claim(is_near(counts, CASES_BY_QUINTILE))
    yield Finding("Cases by quintile of the systolic gradient", theirs, f"{ours} windows", verdict)


def _trends(tests: pd.DataFrame, longer: pd.DataFrame) -> Iterator[Finding]:
    tests, longer = (each.set_index(["variable", "window"]) for each in (tests, longer))
    for subject, published, variable, window, direction in TRENDS:
        cell, others = tests.loc[variable, window], tests.loc[variable, "z"].drop(window)
        ours = (
            f"z = {wording.number(cell['z'], 2)} at {window} visits; "
            f"{wording.listing(f'{wording.number(z)} at {length}' for length, z in others.items())}. At {window}: "
            f"{wording.number(cell['z_age'])} allowing for age, "
            f"{wording.number(longer.loc[(variable, window), 'z'])} with a two-year horizon"
        )
        yield Finding(subject, published, ours, of_trend(cell["z"], direction, cell["cases"]))
