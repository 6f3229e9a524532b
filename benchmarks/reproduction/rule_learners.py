"""The understandable learners' own accuracy on Duch's tables."""

from analytics import wording
from analytics.stats.intervals import wilson
from benchmarks.reproduction.page import Finding, Section
from benchmarks.reproduction.rule_sets import read_table
from benchmarks.reproduction.verdicts import of_prediction, reaches
from benchmarks.understandable_targets import targets

IN_TRAINING = {"Mushroom": 1.0, "Wisconsin": 0.949, "Ljubljana": 0.77, "Iris": 0.98}
TEN_FOLD = {("Wisconsin", "ssv"): 0.963, ("Wisconsin", "fsm"): 0.964, ("Wisconsin", "sbl"): 0.970}


def section() -> Section:
    findings = []
    for row in targets().to_dict("records"):
        classes = read_table(row["data"])["truth"].value_counts()
        low, high = map(float, wilson(round(row["accuracy"] * classes.sum()), classes.sum()))
        ten_fold = TEN_FOLD.get((row["data"], row["learner"]))
        published = ten_fold or IN_TRAINING[row["data"]]
        size = f", {wording.number(row['rules'])} rules" if row["rules"] >= 0 else ""
        ours = (
            f"{wording.percent(row['accuracy'], 2)}{size}; "
            f"our target of {wording.percent(row['target'], 1)} {'met' if row['met'] else '**missed**'}"
        )
        verdict = of_prediction(classes.min(), low > classes.max() / classes.sum(), reaches(high, published))
        theirs = wording.percent(published, 1) + ("" if ten_fold else " in training")
        findings.append(Finding(f"{row['data']}, {row['label']}", theirs, ours, verdict))
    method = (
        "Our [learners](understandable-rules.md) at their defaults, by ten-fold cross-validation averaged over "
        "ten shuffles, beside Duch, Adamczak and Grąbczewski (2001). Where we have no ten-fold figure of theirs, "
        "that of their short rules in training stands in, which is harder to reach. Here a learner beats guessing if "
        "Wilson's interval lies above the share of the commonest class. Our targets also limit the number of rules. "
        "The files are imported as a user's would be, so ranges are ordered and a repeated patient stays in one fold."
    )
    return Section("Learning short rules", method, findings)
