"""Mean curves: through follow-up, and counted back from the event."""

from dataclasses import replace

from analytics import Study, wording
from analytics.trends import BeforeEvent, Trajectories
from analytics.trends.curves import MOST_BY_DEFAULT
from components.figures.trends.curves import mean_curves
from components.pages.trends.choices import EVENT, LAG, MEASUREMENTS, usual_settings
from components.widgets import Chart, Choice, Number, Panel, Toggle
from components.widgets.controls import Settings

_READING = "Bands are 95% intervals, and dotted lines are clinical thresholds. Click a curve to choose its patients."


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
    views=[
        Chart(
            name="means", title="How did risk factors move over time?", table="means", draw=mean_curves, hint=_READING
        )
    ],
)

BEFORE_EVENT = Panel(
    name="before",
    question=BeforeEvent,
    defaults=lambda study: usual_settings(study, MOST_BY_DEFAULT),
    controls=[
        MEASUREMENTS,
        EVENT,
        Toggle(
            "align",
            "Align the others at",
            {"matched": "The cases’ times", "last": "Last visit (published)"},
            help="Those without the event have no onset to count back from. Their last visit comes later in life than "
            "most onsets, so the published choice compares cases with older people.",
        ),
        LAG,
    ],
    expert=[Number("years", "Years shown"), *_DISPLAY],
    views=[
        Chart(
            name="means",
            title=lambda answer: (
                f"How did risk factors move before {wording.in_sentence(answer.facts['event_label'])}?"
            ),
            table="means",
            draw=mean_curves,
            hint="Cases had the event, and the others never did. A gap that is there all along is a higher level, not "
            f"a rise: the tab “Does the slope matter?” tests the rise. {_READING}",
        )
    ],
)
