"""The window-length table, the rate chart of a cell, and every test in numbers."""

import pandas as pd

from analytics import Answer, Study
from analytics.trends import Trends
from analytics.trends.window_bin import WHOLE_SERIES
from analytics.trends.window_wording import deciding
from components.figures.trends.windows import heat_map, opened_cell, opening, rate_chart
from components.pages.trends.choices import AGGREGATES, EVENT, LAG, MEASUREMENTS, usual_settings
from components.widgets import Chart, Choice, Choices, Column, Number, Panel, Table, Toggle
from components.widgets.controls import Settings
from components.widgets.footer import in_each_row
from components.widgets.views import Options


def _lengths(_: Study, settings: Settings) -> dict[int, str]:
    shortest = 1 if settings["unit"] == "years" else 3
    return {length: str(length) for length in (*range(shortest, 13), 15, 20)}


def _cell_sentence(answer: Answer, options: Options) -> str:
    cell = opened_cell(answer, options)
    return answer.facts["global_warning"] if cell["window"] == WHOLE_SERIES else cell["finding"]


def _tests(answer: Answer, _: Options) -> pd.DataFrame:
    tests = answer.tables["tests"]
    return tests.assign(go=[opening(row.variable, row.window, reveal="trends") for row in tests.itertuples()])


def _test_columns(answer: Answer) -> list[Column]:
    """The test that decides comes first, so that a narrow screen shows it."""
    people, by_age = answer.provenance.people.capitalize(), answer.facts["by_age"]
    z, p, adjusted = deciding(by_age=by_age)
    whole = all(answer.tables["tests"]["window"] % 1 == 0)
    ageless = [Column("z", "z without age", "number", width=80), Column("p_adjusted", "Its adjusted p", "p", width=80)]
    return [
        Column("label", "Measurement", width=130, wrap=True),
        Column("window", answer.facts["unit"].capitalize(), "number", digits=0 if whole else 1, width=106),
        Column("patients", people, "count", width=72),
        Column("cases", "Cases", "count", width=60, help=f"{people} with a window shortly before onset"),
        Column(z, "z", "number", width=52, help="Trend over the bins, clustered by patient"),
        Column(p, "p", "p", width=70),
        Column(adjusted, "Adjusted p", "p", width=78, help="Allows for the number of tests, by Holm's method"),
        Column("windows", "Windows", "count", width=80),
        Column(
            "patients_too_few_values",
            "Too few values",
            "count",
            width=70,
            help=f"{people} at risk with no full window",
        ),
        *(ageless if by_age else []),
    ]


def _global_tests(answer: Answer, _: Options) -> pd.DataFrame:
    tests = answer.tables["global"]
    return tests.assign(go=[opening(variable, WHOLE_SERIES, reveal="trends") for variable in tests["variable"]])


def _global_columns(answer: Answer) -> list[Column]:
    return [
        Column("label", "Measurement"),
        Column("patients", answer.provenance.people.capitalize(), "count"),
        Column("cases", "Cases", "count"),
        Column("p", "p, as published (misleading)", "p"),
    ]


_TESTED = in_each_row("tests", "patients")
WINDOWS = Panel(
    name="trends",
    question=Trends,
    defaults=usual_settings,
    options={"shown": "", "length": -1},
    controls=[
        MEASUREMENTS,
        EVENT,
        Choice(
            "aggregate",
            "Summed up by",
            AGGREGATES,
            help="How a run of examinations becomes one number. The slope is the change per year.",
        ),
        Number("horizon", "Onset within (years)", help="A window is a case if onset follows within this time."),
        LAG,
    ],
    expert=[
        Toggle("unit", "Windows by", {"examinations": "Examinations", "years": "Years"}, resets=("windows",)),
        Choices("windows", "Window lengths", _lengths, placeholder="5, 8 and 10"),
        Toggle("take", "Windows of a patient", {"sliding": "All, sliding", "first": "First", "last": "Last"}),
        Toggle(
            "missing",
            "A missing value",
            {"shift": "Skip", "interpolate": "Interpolate"},
            help="Skipping reaches back to an earlier examination. Interpolating never uses a value after the window.",
        ),
        Number("bins", "Bins"),
    ],
    views=[
        Chart(
            name="table",
            title=lambda answer: f"Which recent {answer.facts['aggregate_label']} foretells the event?",
            table="tests",
            draw=heat_map,
            analysed=_TESTED,
            half=True,
            hint="Orange means more onsets at high values, and blue at low ones. A cell gets a star only if it holds "
            "after allowing for the number of tests, and for age where it is known. One with too few cases is "
            "not tested. Click a cell for its rates.",
        ),
        Chart(
            name="rates",
            title=lambda answer: f"Does the event rate change with the {answer.facts['aggregate_label']}?",
            table="rates",
            draw=rate_chart,
            topics=["rates have", "global approach"],
            sentence=_cell_sentence,
            half=True,
            hint="A window is a run of one patient's examinations. Under each bar: its range, and how many of its "
            "windows were followed by onset. Whiskers are 95% intervals. Click a bar to list the patients with a "
            "window in it.",
        ),
        Table(
            name="tests",
            title="What does each test rest on?",
            table="tests",
            rows=_tests,
            columns=_test_columns,
            analysed=_TESTED,
            sortable=True,
            hint="z is the strength of the evidence: 0 is none, and chance alone passes ±2 in one test of twenty.",
        ),
        Table(
            name="global",
            title="Why does the published global approach mislead?",
            table="global",
            rows=_global_tests,
            topics=["global approach"],
            columns=_global_columns,
            analysed=in_each_row("global", "patients"),
            sentence=lambda answer, _: answer.facts["global_warning"],
            hint="Click a measurement for its rates, as published.",
        ),
    ],
)
