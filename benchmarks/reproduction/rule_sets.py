"""Duch's published rules, recounted on their tables."""

import pandas as pd
from sklearn.datasets import load_iris

from analytics import ask, open_study, wording
from benchmarks.harness import real_data
from benchmarks.reproduction.page import Finding, Section
from benchmarks.reproduction.verdicts import is_near, of_claim

POISONOUS = (
    'odor not in ["a", "l", "n"]',
    '`spore-print-color` == "r"',
    'odor == "n" and `stalk-surface-below-ring` == "y" and `stalk-color-above-ring` != "n"',
    'habitat == "l" and `cap-color` == "w"',
)
BENIGN = (
    "clump_thickness < 6 and cell_shape < 3 and chromatin < 8",
    "clump_thickness < 9 and adhesion < 4 and bare_nuclei < 2 and chromatin < 5",
    "clump_thickness < 10 and cell_shape < 4 and adhesion < 4 and bare_nuclei < 3",
    "clump_thickness < 7 and cell_shape < 9 and adhesion < 3 and 4 <= bare_nuclei <= 9 and chromatin < 4",
    "3 <= clump_thickness <= 4 and cell_shape < 9 and adhesion < 10 and bare_nuclei < 6 and chromatin < 8",
)
RULE_SETS: tuple[tuple[str, str, int, dict[str, tuple[str, ...]], str], ...] = (
    ("Mushroom", "one rule", 120, {"p": POISONOUS[:1]}, "e"),
    ("Mushroom", "two rules", 48, {"p": POISONOUS[:2]}, "e"),
    ("Mushroom", "three rules", 8, {"p": POISONOUS[:3]}, "e"),
    ("Mushroom", "four rules", 0, {"p": POISONOUS}, "e"),
    ("Wisconsin", "two rules", 36, {"malignant": ("clump_thickness >= 7", "bare_nuclei >= 6")}, "benign"),
    ("Wisconsin", "five optimised rules", 6, {"benign": BENIGN}, "malignant"),
    (
        "Ljubljana",
        "one rule",
        66,
        {"recurrence-events": ('inv_nodes != "0-2" and deg_malig == "3"',)},
        "no-recurrence-events",
    ),
    (
        "Iris",
        "three rules",
        3,
        {"setosa": ("length <= 2",), "virginica": ("length > 4.93", "width > 1.65")},
        "versicolor",
    ),
)
"""The table, the rules' name, their published errors, each class's rules in order, and the class of everyone else."""
CLASSES = {"Mushroom": "edibility", "Wisconsin": "diagnosis", "Ljubljana": "outcome"}


def section() -> Section:
    findings = []
    for data, name, published, rules, otherwise in RULE_SETS:
        table = read_table(data)
        errors = count_errors(table, rules, otherwise)
        theirs, ours = wording.count(published, "error"), f"{errors} in {len(table):,}"
        findings.append(Finding(f"{data}, {name}", theirs, ours, of_claim(is_near(errors, published))))
    method = (
        "The rules of Duch, Adamczak and Grąbczewski (2001), counted on the UCI tables that they were learnt from. A "
        "rule does not hold on a missing value. Wisconsin's features are numbered with the identifier as the first, "
        "and its five rules are read as describing benign cases. The errors of Wisconsin's two rules and Ljubljana's "
        "one are worked out from the published 94.9% and 77%."
    )
    return Section("Published rules, recounted", method, findings)


def read_table(data: str) -> pd.DataFrame:
    """With the class in the column `truth`."""
    if data == "Iris":
        iris = load_iris()
        return pd.DataFrame(iris.data[:, 2:], columns=["length", "width"]).assign(truth=iris.target_names[iris.target])
    table = pd.read_csv(real_data(f"{data.lower()}.csv"), na_values="?")
    return table.drop(columns="id", errors="ignore").rename(columns={CLASSES[data]: "truth"})


def count_errors(table: pd.DataFrame, rules: dict[str, tuple[str, ...]], otherwise: str) -> int:
    """The first class with a rule that holds decides."""
    study = open_study(table)

    def rows(*where: str) -> pd.Series:
        question = {"kind": "patients", "variables": ["truth"]}
        return ask(study, question, where=where).tables["patients"].set_index("patient")["truth"].astype(str)

    truth = rows()
    said = pd.Series(otherwise, truth.index)
    for label, alternatives in reversed(rules.items()):
        said.loc[rows(" or ".join(alternatives)).index] = label
    return int((said != truth).sum())
