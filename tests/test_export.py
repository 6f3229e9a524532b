import io

import openpyxl
import pandas as pd

from analytics import Answer, ask
from analytics.export import csv_bytes, xlsx_bytes

TEXTS = ["=SUM(1,2)", "+cmd", "-2+3", "@a", " =1", "{=1+1}", "-5", "age ≥ 48"]
TABLE = pd.DataFrame({"=name": pd.Categorical(TEXTS), "number": -1.5})


def test_formulas_stay_text_in_csv():
    table = pd.read_csv(io.BytesIO(csv_bytes(TABLE)))
    assert list(table["'=name"]) == ["'=SUM(1,2)", "'+cmd", "'-2+3", "'@a", "' =1", "{=1+1}", "-5", "age ≥ 48"]
    assert (table["number"] == -1.5).all()


def test_formulas_stay_text_in_xlsx():
    book = openpyxl.load_workbook(io.BytesIO(xlsx_bytes(TABLE, Answer({}, "{=1+1}"), TABLE, rows_in_all=10)))
    for sheet in (book["As shown"], book["Table"]):
        assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [(text, "s") for text in ["=name", *TEXTS]]
    about = dict(book["About"].values)
    assert about["Finding"] == "{=1+1}"
    assert about["Rows"].startswith("8 of 10.")


def test_simulated_data_says_so(simulated):
    answer = ask(simulated, {"kind": "summary"})
    table = answer.tables["variables"]
    assert b"simulated data" in csv_bytes(table, answer.provenance)
    about = pd.read_excel(io.BytesIO(xlsx_bytes(table, answer)), "About", header=None, engine="openpyxl")
    assert about[1].str.contains("cohortlens fetch stulong").any()
