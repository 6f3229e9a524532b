"""The rule browser, for any answer with a `rules` table: a grid, two charts that follow it, and the selected rule.

A panel uses it with `views=[*BROWSER]`, `follow_ups=selected_rule` and `embeds=[SELECTED]`.
"""

from collections.abc import Sequence
from typing import Any

import dash_bootstrap_components as dbc
import pandas as pd
from dash import html

from analytics import Answer, wording
from analytics.rules.sentences import CONFIRMED, Row
from components.figures.rules.overview import rule_matrix, rule_scatter
from components.pages.rules.detail import COUNTED, SELECTED, rule_fields
from components.widgets import Chart, Column, Custom, Shown, Table, embed, go, grid, message
from components.widgets.elements import aria, data
from components.widgets.tables import LOOK, MOST_GRID_ROWS, MOVE
from components.widgets.views import Options

ADJUSTED_P = Column(
    "p_adjusted",
    "Adjusted p",
    "p",
    width=78,
    help="Allows for every rule that was tested on these patients. Confirmed at 0.05 or less.",
)
_CHECKS = (
    Column("p_permutation", "Permutation p", "p", width=100, help="Westfall and Young's adjusted p"),
    Column(
        "splits_survived",
        "Splits survived",
        "count",
        width=76,
        help="Splits in whose two halves it met the thresholds and pointed the same way. This is no test.",
    ),
    Column(
        "train_confidence",
        "Share in the searched half",
        "percent",
        width=96,
        help="Of those who meet the “if” there, the share with the outcome",
    ),
)


def side_columns(rules: pd.DataFrame) -> list[Column]:
    among = [Column("condition", "Where", width=140, wrap=True)] if (rules["condition"] != "").any() else []
    sides = [Column("antecedent", "If", width=190, wrap=True), Column("consequent", "Then", width=130, wrap=True)]
    if rules["consequent"].nunique() == 1:
        # Said once, which leaves room for the figures.
        sides = [Column("antecedent", f"If …, then {rules['consequent'].iloc[0]}", width=162, wrap=True)]
    return [*among, *sides, Column("evidence", "Evidence", width=102)]


def rule_grid(shown: Shown, rules: pd.DataFrame, columns: Sequence[Column], moves: Sequence[str]) -> Any:
    """A grid under a toolbar that assets/rules.js works. Near-copies start folded."""
    if rules.empty:
        return message("No rule is left to show. Loosen the threshold named above, or widen the subgroup.")
    folded = rules["cover"] != rules["rule"]
    copies = rules["rule"].map(rules["cover"][folded].value_counts())
    rows = rules.assign(copies=copies, **{LOOK: rules["evidence"] + folded.map({True: " folded", False: ""})})
    rows[MOVE] = pd.Series(moves, rules.index[: len(moves)])
    similar = Column("copies", "Near-copies", "count", width=62, help="Rules about nearly the same patients")
    toolbar = [
        dbc.Input(type="search", placeholder="Find in the rules…", className="rule-search", autocomplete="off"),
        _toggle("Confirmed only", "confirmed"),
        _toggle(f"Show {wording.count(folded.sum(), 'near-copy', 'near-copies')}", "unfold") if folded.any() else None,
        html.Span(className="rule-count", role="status"),
    ]
    selection = {"mode": "singleRow", "checkboxes": False, "enableClickSelection": True}
    columns = [*columns, similar] if folded.any() else columns
    height = min(430, 150 + 62 * int((~folded).sum()))
    table = grid(rows, columns, f"{shown.panel}-rules-grid", height=height, rowSelection=selection)
    return html.Div([html.Div(toolbar, className="rule-toolbar"), table], className="rule-browser")


def selected_rule(shown: Shown) -> Any:
    """The rule that was clicked, or else the first."""
    rules = shown.answer.tables.get("rules")
    if rules is None or rules.empty:
        return None
    facts = shown.answer.facts
    return embed(SELECTED, **rule_fields(rules.iloc[0]), lower=facts["lower"], holdout_seed=facts.get("holdout_seed"))


def _toggle(label: str, name: str) -> html.Button:
    return html.Button(label, className="rule-toggle", **data(toggle=name), **aria(pressed=False))


def _select(rule: Row, first: Row) -> str:
    # The first rule's condition is the panel's preset, so a rule with none must override it.
    fields = rule_fields(rule) | ({"condition": rule["condition_where"] or "True"} if first["condition_where"] else {})
    return go(settings={f"{SELECTED.name}.{field}": value for field, value in fields.items()}, reveal=SELECTED.name)


def _rows(answer: Answer) -> pd.DataFrame:
    rules = answer.tables["rules"]
    return rules.assign(patients=rules["a"] + rules["b"])


def _columns(answer: Answer) -> list[Column]:
    rules, timed = answer.tables["rules"], answer.facts.get("timed")
    risk = "Their chance of the event in that time" if timed else "The share of them with the outcome"
    return [
        *side_columns(rules),
        Column("patients", answer.provenance.people.capitalize(), "count", width=72, help="Those who meet the “if”"),
        Column("risk", "Risk" if timed else "Confidence", "percent", width=68 if timed else 94, help=risk),
        Column("risk_without", "Otherwise", "percent", width=86, help="The same among everyone else"),
        ADJUSTED_P,
        Column("ratio", "Risk ratio", "number", width=52, help="The risk with the “if” over the risk otherwise"),
        *(column for column in _CHECKS if column.field in rules),
        Column("lift", "Lift", "number", width=46, help="Confidence over the share among all who were counted"),
    ]


def _browser(shown: Shown) -> Any:
    rules = _rows(shown.answer)
    sides = rules.head(MOST_GRID_ROWS).filter(like="_where").to_dict("records")
    return rule_grid(shown, rules, _columns(shown.answer), [_select(rule, sides[0]) for rule in sides])


def without_near_copies(rules: pd.DataFrame) -> pd.DataFrame:
    return rules[rules["cover"] == rules["rule"]]


def _scatter_sentence(answer: Answer, _: Options) -> str:
    rules = answer.tables["rules"]
    if rules["lift"].isna().all():
        return ""
    extreme = rules.loc[rules["lift"].idxmin() if answer.facts.get("lower") else rules["lift"].idxmax()]
    return (
        f"The most extreme lift, {wording.number(extreme['lift'])}, rests on {extreme['a'] + extreme['b']:,} "
        f"{answer.provenance.people} and is {extreme['evidence']}."
    )


def _matrix_sentence(answer: Answer, _: Options) -> str:
    rules = answer.tables["rules"]
    joint = rules[rules["length"] > 1]
    confirmed = (joint["evidence"] == CONFIRMED).sum()
    if joint.empty:
        return "No rule combines two conditions."
    return f"Combinations make {len(joint):,} of the {len(rules):,} rules, with {confirmed or 'none'} confirmed."


_TITLE = "Which rules hold, and how far can they be trusted?"
GRID = Custom(
    name="rules",
    title=_TITLE,
    table="rules",
    render=_browser,
    analysed=COUNTED,
    slide=Table(
        name="rules",
        title=_TITLE,
        table="rules",
        rows=lambda answer, _: _rows(answer),
        sortable=True,
        unfiltered=without_near_copies,
        columns=_columns,
    ),
    hint="A confirmed rule stands after allowing for every rule tested on these patients. An exploratory one may "
    "well be chance. Near-copies of a better rule are folded away. A risk is a dash if none of its patients was "
    "followed for the whole time. Click a rule to examine it.",
)
BROWSER = (
    GRID,
    Chart(
        name="rule-scatter",
        title="How common and how strong is each rule?",
        table="rules",
        draw=rule_scatter,
        analysed=COUNTED,
        sentence=_scatter_sentence,
        hint="Support is the share who have both the “if” and the outcome. Lift is how many times commoner the outcome "
        "is with the “if” than in everyone. Click a point for its rule; the list's filters apply here too.",
        half=True,
    ),
    Chart(
        name="rule-matrix",
        title="Which variables work together?",
        table="rules",
        draw=rule_matrix,
        analysed=COUNTED,
        sentence=_matrix_sentence,
        hint="A square is the best listed rule with both variables; on the diagonal, with one. Outlined if confirmed.",
        half=True,
    ),
)
