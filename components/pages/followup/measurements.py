"""Follow-up tests on measurements: between two sides, together, and within the same patients."""

from analytics import Answer, Study, wording
from analytics.followup.questions import Density, Paired, Welch
from components.figures.followup.density import density_contours
from components.figures.followup.differences import paired_histogram, paired_intervals, side_histograms
from components.widgets import Chart, Choice, Choices, Column, Number, Panel, Switch, Table, Text, options
from components.widgets.controls import Settings

_SPLIT = Text(
    "split",
    "Divide the subgroup by",
    placeholder="Subgroup against the rest",
    help="A condition, such as age >= 50. Left empty, filtered patients stand against the rest of their group, a "
    "group against everyone else, and the whole study is divided by its outcome.",
)
_MARGIN = Number(
    "margin",
    "Equivalence margin (±)",
    placeholder="None",
    help="The largest difference that would not matter clinically, in the measurement's unit.",
)
_PLANNED = Switch("planned", "Planned in advance", help="Only if you chose this test before seeing these patients.")


def _first_options(study: Study, _: Settings) -> dict[str, str]:
    return options.labels(each for each in study.measurements.values() if each.is_numeric) | options.numbers(study)


def _middle_half(answer: Answer, _: Settings) -> str:
    test = answer.tables["tests"].iloc[0]
    low, high = (wording.number(test[quartile], 1 if test["q3"] - test["q1"] >= 1 else 3) for quartile in ("q1", "q3"))
    return f"The middle half of the differences run from {low} to {high} {answer.facts['unit']}".strip() + "."


def _test_columns(answer: Answer) -> list[Column]:
    unit = f" ({answer.facts['unit']})" if answer.facts["unit"] else ""
    adjusted = "Adjusted for the number of pairs by Holm's method"
    equivalence = Column("p_equivalence_adjusted", "Equivalence p", "p", help=adjusted)
    return [
        Column("first", "First"),
        Column("second", "Second"),
        Column("pairs", "Pairs", "count"),
        Column("first_mean", f"First mean{unit}", "number"),
        Column("second_mean", f"Second mean{unit}", "number"),
        Column("difference", f"Difference{unit}", "number", digits=2),
        Column("p_adjusted", "Difference p", "p", help=adjusted),
        *([equivalence] if answer.facts["margin"] else []),
        Column("verdict", "Verdict"),
    ]


WELCH = Panel(
    name="welch",
    question=Welch,
    controls=[
        Choice("variable", "Measurement", options.numbers, placeholder="Automatic", resets=("margin",)),
        _SPLIT,
        _MARGIN,
    ],
    expert=[_PLANNED],
    views=[
        Chart(
            name="sides",
            title=lambda answer: f"Does {wording.in_sentence(answer.facts['label'])} differ between the two sides?",
            table="test",
            draw=side_histograms,
            hint="Welch's test. Dashed lines are the means. Click a bar of the subgroup to list its patients.",
        )
    ],
)

DENSITY = Panel(
    name="density",
    question=Density,
    controls=[
        Choice("x", "Across", options.numbers, placeholder="Automatic"),
        Choice("y", "Up", options.numbers, placeholder="Automatic"),
        _SPLIT,
    ],
    expert=[_PLANNED],
    views=[
        Chart(
            name="contours",
            title="Where does each side lie on two measurements at once?",
            table="grid",
            draw=density_contours,
            hint="A solid line encloses about half of a side, and a dashed line about 90%. A correlation of 0 is no "
            "link, and ±1 a perfect one. Click a point of the subgroup to list the patients there.",
        )
    ],
)

PAIRED = Panel(
    name="paired",
    question=Paired,
    controls=[
        Choices("first", "First measurement", _first_options, placeholder="Automatic"),
        Choices(
            "second",
            "Second measurement",
            options.numbers,
            placeholder="Automatic",
            help="One for each first measurement, in the same order. Left empty, it is the same one at a later visit.",
        ),
        Number(
            "year",
            "At year",
            placeholder="Automatic",
            when=lambda study, settings: bool(study.measurements) and not settings["second"],
        ),
        _MARGIN,
    ],
    expert=[_PLANNED],
    views=[
        Chart(
            name="intervals",
            title="Do two measurements of the same patients differ, or are they equivalent?",
            table="tests",
            draw=paired_intervals,
            hint="Paired t test of the second minus the first. Verdicts allow for the number of pairs. A margin is "
            "shaded, and equivalence needs only the narrower 90% interval to lie inside it.",
        ),
        Chart(
            name="differences",
            title="How much do individuals differ?",
            table="histogram",
            draw=paired_histogram,
            sentence=_middle_half,
            hint="Click a bar to list its patients.",
        ),
        Table(name="tests", title="What does each test show?", table="tests", columns=_test_columns),
    ],
)
