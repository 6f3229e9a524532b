"""A clinical symbol keeps its spelling: eGFR is kidney function, and EGFR is a receptor."""

import numpy as np
import pandas as pd
import pytest

import analytics
from analytics.study.importing.description import Description
from analytics.study.importing.review import propose
from analytics.study.importing.tables import Tables

SYMBOLS = ["eGFR", "pH", "hsCRP", "HbA1c", "mRS", "NTproBNP", "SpO2", "cTnT", "QTc", "CHA2DS2VASc", "FEV1", "Lp(a)"]


def proposed_label(name, folder):
    pd.DataFrame({"age": np.arange(40, 70), name: np.arange(30) / 7}).to_csv(folder / "table.csv", index=False)
    column = propose(Tables.in_folder(folder, ["table.csv"]), Description()).columns.get(name)
    return column.label if column else name


@pytest.mark.parametrize("name", SYMBOLS)
def test_the_data_page_leaves_a_symbol_alone(name, tmp_path):
    assert proposed_label(name, tmp_path) == name


@pytest.mark.parametrize(
    ("name", "label"),
    [("DiffWalk", "Diff walk"), ("maxHR", "Max HR"), ("baseline_eGFR", "Baseline eGFR"), ("SMOKER", "Smoker")],
)
def test_the_data_page_spaces_words(name, label, tmp_path):
    assert proposed_label(name, tmp_path) == label


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("eGFR (mL/min)", "eGFR > 50 mL/min"),
        ("β-blocker dose (mg)", "β-blocker dose > 50 mg"),
        ("µg a day", "µg a day > 50"),
        ("Lp(a)", "Lp(a) > 50"),
        ("Lp(a) (mg/dL)", "Lp(a) > 50 mg/dL"),
        ("dose(mg)", "Dose > 50 mg"),
    ],
)
def test_a_rule_spells_a_symbol_as_the_file_does(name, rule):
    values = np.r_[np.linspace(20, 50, 60), np.linspace(70, 100, 30)]
    study = analytics.open_study(pd.DataFrame({name: values, "ill": np.where(values > 60, "yes", "no")}))
    answer = analytics.ask(study, {"kind": "tree", "target": "ill", "predictors": [name]}, cache=False)
    assert rule in answer.tables["rules"]["rule"].tolist()
