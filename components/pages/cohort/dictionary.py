"""The data itself: what each variable means, and the patients' rows."""

import pandas as pd

from analytics import Answer
from analytics.cohort import Patients, Summary
from analytics.cohort.choosing import key_variables
from components.pages.patient.moves import open_patient
from components.widgets import Choices, Column, Panel, Table, options
from components.widgets.tables import MOST_GRID_ROWS


def _dictionary(table: str, title: str) -> Table:
    def rows(answer: Answer, _: object) -> pd.DataFrame:
        entries = answer.tables[table]
        spans = [
            f"{low:,.{0 if high > 100 else 2}f} to {high:,.{0 if high > 100 else 2}f} {unit}" if low <= high else ""
            for low, high, unit in entries[["min", "max", "unit"]].values
        ]
        return entries.assign(
            label=entries["label"] + entries["unconfirmed"].map({True: " †", False: ""}),
            block=entries["block"].map(options.block_label),
            values=entries["categories"].where(entries["kind"] != "numeric", spans),
        )

    columns = [
        Column("label", "Variable", width=200),
        Column("variable", "Name in filters", width=150),
        Column("block", "Block", width=100),
        Column("known", "Known", "count", width=90),
        Column("missing", "Missing", "count", width=95),
        Column("mean", "Mean", "number", width=85),
        Column("values", "Values", width=280, wrap=True),
        Column("description", "Remarks", width=220, wrap=True),
    ]
    return Table(name=table, title=title, table=table, rows=rows, columns=columns, sortable=True)


def _patient_rows(answer: Answer, _: object) -> pd.DataFrame:
    table = answer.tables["patients"]
    return table.assign(go=table.iloc[:MOST_GRID_ROWS, 0].map(open_patient))


def _patient_columns(answer: Answer) -> list[Column]:
    table = answer.tables["patients"]
    return [
        Column(
            name,
            label,
            "number",
            digits=0 if (table[name].dropna() % 1 == 0).all() else 2 - (table[name].abs().max() > 10),
            width=120,
        )
        if table[name].dtype == float
        else Column(name, label, width=120)
        for name, label in answer.facts["labels"].items()
    ]


DICTIONARY = Panel(
    name="dictionary",
    question=Summary,
    views=[
        _dictionary("variables", "What was recorded about each patient?"),
        _dictionary("measurements", "What was measured at visits?"),
        Table(
            name="events",
            title="Which events were followed?",
            table="events",
            columns=[
                Column("label", "Event"),
                Column("at_risk", "At risk", "count"),
                Column("new_cases", "New cases", "count"),
                Column("prevalent", "Already affected", "count"),
                Column("not_followed", "Not followed", "count"),
                Column("description", "Definition"),
            ],
        ),
    ],
)

PATIENTS = Panel(
    name="patients",
    question=Patients,
    defaults=lambda study: {"variables": key_variables(study)},
    controls=[Choices("variables", "Variables", options.blocks_and_variables)],
    views=[
        Table(
            name="rows",
            title="Who is in this subgroup?",
            table="patients",
            rows=_patient_rows,
            columns=_patient_columns,
            sortable=True,
            hint="Click a row to open that patient.",
        )
    ],
)
