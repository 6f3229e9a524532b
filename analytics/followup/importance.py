"""Which predictors matter most, by ETree and by LASSO, and does either predict better than guessing?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analytics import wording
from analytics.core import Answer, Context, Note
from analytics.errors import NotEnoughData, UserError
from analytics.followup import etree
from analytics.followup.lasso import Lasso, responses
from analytics.followup.questions import Importance
from analytics.models.folds import assign_folds
from analytics.models.task import Task, make_task
from analytics.rules.attributes import Attribute
from analytics.stats.intervals import Z95
from analytics.study import Study, Variable

FOLDS = 5
MOST_CELLS = 20_000_000
METHODS = {"etree": "ETree", "lasso": "LASSO"}


@dataclass(frozen=True, eq=False)
class Ranking:
    """What both methods learn from some patients, and say of the others."""

    etree: np.ndarray
    lasso: np.ndarray
    direction: np.ndarray
    trees: int
    etree_right: np.ndarray
    lasso_loss: np.ndarray
    guess_loss: np.ndarray


@dataclass(frozen=True, eq=False)
class Work:
    question: Importance
    task: Task
    codes: np.ndarray
    classes: np.ndarray
    """The predictors and the target in categories, for ETree."""
    target_cuts: tuple[float, ...]


def rank_predictors(question: Importance, context: Context) -> Answer:
    study = context.study
    task = make_task(study, question.target or study.default_outcome, question.predictors, question.horizon, FOLDS)
    work = _prepare(question, study, task)
    fold = assign_folds(task.target, FOLDS, question.seed)
    rankings = []
    for ranking in context.map(_rank, work, [fold == each for each in (-1, *range(FOLDS))]):  # no row is in fold −1
        rankings.append(ranking)
        context.progress(len(rankings) / (FOLDS + 1), "Ranking, then checking on held-out patients")
    whole, *held_out = rankings
    table = _importance(study, task, whole)
    scores = _scores(work.classes[np.argsort(fold, kind="stable")], held_out)
    target = task.outcome.variable
    return Answer(
        tables={"importance": table, "scores": scores},
        headline=_headline(wording.in_sentence(target.label), table, scores),
        notes=(*_notes(study, work), *task.notes),
        facts={
            "target": target.label,
            "classes": task.target.classes,
            "patients": len(task.target),
            "trees": whole.trees,
        },
    )


def _prepare(question: Importance, study: Study, task: Task) -> Work:
    table, target = task.table, task.target
    if (cells := len(table) * int(np.maximum(table.sizes - 1, 1).sum())) > MOST_CELLS:
        raise UserError(
            f"Patients times predictors and their categories come to {cells:,}, and the limit is {MOST_CELLS:,}. "
            "Choose fewer predictors or a smaller subgroup."
        )
    known = study.take(np.isin(np.arange(len(study)), task.rows))
    codes = np.column_stack([Attribute.of(known, name).codes for name in table.names])
    if not target.is_numeric:
        return Work(question, task, codes, target.values, ())
    binned = Attribute.of(known.with_variable(task.outcome.variable, target.values), task.outcome.variable.name)
    if np.ptp(binned.codes) == 0:
        raise NotEnoughData(f"{task.outcome.variable.label} lies on one side of its thresholds for everyone here.")
    return Work(question, task, codes, binned.codes, binned.cuts)


def _rank(work: Work, held_out: np.ndarray) -> Ranking:
    question, seen = work.question, ~held_out
    table, target = work.task.table.take(seen), work.task.target.take(seen)
    grower = etree.ETree(work.codes[seen], work.classes[seen], question.alternatives, question.depth, question.trees)
    trees = grower.trees()
    lasso = Lasso.fit(table, target, question.seed)
    sizes, signs = lasso.importance(table, target)
    actual = responses(work.task.target)
    return Ranking(
        etree=etree.importance(trees, len(table.names)),
        lasso=sizes,
        direction=signs,
        trees=sum(bool(tree.branches) for tree in trees),
        etree_right=trees[0].predict(work.codes[held_out]) == work.classes[held_out],
        lasso_loss=((actual - lasso.predict(work.task.table))[held_out] ** 2).sum(axis=1),
        guess_loss=((actual[held_out] - actual[seen].mean(axis=0)) ** 2).sum(axis=1),
    )


def _importance(study: Study, task: Task, whole: Ranking) -> pd.DataFrame:
    variables = [study.variables[name] for name in task.table.names]
    table = pd.DataFrame({"variable": task.table.names, "label": [each.label for each in variables]})
    for method in METHODS:
        table[method] = getattr(whole, method)
        table[f"{method}_rank"] = table[method].where(table[method] > 0).rank(method="min", ascending=False)
    table["direction"] = [_direction(each, sign) for each, sign in zip(variables, whole.direction, strict=True)]
    strength = (table[list(METHODS)] / table[list(METHODS)].max()).sum(axis=1)
    return table.iloc[np.argsort(-strength, kind="stable")].reset_index(drop=True)


def _direction(variable: Variable, sign: float) -> str:
    """The side of the predictor that goes with a larger target, or with its last class."""
    if not sign:
        return ""
    return (variable.categories if len(variable.categories) == 2 else ("lower", "higher"))[int(sign > 0)]


def _scores(classes: np.ndarray, held_out: list[Ranking]) -> pd.DataFrame:
    right, loss, guess = (
        np.concatenate([getattr(each, name) for each in held_out])
        for name in ("etree_right", "lasso_loss", "guess_loss")
    )
    recalls = pd.Series(right).groupby(classes).agg(["mean", "sum", "size"])
    # Agresti and Coull's two added successes and failures keep a tiny class from looking certain.
    shrunk = (recalls["sum"] + 2) / (recalls["size"] + 4)
    accuracy_error = np.sqrt((shrunk * (1 - shrunk) / recalls["size"]).sum()) / len(recalls)
    unexplained = loss.sum() / guess.sum()
    explained_error = (loss - unexplained * guess).std(ddof=1) / np.sqrt(len(loss)) / guess.mean()
    return pd.DataFrame(
        [
            _score("ETree", "balanced accuracy", recalls["mean"].mean(), accuracy_error, 1 / len(recalls)),
            _score("LASSO", "variance explained", 1 - unexplained, explained_error, 0),
        ]
    )


def _score(method: str, measure: str, score: float, error: float, guessing: float) -> dict[str, Any]:
    low, high = score - Z95 * error, min(score + Z95 * error, 1)
    row = {"method": method, "measure": measure, "score": score, "low": low, "high": high, "guessing": guessing}
    return {**row, "beats_guessing": bool(low > guessing + 1e-9)}


def _headline(target: str, table: pd.DataFrame, scores: pd.DataFrame) -> str:
    etree_first, lasso_first = (
        wording.listing(map(wording.in_sentence, table["label"][table[f"{method}_rank"] == 1])) for method in METHODS
    )
    if not etree_first and not lasso_first:
        return f"Neither ETree nor LASSO finds any predictor of {target}."
    if etree_first == lasso_first:
        leaders = f"ETree and LASSO both put {etree_first} first"
    else:
        leaders = f"ETree puts {etree_first or 'nothing'} first, and LASSO puts {lasso_first or 'nothing'} first"
    match list(scores["method"][scores["beats_guessing"]]):
        case []:
            worth = "neither clearly beats guessing, so the order may be noise"
        case [method]:
            worth = f"only {method} clearly beats guessing"
        case _:
            worth = "both beat guessing"
    return f"For {target}, {leaders}; on held-out data {worth}."


def _notes(study: Study, work: Work) -> list[Note]:
    texts = ["Importance is not cause, and of two predictors that say the same thing, one may hide the other."]
    if (target := work.task.outcome.variable).is_numeric:
        cuts = wording.listing(map(wording.exact, work.target_cuts))
        texts.append(f"For ETree, {wording.in_sentence(target.title)} was cut at {cuts}. LASSO uses the number itself.")
    texts += [f"Left out, {reason}: {study.count(n)}." for reason, n in work.task.left_out.items()]
    return [Note(text=text) for text in texts]
