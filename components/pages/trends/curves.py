"""Mean curves: through follow-up, and counted back from the event."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
from dash import html

from analytics import Answer, Study, wording
from analytics.stats.multiplicity import CHANCE, HINT, HOLDS, UNTESTED
from analytics.stats.rounding import decimals
from analytics.study import EVERYONE
from analytics.trends import BeforeEvent, Trajectories
from analytics.trends.courses import CHANGE, LEVEL
from analytics.trends.curves import MOST_BY_DEFAULT
from components.figures.cohort.moves import list_patients
from components.figures.trends.curves import mean_curves, slide_curves
from components.pages.trends.choices import EVENT, LAG, MEASUREMENTS, usual_settings
from components.widgets import Chart, Choice, Column, Custom, Number, Panel, Shown, Table, Toggle, button, graph
from components.widgets.controls import Settings
from components.widgets.elements import unbroken
from components.widgets.footer import in_each_row, unstated

_READING = (
    "Bands are 95% intervals, and dotted lines are clinical thresholds. Points with very few patients are left out."
)
_ANSWERS = {
    HOLDS: ("No, the reverse", "Yes"),
    HINT: ("Perhaps the reverse", "Perhaps; may be chance"),
    CHANCE: ("No clear sign",) * 2,
    UNTESTED: ("Too few values",) * 2,
}
_VERDICT_COLUMNS = [
    Column("name", "Measurement"),
    Column(CHANGE, "Did it rise more in cases?"),
    Column(f"{CHANGE} size", "By how much a year\n(95% interval)"),
    Column(LEVEL, "Was it higher in cases?"),
    Column(f"{LEVEL} size", "By how much\n(95% interval)"),
]


def _event(answer: Answer) -> str:
    return wording.in_sentence(answer.facts["event_label"])


def _verdicts(answer: Answer, _: Settings) -> pd.DataFrame:
    lines: dict[str, dict[str, str]] = {}
    for row in answer.tables["comparison"].itertuples():
        line = lines.setdefault(row.variable, {"name": f"{row.label}, {row.unit}" if row.unit else row.label})
        line[row.measure] = _ANSWERS[row.evidence][row.difference > 0]
        line[f"{row.measure} size"] = "" if row.evidence == UNTESTED else _estimate(row)
    return pd.DataFrame(lines.values())


def _estimate(row: Any) -> str:
    """With its own n, since a slope needs more examinations than a level does."""
    digits = decimals((row.high - row.low) / 2)
    value, low, high = (wording.number(each, digits) for each in (row.difference, row.low, row.high))
    return unbroken(f"{value} ({low} to {high}), n = {row.cases + row.others:,}")


def _curves(title: str | Callable[[Answer], str], **more: Any) -> Custom:
    slide = Chart(name="means", title=title, table="means", draw=slide_curves)
    return Custom(name="means", title=title, table="means", render=_curves_and_patients, slide=slide, **more)


def _curves_and_patients(shown: Shown) -> list[Any]:
    """Buttons lead to the patients, since on a touch screen a tap on a curve is how a value is read."""
    buttons = [
        button(f"List the patients: {series['label']}", list_patients(series["condition"]))
        for series in shown.answer.facts["series"].values()
        if series["patients"] and series["condition"] != str(EVERYONE)
    ]
    return [graph(mean_curves(shown.answer, shown.options)), html.Div(buttons, className="controls")]


def _axes(study: Study, _: Settings) -> dict[str, str]:
    offered = {"years": True, "age": study.about.age, "calendar": study.about.entry_year}
    labels = {"years": "Years in study", "age": "Age", "calendar": "Calendar year"}
    return {axis: label for axis, label in labels.items() if offered[axis]}


def _partitions(study: Study, _: Settings) -> dict[str, str]:
    offered = {"group": study.groups, "outcome": study.events, "none": True}
    return {by: by.capitalize() for by in offered if offered[by]}


def _second_units(study: Study) -> list[str]:
    return sorted({each.other_unit[0] for each in study.measurements.values() if each.other_unit})


_DISPLAY = [
    Toggle(
        "other_units",
        "Units",
        lambda study, _: {False: "As recorded", True: ", ".join(_second_units(study))},
        when=lambda study, _: bool(_second_units(study)),
    ),
    Choice("individuals", "Individual lines", {0: "None", 10: "10 a curve", 30: "30 a curve", 100: "100 a curve"}),
]

TRAJECTORIES = Panel(
    name="trajectories",
    question=Trajectories,
    defaults=lambda study: {**usual_settings(study, MOST_BY_DEFAULT), "by": next(iter(_partitions(study, {})))},
    controls=[
        MEASUREMENTS,
        Toggle("axis", "Against", _axes),
        Toggle("by", "Split by", _partitions),
        replace(EVENT, when=lambda _, settings: settings["by"] == "outcome"),
    ],
    expert=_DISPLAY,
    views=[_curves("How did risk factors move over time?", hint=_READING)],
)

BEFORE_EVENT = Panel(
    name="before",
    question=BeforeEvent,
    defaults=lambda study: usual_settings(study, MOST_BY_DEFAULT),
    controls=[MEASUREMENTS, EVENT, Number("years", "Years before onset"), LAG],
    expert=[
        Toggle(
            "align",
            "Align the others at",
            {"matched": "The cases’ times", "last": "Last visit (published)"},
            help="Those without the event have no onset to count back from. Their last visit comes later in life than "
            "most onsets, so the published choice compares cases with older people, and is not tested.",
        ),
        *_DISPLAY,
    ],
    views=[
        Table(
            name="verdicts",
            title=lambda answer: f"Did anything rise before {_event(answer)}, and can you believe it?",
            table="comparison",
            rows=_verdicts,
            topics=["mean and slope", "a slope weighed", "p-values"],
            columns=_VERDICT_COLUMNS,
            analysed=in_each_row("comparison", "cases", "others"),
            hint="“Yes” stands after allowing for the number of tests, and for age where it is known. “No clear sign” "
            "is no proof of no difference: the truth may lie anywhere in the interval. Click the tab “Does the slope "
            "matter” to ask whether the last few visits foretell the event.",
        ),
        _curves(
            lambda answer: f"How did risk factors move before {_event(answer)}?",
            sentence=lambda answer, _: answer.facts["ends"],
            topics=["points with"],
            analysed=unstated,  # each point has its own count, which is written under it
            hint="Cases had the event, and the others never did. Each point has its own patients, so a curve also "
            f"moves as they come and go. {_READING}",
        ),
    ],
)
