"""The patient's card: stepping through the subgroup, and the values to change. assets/patient.js reads the form."""

import json
from typing import Any

from dash import html

from analytics import Answer, wording
from analytics.core.records import records
from analytics.explain.wording import short
from components.pages.patient.moves import case_settings, scope_of, step_to
from components.widgets import Shown, button, go
from components.widgets.elements import aria, data, icon
from components.widgets.markup import element

MOST_IN_VIEW = 12


def title(answer: Answer) -> str:
    patient = answer.facts["patient"]
    return f"{wording.capitalised(answer.facts['person'])} {patient}" if patient else "A typed case"


def _outcome(answer: Answer) -> str:
    facts = answer.facts
    if not facts["patient"]:
        return "Fill in what is known, and leave the rest empty."
    return f"{facts['outcome']} The model did not train on this {facts['person']}."


def record(shown: Shown) -> html.Div:
    answer, patient = shown.answer, shown.answer.facts["patient"]
    rows = records(answer.tables["values"])
    # On a narrow screen the values lie above the figures, so patient.css shows them only when this is open.
    fold = html.Details(html.Summary("See or change the values"), className="expert values-fold", open=not patient)
    values = html.Div([*_fields(rows, answer), *_actions(rows, answer)], className="values")
    return html.Div(
        # The stepper comes first, so that its buttons stay under the pointer whatever the sentence's length.
        [_stepper(answer), html.P(_outcome(answer), className="sentence"), fold, values],
        className="record",
        **data(patient=patient, scope=json.dumps(scope_of(answer))),
    )


def _fields(rows: list[dict[str, Any]], answer: Answer) -> list[Any]:
    in_view = {row["variable"] for row in sorted(rows, key=lambda row: not row["used"])[:MOST_IN_VIEW]}
    first, rest = ([_field(row, answer) for row in rows if (row["variable"] in in_view) == each] for each in (1, 0))
    scale = answer.provenance.question["scale"]
    heads = ["At entry" * answer.facts["has_visits"], "Value", "± spread" + f" ×{scale:g}" * (scale != 1)]
    more = html.Details([html.Summary(wording.count(len(rest), "more value")), *rest], className="expert")
    return [html.Div(list(map(html.Span, heads)), className="field field-heads"), *first, more if rest else None]


def _actions(rows: list[dict[str, Any]], answer: Answer) -> list[Any]:
    patient = answer.facts["patient"]
    way_back = "Undo the changes" if patient else f"Back to the study's {answer.provenance.people}"
    undo = button(way_back, step_to(answer, patient), "link")
    has_typing = not patient or any(row["changed"] for row in rows)
    blank = button("Type a new case", go(settings=case_settings(patient=None, values={})))
    return [
        html.P("The model uses the values in bold. Change any of them to see what follows.", className="aside"),
        html.Div([blank, undo if has_typing else None], className="record-actions"),
    ]


def _stepper(answer: Answer) -> html.Div:
    facts = answer.facts
    back, on = (
        button(icon(sign), step_to(answer, facts[way]), disabled=not facts[way], **aria(label=way.capitalize()))
        for way, sign in (("previous", "chevron-left"), ("next", "chevron-right"))
    )
    outside = "not in this subgroup" if facts["patient"] else ""
    place = f"{facts['place']:,} of {answer.provenance.patients:,}" if facts["place"] else outside
    finder = _input("Identifier", facts["patient"], "Identifier", role="finder")
    return html.Div([back, finder, on, html.Span(place, className="place")], className="stepper")


def _field(row: dict[Any, Any], answer: Answer) -> html.Div:
    label = f"{row['label']} ({row['unit']})" if row["unit"] else row["label"]
    if categories := answer.facts["categories"].get(row["variable"]):
        choices = [element("option", name or "unknown", value=name) for name in ("", *categories)]
        named = aria(label=label) | data(role="value")
        inputs: list[Any] = [
            element("select", choices, value=row["value"], className="form-select form-select-sm", **named)
        ]
    else:
        own = answer.provenance.question["spreads"].get(row["variable"])
        inputs = [
            _input(label, row["value"], "unknown", role="value"),
            _input(
                f"Spread of {label}", "" if own is None else wording.exact(own), short(row["spread"]), role="spread"
            ),
        ]
    remarks = [
        *[f"Recorded: {row['recorded'] or 'unknown'}."] * row["changed"],
        *[f"Outside the study's range, {short(row['low'])} to {short(row['high'])}."] * row["out_of_range"],
    ]
    marks = [name.replace("_", "-") for name in ("used", "changed", "out_of_range") if row[name]]
    return html.Div(
        [
            html.Span(label, className="field-name", **aria(hidden=True)),
            *inputs,
            html.Small(" ".join(remarks), className="remark"),
            html.Small(className="refusal", role="alert"),
        ],
        className=" ".join(["field", *marks]),
        **data(variable=row["variable"], recorded=row["recorded"]),
    )


def _input(label: str, value: str, placeholder: str, role: str) -> Any:
    look = {"className": "form-control form-control-sm", "placeholder": placeholder, "autoComplete": "off"}
    return element("input", value=value, **look, **aria(label=label), **data(role=role))
