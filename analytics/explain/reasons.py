"""Which rule decides and how firmly, or which values sway a model that has no rules."""

from typing import Any

import numpy as np
import pandas as pd

from analytics.core import Answer, Context
from analytics.explain import paragraph
from analytics.explain.case import Case
from analytics.explain.risk import class_table
from analytics.explain.rule_list import RuleList
from analytics.study import AnyOf

MOST_RULES_SHOWN = 8
MOST_CONDITIONS_SHOWN = 12
SWAPS = 60


def why(case: Case, _: Context) -> Answer:
    tables = {"classes": class_table(case)}
    if rules := case.judge.rules:
        tables |= _rule_tables(case, rules)
        because = paragraph.from_rules(case, tables["rules"], tables.get("conditions"))
    else:
        influence = _influence(case)
        tables |= {"influence": influence} if len(influence) else {}
        because = paragraph.from_influence(case, influence)
    facts: dict[str, Any] = {
        "because": because,
        "noise": paragraph.on_noise(case, tables["classes"]),
        "risk": paragraph.on_risk(case, tables["classes"]),
        "ruled_out": paragraph.on_ruling_out(case, tables["classes"]),
        "rule_count": len(rules.rules) if rules else 0,
    }
    return Answer(tables, facts=facts | {"paragraph": " ".join(facts[name] for name in ("because", "noise", "risk"))})


def _rule_tables(case: Case, rules: RuleList) -> dict[str, pd.DataFrame]:
    """Of a long list, the rule that decides and those that come nearest to deciding."""
    holding = rules.holding(case.row)
    failing = np.array([len(tests) - sum(tests.values()) for tests in holding])
    decides = (failing == 0) & (np.cumsum(failing == 0) == 1)
    chances = np.full(len(holding), np.nan)
    if rules.has_closed_form:
        chances = rules.chances(case.row[None], case.spreads[None], case.judge.usual)[0]
    nearest = np.lexsort((failing, -chances.round(6), ~decides))[:MOST_RULES_SHOWN]
    listed = [
        {
            "rule": at + 1,
            "condition": rule.condition.describe(case.study.variables) if rules.tests[at] else "otherwise",
            "filter": str(rule.condition) if rules.tests[at] else "",
            "outcome": rule.outcome,
            "decides": decides[at],
            "failing": failing[at],
            "chance": chances[at],
            "covered": rule.covered,
            "correct": rule.correct,
        }
        for at, rule in ((at, rules.rules[at]) for at in sorted(nearest))
    ]
    before = np.cumsum([0, *(len(holding[at]) for at in nearest[:-1])])
    drawn = sorted(nearest[before < MOST_CONDITIONS_SHOWN])
    tests = [(at, column, holds) for at in drawn for column, holds in holding[at].items()]
    tables = {
        "rules": listed,
        "conditions": [_condition(case, rules, *test) for test in tests],
        "stretches": [
            {"test": number, **stretch}
            for number, (at, column, _) in enumerate(tests)
            for stretch in _stretches(case, rules, at, column)
        ],
    }
    return {name: pd.DataFrame(rows) for name, rows in tables.items() if rows}


def _condition(case: Case, rules: RuleList, at: int, column: int, holds: bool) -> dict[str, Any]:
    """A category's `value` is its position, and its `low` and `high` enclose all the positions."""
    variable, test, usual = case.variables[column], rules.tests[at][column], case.judge.usual[column]
    cells = rules.axes[column].chances(case.row[[column]], case.spreads[[column]], usual)[0]
    low, high = np.percentile(usual, [1, 99]) if variable.is_numeric and len(usual) else (-0.5, 0.5)
    return {
        "rule": at + 1,
        "outcome": rules.rules[at].outcome,
        "variable": variable.name,
        "label": variable.label,
        "condition": "either " * isinstance(test, AnyOf) + test.describe(case.study.variables),
        "value": case.row[column],
        "shown": case.text(column),
        "spread": case.spreads[column] if variable.is_numeric else np.nan,
        "holds": holds,
        "chance": min(cells[rules.passing[test]].sum(), 1),
        "low": low,
        "high": high if variable.is_numeric else len(variable.categories) - 0.5,
    }


def _stretches(case: Case, rules: RuleList, at: int, column: int) -> list[dict[str, float]]:
    """Where the test passes."""
    passing = rules.passing[rules.tests[at][column]]
    if case.variables[column].is_numeric:
        return [{"start": start, "stop": stop} for start, stop in rules.axes[column].stretches(passing)]
    return [{"start": position - 0.5, "stop": position + 0.5} for position in np.flatnonzero(passing[:-1])]


def _influence(case: Case) -> pd.DataFrame:
    """How far the model's score for the watched class falls, on average, when one value is swapped for others'."""
    judge, columns = case.judge, np.arange(len(case.row))
    swapped = np.tile(case.row, (len(columns), SWAPS, 1))
    for column in (column for column in columns if len(judge.usual[column])):
        levels = (np.arange(SWAPS) + 0.5) / SWAPS
        swapped[column, :, column] = np.quantile(judge.usual[column], levels, method="inverted_cdf")
    means = judge.scores(swapped.reshape(-1, len(columns)))[:, case.watched].reshape(-1, SWAPS).mean(axis=1)
    table = {
        "variable": case.table.names,
        "label": [each.label for each in case.variables],
        "shown": [case.text(column) for column in columns.tolist()],
        "towards": judge.classes[case.watched],
        "influence": case.scores[case.watched] - means,
    }
    known = pd.DataFrame(table)[~np.isnan(case.row)]
    return known.sort_values("influence", key=abs, ascending=False, ignore_index=True)
