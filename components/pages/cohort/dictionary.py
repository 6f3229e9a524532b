"""The data itself: what each variable means, and the patients' rows."""

import pandas as pd

from analytics import Answer
from analytics.cohort import Patients, Summary
from analytics.cohort.choosing import key_variables
from analytics.stats.rounding import decimals
from analytics.wording import number
from components.pages.patient.moves import open_patient
from components.widgets import Choices, Column, Panel, Table, options
from components.widgets.tables import MOST_GRID_ROWS, by_position


def _dictionary(table: str, title: str) -> Table:
    def rows(answer: Answer, _: object) -> pd.DataFrame:
        entries = answer.tables[table]
        spans = [_span(*each) for each in entries[["min", "max", "unit"]].values]
        return entries.assign(
            label=entries["label"] + entries["unconfirmed"].map({True: " †", False: ""}),
            block=entries["block"].map(options.block_label),
            values=entries["categories"].where(entries["kind"] != "numeric", spans),
        )

    columns = [
        Column("label", "Variable", width=150, wrap=True),
        Column("values", "Values", width=200, wrap=True),
        Column("known", "Known", "count", width=70),
        Column("missing", "Missing", "count", width=74),
        Column("mean", "Mean", "number", width=68),
        Column("variable", "Name in filters", width=170),
        Column("block", "Block", width=110, wrap=True),
        Column("description", "Remarks", width=220, wrap=True),
    ]
    return Table(name=table, title=title, table=table, rows=rows, columns=columns, sortable=True)


def _span(low: float, high: float, unit: str) -> str:
    if not low <= high:
        return ""
    digits = 0 if low % 1 == high % 1 == 0 else decimals((high - low) / 10)
    return f"{number(low, digits)} to {number(high, digits)} {unit}"


def _patient_rows(answer: Answer, _: object) -> pd.DataFrame:
    table = answer.tables["patients"]
    return by_position(table).assign(go=table.iloc[:MOST_GRID_ROWS, 0].map(open_patient))


def _patient_columns(answer: Answer) -> list[Column]:
    labelled = zip(by_position(answer.tables["patients"]).items(), answer.facts["labels"].values(), strict=True)
    return [_patient_column(str(field), label, values.dropna()) for (field, values), label in labelled]


def _patient_column(field: str, label: str, known: pd.Series) -> Column:
    """Wide enough for its longest value, and for the longest word of its heading."""
    width = 8 * max(map(len, label.split()), default=0) + 22
    if known.dtype == float:
        digits = 0 if (known % 1 == 0).all() else max(decimals(known.abs().median()), 1)
        return Column(field, label, "number", digits=digits, width=max(width, 72))
    longest = max(map(len, known.drop_duplicates().astype(str)), default=0)
    return Column(field, label, width=min(max(width, 7 * longest + 20), 280))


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
                Column("description", "Definition"),
                Column("at_risk", "At risk", "count"),
                Column("new_cases", "New cases", "count"),
                Column("prevalent", "Already affected", "count"),
                Column("not_followed", "Not followed", "count"),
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
