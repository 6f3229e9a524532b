"""The baseline table, laid out as in a paper."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from analytics import Answer
from analytics.cohort import Baseline
from analytics.cohort.choosing import key_variables
from analytics.stats.rounding import decimals
from analytics.study import OneOf
from analytics.wording import number, percent
from components.pages.cohort.compare import COMPARE
from components.widgets import Choices, Column, Panel, Table, go, options
from components.widgets.views import Options

_SIZE, _P = Column("", "", "number", digits=2), Column("", "", "p")


def _rows(answer: Answer, _: Options) -> pd.DataFrame:
    by_variable = answer.tables["baseline"].groupby("variable", sort=False)
    return pd.DataFrame(line for _name, table in by_variable for line in _lines(table.to_dict("records")))


def _lines(records: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    first = records[0]
    by_category: dict[str, list[dict[str, Any]]] = {}
    for record in records:
        by_category.setdefault(record["category"], []).append(record)
    numeric, sets = pd.isna(first["count"]), by_category[first["category"]]
    yield {
        "name": first["label"]
        + (f", {first['unit']}" if first["unit"] else "")
        + "\N{NBSP}*" * first["defines_the_sets"],
        **_cells([_summary(each) if numeric else "" for each in sets]),
        "size": _SIZE.text(first["standardised_difference"]),
        "test": first["test"],
        "p": _P.text(first["p"]),
        "p_adjusted": _P.text(first["p_adjusted"]),
        "look": "lead-row",
    }
    for category, cells in {} if numeric else by_category.items():
        texts = [f"{each['count']:,.0f} ({percent(each['share'])})" if each["known"] else "–" for each in cells]
        keep = go(where=OneOf(first["variable"], (category,)))
        yield {"name": category, **_cells(texts), "look": "sub-row", "go": keep}
    if any(each["missing"] for each in sets):
        counts = [f"{each['known']:,} / {each['missing']:,}" for each in sets]
        yield {"name": "known / missing", **_cells(counts), "look": "faint-row"}


def _cells(texts: list[str]) -> dict[str, str]:
    return {f"set {position}": text for position, text in enumerate(texts)}


def _summary(values: dict[str, Any]) -> str:
    if not values["known"]:
        return "–"
    spread = values["sd"] if values["sd"] > 0 else abs(values["mean"]) or 1
    if values["skewed"]:
        digits = decimals(values["q3"] - values["q1"] or spread)
        return f"{number(values['median'], digits)} [{number(values['q1'], digits)}, {number(values['q3'], digits)}]"
    digits = max(decimals(spread), 1)
    return number(values["mean"], digits) + ("" if pd.isna(values["sd"]) else f" ({number(values['sd'], digits)})")


def _columns(answer: Answer) -> list[Column]:
    sets = [
        Column(f"set {position}", f"{answer.facts['labels'].get(name, name)}\nn = {size:,}", "figure")
        for position, (name, size) in enumerate(answer.facts["sets"].items())
    ]
    tests = [
        Column("size", "Size of\ndifference", "figure", help="The standardised difference"),
        Column("test", "Test"),
        Column("p", "p", "figure"),
        Column("p_adjusted", "Adjusted p", "figure", help="Allows for the number of variables tested"),
    ]
    return [Column("name", "Mean (SD), median [quartiles] or n (%)"), *sets, *(tests if len(sets) > 1 else [])]


def _known(answer: Answer) -> pd.Series:
    table = answer.tables["baseline"].drop_duplicates(["variable", "set"])
    return table.groupby("variable")["known"].sum()


BASELINE = Panel(
    name="baseline",
    question=Baseline,
    defaults=lambda study: {"variables": key_variables(study)},
    controls=[Choices("variables", "Variables", options.blocks_and_variables), COMPARE],
    views=[
        Table(
            name="table",
            title="Who are they, and how do they differ?",
            table="baseline",
            rows=_rows,
            columns=_columns,
            analysed=_known,
            hint="A size of 0.2 is small and 0.8 large, in standard deviations. An adjusted p under 0.05 is more than "
            "chance explains. A variable marked * helps define the sets, so it differs by design. Click a category "
            "to keep only its patients.",
        )
    ],
)
