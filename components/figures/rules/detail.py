"""One rule: the risk with it and without it, in several sets of patients."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from analytics import Answer, Condition
from analytics.rules.sentences import rule_patients
from analytics.wording import capitalised
from components.address import go as move
from components.figures.style import OTHERS, figure, group_colour, subgroup_colour, whiskers, wrapped


def condition_bars(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    steps = answer.tables["conditions"]
    labels = [wrapped(capitalised(text)) for text in steps["antecedent"]]
    names = "Condition met", "Not met"
    return _paired_bars(answer, steps, labels, subgroup_colour(answer), names, [_patients(answer)] * len(steps))


def group_bars(answer: Answer, _: Mapping[str, Any]) -> go.Figure:
    groups = answer.tables["groups"]
    colours = [group_colour(name, answer.provenance.groups) for name in groups["group"]]
    moves = [_patients(answer, group=name) for name in groups["group"]]
    drawn = _paired_bars(answer, groups, list(groups["group"]), colours, ("Meet the “if”", "Others"), moves)
    # A saved picture has no sentence to name its rule, and a legend can't show a colour for each group.
    key = wrapped(f"In colour if {answer.tables['rules']['antecedent'].iloc[0]}, and in grey otherwise", 64)
    return drawn.update_layout(
        showlegend=False, xaxis_title=f"{drawn.layout.xaxis.title.text}<br>{key}", height=drawn.layout.height + 40
    )


def _patients(answer: Answer, group: str | None = None) -> str:
    patients: Condition = rule_patients(answer.tables["rules"].iloc[0])
    return move(page="cohort", group=group, where=patients)


def _paired_bars(
    answer: Answer, rows: pd.DataFrame, labels: Sequence[str], colour: Any, names: Sequence[str], moves: Sequence[str]
) -> go.Figure:
    traces = []
    sides = ("risk", "a", "b", colour, moves), ("risk_without", "c", "d", OTHERS, [""] * len(rows))
    for name, (risk, yes, no, fill, leads) in zip(names, sides, strict=True):
        counts = [f"{k:,} of {k + rest:,}" for k, rest in zip(rows[yes], rows[no], strict=True)]
        traces.append(
            go.Bar(
                x=rows[risk],
                y=list(range(len(rows))),
                orientation="h",
                name=name,
                marker_color=fill,
                error_x=whiskers(rows[risk], rows[f"{risk}_low"], rows[f"{risk}_high"]),
                customdata=list(zip(counts, leads, strict=True)),
                hovertemplate="%{x:.1%}; counted: %{customdata[0]}",
            )
        )
    met = [
        f"{label}<br>n = {a + b:,} and {c + d:,}"
        for label, (a, b, c, d) in zip(labels, rows[list("abcd")].to_numpy(), strict=True)
    ]
    return figure(
        *traces,
        height=max(130 + 62 * len(rows), 230),
        bargap=0.35,
        xaxis={
            "title": "Risk of the outcome" if answer.facts["timed"] else "Share with the outcome",
            "tickformat": "~%",
            "showgrid": True,
            "rangemode": "tozero",
        },
        yaxis={
            "tickvals": list(range(len(rows))),
            "ticktext": met,
            "range": [len(rows) - 0.5, -0.5],
            "showgrid": False,
        },
    )
