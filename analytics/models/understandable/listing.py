"""The short rules of a subgroup, and how such rules do on patients whom they never saw."""

from collections.abc import Mapping

import pandas as pd

from analytics import wording
from analytics.core import Answer, Context, Note, Rule
from analytics.models import verdict
from analytics.models.reading import Reader
from analytics.models.understandable.clauses import length
from analytics.models.understandable.questions import ShortRules
from analytics.models.understandable.rule_learner import RuleLearner
from analytics.models.understandable.trial import Trial, detection, overall_of


def list_rules(question: ShortRules, context: Context) -> Answer:
    trial = Trial(question, context)
    task, validation, model = trial.task, trial.validated(question.learner), trial.fitted(question.learner)
    said = validation.chosen.said[0]
    by_class = [
        {"class": name, "patients": count, **detection(task.target.values == at, said == at, task)}
        for at, (name, count) in enumerate(zip(task.target.classes, task.target.counts, strict=True))
    ]
    overall, rules = overall_of(validation, model.label), rule_table(model.rules(), trial)
    facts = {**trial.facts, "rules": len(rules), "conditions": length(model.clauses), "limit": model.limit_}
    tables = {"rules": rules, "detection": pd.DataFrame(by_class), "overall": overall}
    models = {**validation.models, question.learner: model}
    notes = (*trial.notes, *_notes(trial, overall.iloc[0]), *unlike_folds(trial, models, question.learner))
    return Answer(tables, _headline(trial, tables, facts), notes, facts, models)


def rule_table(rules: list[Rule], trial: Trial) -> pd.DataFrame:
    """Each rule in words, with the patients whom it decides."""
    table = Reader(trial.study, trial.task).ordered(rules)
    if len(rules) > 1:
        table.loc[len(rules) - 1, "rule"] = "Otherwise"
    return table


def _headline(trial: Trial, tables: dict[str, pd.DataFrame], facts: dict) -> str:
    if not facts["conditions"]:
        only, better = tables["rules"].iloc[0], "better" if facts["balanced"] else "more accurate"
        return (
            f"No rule was found that is clearly {better} than saying “{only['outcome']}” of all "
            f"{trial.study.count(only['patients'])}, which is right for {wording.percent(only['confidence'])} "
            "and finds nobody of another class."
        )
    overall, focus = tables["overall"].iloc[0], tables["detection"].set_index("class").loc[facts["focus"]]
    size = f"{wording.count(facts['rules'] - 1, 'rule')} with {wording.count(facts['conditions'], 'condition')}"
    scores = (
        f"find {wording.percent(focus['sensitivity'])} of “{facts['focus']}” and clear "
        f"{wording.percent(focus['specificity'])} of the rest"
        if len(facts["classes"]) == 2
        else f"are right for {wording.percent(overall['accuracy'])}"
    )
    judgement = "beats" if overall["beats_guessing"] else "does not beat"
    return (
        f"{size}. On unseen {facts['people']}, rules learned this way {scores}, which {judgement} guessing "
        f"({verdict.skill_text(overall, facts['skill_name'])}; {wording.p_value(overall['p'])})."
    )


def _notes(trial: Trial, overall: pd.Series) -> list[Note]:
    target, weights = trial.task.target, trial.task.weights
    usual = int(target.counts.argmax())
    guessing = weights @ (target.values == usual) / weights.sum()
    notes = [
        Note(text="The first rule that holds decides. A rule does not hold on an unknown value unless it says so.")
    ]
    if trial.question.balanced and overall["accuracy"] < guessing:
        text = (
            f"Classes weigh equally here, so a rule marks raised risk rather than the likelier outcome. Saying "
            f"“{target.classes[usual]}” of everyone is right more often ({wording.percent(guessing)} against "
            f"{wording.percent(overall['accuracy'])}), but finds nobody."
        )
        notes.append(Note(text=text, level="caution"))
    return notes


def unlike_folds(trial: Trial, models: Mapping[str, RuleLearner], name: str) -> list[Note]:
    """Otherwise a sensitivity of 0% beside a rule, or of 20% beside none, would look like a miscount."""
    has_rules, folds = length(models[name].clauses) > 0, [each for _, each in trial.held_out(models, name)]
    unlike = sum((length(each.clauses) > 0) != has_rules for each in folds)
    happened = (
        "no rule was kept, so the rules on show may be chance" if has_rules else "a rule was kept, though none is shown"
    )
    text = f"In {unlike} of the {len(folds)} folds {happened}. The scores on unseen patients include those folds."
    return [Note(text=text, level="caution")] if unlike else []
