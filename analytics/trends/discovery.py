"""Subgroup discovery by hand: a tree that grows one chosen split at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from pydantic import Field

from analytics import wording
from analytics.core import Answer, Context, Names, Note, Question
from analytics.core.methods import paragraph, when_measured
from analytics.errors import NotEnoughData, UserError
from analytics.stats.multiplicity import ALPHA, holm
from analytics.study import EVERYONE, Between, Condition, OneOf, Study, Variable
from analytics.trends.cautions import chosen_afterwards
from analytics.trends.outcome import Outcome

if TYPE_CHECKING:
    from analytics.trends.splits import Node

ROOT = 1
EXPLORATORY = (
    "Splits are chosen and tested on the same patients, so a subgroup found here is a hypothesis. "
    "Adjusted p allows for every split tried at that node, and not for your own choices."
)
INCIDENCE = (
    "Rates are cumulative incidence, and count those lost early for as long as they were followed. The t and "
    "chi-squared tests leave them out, so a split takes the log-rank test's p where that is larger."
)
_SPLIT_COLUMNS = ["patients_yes", "patients_no", "mean_yes", "mean_no", "test", "p", "p_adjusted"]


class Discovery(Question):
    kind = "discovery"
    quick = True
    one_row_each = True

    outcome: str = ""
    category: str = ""
    horizon: float = Field(10, gt=0, le=200)
    variables: Names = ()
    """By default all that can't give the outcome away."""
    splits: dict[int, Condition] = Field({}, max_length=31)
    """By node. The root is 1, and node n has the children 2n (yes) and 2n + 1 (no)."""
    node: int = ROOT
    """The node for which splits are suggested."""
    own_split: str = ""
    """A condition to test there, above the suggestions."""
    smallest: int = Field(10, ge=2)
    """Patients with a known outcome on each side of a suggested split."""

    def answer(self, context: Context) -> Answer:
        study = context.study
        outcome = Outcome.of(study, self.outcome, self.category, self.horizon)
        if np.isnan(outcome.values).all():
            raise NotEnoughData(f"“{outcome.label}” is unknown for everyone in this subgroup.")
        if outcome.event and np.isnan(outcome.take(outcome.counted).estimate()[0]):
            raise NotEnoughData(f"Nobody here was followed for {wording.years(self.horizon)}. Choose fewer.")
        paths, variables = dict(self._paths(study, ROOT, EVERYONE)), self._variables(study, outcome)
        if strays := sorted({self.node, *self.splits} - set(paths)):
            raise UserError(f"The tree has no node {strays[0]}. The root is 1, and splitting n makes 2n and 2n + 1.")
        nodes = pd.DataFrame([self._row(study, outcome, variables, number, path) for number, path in paths.items()])
        suggestions, tried = self._suggestions(study, self._node(study, outcome, paths[self.node]), variables)
        notes = [*chosen_afterwards(context), Note(text=EXPLORATORY, level="caution")]
        if unknown := int((~outcome.counted).sum()):
            why = "not at risk" if outcome.event else "whose outcome is unknown"
            notes.append(Note(text=f"Left out: {study.count(unknown)} {why}."))
        if outcome.event:
            notes.append(Note(text=INCIDENCE))
        facts = {"outcome": outcome.label, "is_share": outcome.is_share, "unit": outcome.unit, "tried": tried}
        return Answer(
            {"nodes": nodes, "suggestions": suggestions},
            headline=_headline(study, outcome, nodes),
            notes=tuple(notes),
            facts=facts | {"suggested": _suggested(outcome, suggestions, tried)},
        )

    def methods(self, study: Study) -> str:
        outcome = Outcome.of(study, self.outcome, self.category, self.horizon)
        test = "the chi-squared test (Fisher's where counts were small)" if outcome.is_share else "Welch's t-test"
        incidence = (
            "Rates are Aalen–Johansen cumulative incidence. The chi-squared test leaves out those lost before the "
            "horizon, so where there were any, the log-rank test's p was used if it was larger."
        )
        return paragraph(
            f"A tree for “{outcome.label}” was grown by hand.",
            when_measured(study, (each.name for each in self._variables(study, outcome))),
            "The suggested splits cut numbers at clinical thresholds and rounded deciles, ordered categories at each "
            f"level, and other categories singly, with at least {self.smallest} known outcomes a side. The sides were "
            f"compared by {test}, with Bonferroni's adjustment for all the splits tried at that node.",
            incidence if outcome.event else "",
            "Patients whose value was missing went to neither side.",
        )

    def _paths(self, study: Study, number: int, path: Condition) -> Iterator[tuple[int, Condition]]:
        yield number, path
        if split := self.splits.get(number):
            yield from self._paths(study, 2 * number, path & split)
            yield from self._paths(study, 2 * number + 1, path & _opposite(study, split))

    def _variables(self, study: Study, outcome: Outcome) -> list[Variable]:
        named = study.predictors(self.variables)
        by_hand = [*self.splits.values(), *([Condition.parse(self.own_split)] if self.own_split else [])]
        for name in (*self.variables, *(name for split in by_hand for name in split.variables)):
            if name in study.variables and study.leaks(name, outcome.name):
                raise UserError(f"“{name}” gives the outcome away, or is known only later, so it can't split the tree.")
        return [study.variable(name) for name in named if not study.leaks(name, outcome.name)]

    def _node(self, study: Study, outcome: Outcome, path: Condition) -> Node:
        from analytics.trends.splits import Node

        rows = path.holds(study.patients) & outcome.counted
        return Node(study.patients[rows], outcome.take(rows), self.smallest)

    def _row(
        self, study: Study, outcome: Outcome, variables: list[Variable], number: int, path: Condition
    ) -> dict[str, Any]:
        node, split, made_by = self._node(study, outcome, path), self.splits.get(number), self.splits.get(number // 2)
        mean, low, high = node.outcome.estimate()
        step = EVERYONE if made_by is None else _opposite(study, made_by) if number % 2 else made_by
        row = {
            "node": number,
            "step": wording.capitalised(step.describe(study.variables)),
            "description": wording.capitalised(path.describe(study.variables)),
            "patients": int(path.holds(study.patients).sum()),
            "counted": len(node.patients),
            "cases": node.outcome.known.sum() if outcome.is_share else np.nan,
            "mean": mean,
            "low": low,
            "high": high,
            "condition": str(path),
            "is_leaf": split is None,
        }
        if split is None:
            return row | {"test": "", "p": np.nan, "p_adjusted": np.nan}
        tested, tried = node.split(split), sum(len(node.candidates(each)) for each in variables)
        return row | {"test": tested["test"], "p": tested["p"], "p_adjusted": _bonferroni(tested["p"], tried)}

    def _suggestions(self, study: Study, node: Node, variables: list[Variable]) -> tuple[pd.DataFrame, int]:
        """The best split of each variable, clearest first, and how many were tried."""
        rows: list[dict[str, Any]] = []
        tried = 0
        for variable in variables:
            if candidates := node.candidates(variable):
                tried += len(candidates)
                best, whole = max(candidates, key=lambda each: each[0])[1], node.cases_against_others(variable)
                uncut = {"variable": variable.name, "variable_test": whole.name, "variable_p": whole.p}
                rows.append(_offer(study, node, best) | uncut)
        rows.sort(key=lambda row: np.nan_to_num(row["p"], nan=1))
        if self.own_split:
            rows.insert(0, _offer(study, node, Condition.parse(self.own_split)))
        columns = ["variable", "split", "description", *_SPLIT_COLUMNS, "variable_test", "variable_p"]
        table = pd.DataFrame(rows, columns=columns).fillna({"variable": "", "variable_test": ""})
        adjusted = {"p_adjusted": _bonferroni(table["p"].astype(float), tried)}
        return table.assign(**adjusted, variable_p_adjusted=holm(table["variable_p"])), tried


def _opposite(study: Study, condition: Condition) -> Condition:
    """The negation, said plainly where it can be: “age < 48” rather than “not age ≥ 48”."""
    if isinstance(condition, Between) and condition.high == np.inf:
        return Between(condition.variable, high=condition.low, includes_high=not condition.includes_low)
    if isinstance(condition, OneOf):
        variable = study.variable(condition.variable)
        rest = tuple(category for category in variable.categories if category not in condition.categories)
        if rest and (variable.kind == "ordinal" or len(rest) == 1):
            return OneOf(variable.name, rest)
    return ~condition


def _offer(study: Study, node: Node, split: Condition) -> dict[str, Any]:
    tested = node.split(split)
    return {"split": str(split), "description": wording.capitalised(split.describe(study.variables)), **tested}


def _bonferroni(p: Any, tried: int) -> Any:
    return np.minimum(p * max(tried, 1), 1)


def _headline(study: Study, outcome: Outcome, nodes: pd.DataFrame) -> str:
    root, leaves = nodes.iloc[0], nodes[nodes["is_leaf"] & nodes["mean"].notna()]
    form = "a risk of {} among" if outcome.event else "{} of" if outcome.is_share else "{} on average in"
    overall = f"{outcome.label}: {form.format(outcome.text(root['mean']))} {study.count(root['counted'])}"
    if len(nodes) == 1 or leaves.empty:
        return f"{overall}."
    top = leaves.loc[leaves["mean"].idxmax()]
    where = wording.in_sentence(top["description"])
    return f"{overall}. It is highest, at {outcome.text(top['mean'])}, in the {top['counted']:,} where {where}."


def _suggested(outcome: Outcome, suggestions: pd.DataFrame, tried: int) -> str:
    tested = suggestions.dropna(subset="p")
    if tested.empty:
        return "No split can be tested here: the node is too small, or its outcome doesn't vary."
    best = tested.loc[tested["p"].idxmin()]
    verdict = "the clearest is" if best["p_adjusted"] < ALPHA else "none is clearly more than chance. The nearest is"
    return (
        f"Of {wording.count(tried, 'split')} tried, {verdict} {wording.in_sentence(best['description'])}: "
        f"{outcome.text(best['mean_yes'])} against {outcome.text(best['mean_no'])} "
        f"({wording.p_value(best['p_adjusted'], 'adjusted p')})."
    )
