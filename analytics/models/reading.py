"""A fitted tree's nodes and any readable model's rules, each with the patients that it holds."""

from collections import Counter
from heapq import nlargest
from typing import Any

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Answer, Context, Note, Rule
from analytics.models import verdict
from analytics.models.catalogue import candidates_for
from analytics.models.learners.trees import Tree
from analytics.models.readable import TreeOrRules
from analytics.models.scoring import scores_of, weighted_share, with_interval
from analytics.models.task import Task, make_task
from analytics.models.validation import validate
from analytics.study import AllOf, Condition, Known, Study

MOST_ROWS = 300


def read_model(question: TreeOrRules, context: Context) -> Answer:
    study = context.study
    task = make_task(study, question.target_in(study), question.predictors, question.horizon, question.folds)
    candidates = candidates_for(question, task)
    validation = validate(task, candidates, question, context.map, context.progress)
    model: Any = candidates[question.learner].learner.fit(task.table, task.target)
    overall = verdict.judged(
        pd.DataFrame([{"label": model.label, **scores_of(validation, validation.chosen).overall()}])
    )
    reader, rules = Reader(study, task), [rule for rule in model.rules() if rule.covered]
    notes = verdict.task_notes(task, study)
    if isinstance(model, Tree):
        tables = {"rules": reader.leaves(rules), **reader.nodes(model)}
        if question.learner == "c45":
            text = "A patient who lacks a tested value is counted as far down the tree as their values are known."
            notes.append(Note(text=text))
        if model.balanced:
            text = "Classes were weighed equally, so a leaf names the class most enriched in it, not the likeliest."
            notes.append(Note(text=text, level="caution"))
    else:
        tables = {"rules": reader.ordered(rules)}
    if len(rules) > MOST_ROWS:
        notes.append(Note(text=f"The table lists {MOST_ROWS} of the {len(rules):,} rules.", level="caution"))
    size = f"It has {wording.count(len(rules), 'rule')}." if len(rules) > 1 else "Fitted to everyone, it keeps no test."
    facts = {**verdict.task_facts(task, study), "rules": len(rules), "ordered": not isinstance(model, Tree)}
    headline = f"{verdict.headline(task, overall, {}, study)} {size}"
    return Answer({**tables, "overall": overall}, headline, tuple(notes), facts, {question.learner: model})


class Reader:
    """Counts the task's patients that rules hold, and words the rules."""

    def __init__(self, study: Study, task: Task) -> None:
        self.task, self.patients, self.catalogue = task, study.patients.iloc[task.rows], study.variables
        self.counted = task.condition()

    def leaves(self, rules: list[Rule]) -> pd.DataFrame:
        largest = nlargest(MOST_ROWS, rules, key=lambda rule: rule.covered)
        return pd.DataFrame([self._row(rule, rule.condition, rule.condition.holds(self.patients)) for rule in largest])

    def ordered(self, rules: list[Rule]) -> pd.DataFrame:
        """A rule's patients are those whom no earlier rule took."""
        rules = rules[:MOST_ROWS]
        holds = np.array([rule.condition.holds(self.patients) for rule in rules] + [np.ones(len(self.patients), bool)])
        first, rows = holds.argmax(axis=0), []
        for position, rule in enumerate(rules):
            takers = np.setdiff1d(first[holds[position]], position)
            passed = [self._fails(rules[earlier].condition) for earlier in takers]
            rows.append(self._row(rule, AllOf.of(rule.condition, *passed), first == position))
        return pd.DataFrame(rows)

    def _fails(self, condition: Condition) -> Condition:
        """A rule that is unknown for a patient has failed, where a plain negation would be unknown too."""
        parts = condition.parts if isinstance(condition, AllOf) else (condition,)
        unsure = (name for part in parts if part.test(self.patients).isna().any() for name in part.variables)
        return ~AllOf.of(condition, *map(Known, dict.fromkeys(unsure)))

    def nodes(self, tree: Tree) -> dict[str, pd.DataFrame]:
        """The heaviest nodes, in depth-first order, and the classes' shares in each."""
        nodes = [node for node in tree.nodes() if node.rule.covered]
        listed = nlargest(MOST_ROWS, enumerate(nodes), key=lambda each: round(each[1].rule.covered, 6))
        branches = Counter(node.parent for node in nodes)
        rows, shares, classes = [], [], self.task.target.classes
        for _, node in sorted(listed):
            members = node.rule.condition.holds(self.patients)
            place = {
                "node": node.number,
                "parent": node.parent,
                "is_leaf": node.is_leaf,
                "branches": branches[node.number],
            }
            branch = wording.capitalised(node.branch.describe(self.catalogue))
            rows.append({**place, "branch": branch, **self._row(node.rule, node.rule.condition, members)})
            weights = np.bincount(self.task.target.values[members], self.task.weights[members], len(classes))
            for label, weight in zip(classes, weights, strict=True):
                shares.append({"node": node.number, "class": label, "share": weight / (weights.sum() or np.nan)})
        return {"nodes": pd.DataFrame(rows), "shares": pd.DataFrame(shares)}

    def _row(self, rule: Rule, selects: Condition, members: np.ndarray) -> dict[str, Any]:
        target, weights = self.task.target, self.task.weights
        in_class = target.values == target.classes.index(rule.outcome)
        share = weighted_share(weights @ (members & in_class), weights @ members, self.task.squares @ members)
        return {
            "rule": wording.capitalised(rule.condition.describe(self.catalogue)),
            "outcome": rule.outcome,
            "patients": int(members.sum()),
            "correct": int((members & in_class).sum()),
            **with_interval("confidence", map(float, share)),
            "prevalence": weights @ in_class / weights.sum(),
            "condition": str(selects & self.counted),
        }
