"""A tree that the user grows one split at a time."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from dash import html

from analytics import Answer, Study, wording
from analytics.trends import Discovery
from analytics.trends.discovery import ROOT
from analytics.trends.outcome import mean_text
from components.address import go
from components.widgets import Choice, Choices, Column, Custom, Number, Panel, Table, Text, options
from components.widgets.controls import Settings
from components.widgets.elements import aria, button
from components.widgets.views import Options, Shown

_TREE = ("splits", "node", "own_split")


def _growing(splits: Mapping[str, str], node: int) -> str:
    return go(settings={"discovery.splits": splits or None, "discovery.node": node, "discovery.own_split": None})


def _pruned(answer: Answer, node: int) -> dict[str, str]:
    """The splits without this node's and those below it. Halving a node's number gives its parent's."""

    def is_below(other: int) -> bool:
        return other == node or (other > node and is_below(other // 2))

    return {key: split for key, split in answer.provenance.question["splits"].items() if not is_below(int(key))}


def _tree(shown: Shown) -> html.Div:
    nodes = shown.answer.tables["nodes"].set_index("node", drop=False)
    tree = html.Ul(_branch(shown.answer, nodes, ROOT))
    return html.Div(tree, className="discovery-tree", tabIndex=0, role="group", **aria(label="Tree"))


def _branch(answer: Answer, nodes: pd.DataFrame, number: int) -> html.Li:
    node = nodes.loc[number]
    if node["is_leaf"]:
        return html.Li(_box(answer, node))
    test = f"{wording.capitalised(node['test'])}, {wording.p_value(node['p_adjusted'], 'adjusted p')}"
    children = html.Ul([_branch(answer, nodes, 2 * number + side) for side in (0, 1)])
    return html.Li([_box(answer, node), html.Span(test if node["test"] else "No test", className="test"), children])


def _box(answer: Answer, node: pd.Series) -> html.Div:
    number, facts, question = int(node["node"]), answer.facts, answer.provenance.question
    is_open = number == question["node"]
    actions = [
        None if is_open else button("Split here", _growing(question["splits"], number), "link"),
        None if node["is_leaf"] else button("Prune", _growing(_pruned(answer, number), number), "link"),
        None if number == ROOT else button("Make subgroup", _choosing(node["condition"]), "link"),
    ]
    counted = f"{node['cases']:,.0f} of {node['counted']:,}" if facts["is_share"] else f"n = {node['counted']:,}"
    unknown = f", {node['patients'] - node['counted']:,} left out" if node["patients"] > node["counted"] else ""
    return html.Div(
        [
            html.Div(node["step"], className="step"),
            html.Div(_estimate(node, facts)),
            html.Small(counted + unknown),
            html.Div(actions, className="moves"),
        ],
        className="node open" if is_open else "node",
        **aria(current=is_open),
    )


def _estimate(node: pd.Series, facts: Mapping[str, Any]) -> list[Any]:
    if pd.isna(node["mean"]):
        return ["No estimate"]
    mean, low, high = (mean_text(node[part], is_share=facts["is_share"]) for part in ("mean", "low", "high"))
    return [html.Strong(f"{mean} {facts['unit']}"), None if pd.isna(node["low"]) else html.Small(f" {low} to {high}")]


def _choosing(condition: str) -> str:
    return go(where=condition, settings={f"discovery.{field}": None for field in _TREE})


def _measure(answer: Answer, field: str, label: str) -> Column:
    if answer.facts["is_share"]:
        return Column(field, label.format("Rate"), "percent", width=90)
    return Column(field, label.format("Mean"), "number", digits=2, width=90, help=answer.facts["unit"])


def _node_columns(answer: Answer) -> list[Column]:
    return [
        Column("description", "Node"),
        Column("counted", "Counted", "count"),
        _measure(answer, "mean", "{}"),
        _measure(answer, "low", "95% from"),
        _measure(answer, "high", "to"),
        Column("p_adjusted", "Adjusted p of its split", "p"),
    ]


def _suggestions(answer: Answer, _: Options) -> pd.DataFrame:
    table, node = answer.tables["suggestions"], answer.provenance.question["node"]
    kept = _pruned(answer, node)
    return table.assign(go=[_growing({**kept, str(node): split}, 2 * node) for split in table["split"]])


def _suggestion_columns(answer: Answer) -> list[Column]:
    uncut = [
        Column("variable_test", "Test of the whole variable", width=120, help="Cases against others, with no cut"),
        Column("variable_p", "Its p", "p", width=85),
    ]
    return [
        Column("description", "Split", width=200, wrap=True),
        Column("patients_yes", "n if yes", "count", width=80),
        _measure(answer, "mean_yes", "{} if yes"),
        Column("patients_no", "n if no", "count", width=80),
        _measure(answer, "mean_no", "{} if no"),
        Column("p_adjusted", "Adjusted p", "p", help="Allows for every split tried at this node"),
        Column("p", "p", "p", width=85),
        *(uncut if answer.facts["is_share"] else []),
    ]


def _suggestions_title(answer: Answer) -> str:
    node = answer.provenance.question["node"]
    path = answer.tables["nodes"].set_index("node").at[node, "description"]
    return "Which split comes first?" if node == ROOT else f"Which split next, where {wording.in_sentence(path)}?"


def _categories(study: Study, settings: Settings) -> dict[Any, str]:
    variable = study.variables.get(settings["outcome"])
    return {category: category for category in variable.categories} if variable else {}


DISCOVERY = Panel(
    name="discovery",
    question=Discovery,
    defaults=lambda study: {"outcome": study.default_outcome},
    controls=[
        Choice("outcome", "Outcome", options.outcomes, resets=("category", *_TREE)),
        Choice(
            "category", "Category", _categories, placeholder="The last", when=lambda *given: bool(_categories(*given))
        ),
        Number("horizon", "Within (years)", when=lambda study, settings: settings["outcome"] in study.events),
        Choices("variables", "Split on", options.predictors, placeholder="Everything known at entry"),
    ],
    expert=[
        Text(
            "own_split", "Try a split of your own", placeholder="age >= 48", help="It is listed first, with its test."
        ),
        Number("smallest", "Fewest patients a side"),
    ],
    views=[
        Custom(
            name="tree",
            title="Which subgroups stand out?",
            table="nodes",
            render=_tree,
            analysed=lambda answer: answer.tables["nodes"]["counted"].head(1),
            slide=Table(name="tree", title="Which subgroups stand out?", table="nodes", columns=_node_columns),
            hint="Each box gives its 95% interval. The risk of an event allows for those lost early, so it can exceed "
            "the plain share. A patient whose value is missing goes to neither branch.",
        ),
        Table(
            name="suggestions",
            title=_suggestions_title,
            table="suggestions",
            rows=_suggestions,
            columns=_suggestion_columns,
            sentence=lambda answer, _: answer.facts["suggested"],
            sortable=True,
            hint="The best split of each variable. Click a row to grow the tree with it.",
        ),
    ],
)
