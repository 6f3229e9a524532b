"""Questions about one target: how well each learner predicts it, in a subgroup or in each group."""

from typing import ClassVar

import pandas as pd

from analytics import wording
from analytics.core import Answer, Context, Note
from analytics.core.methods import paragraph
from analytics.errors import NotEnoughData
from analytics.models.names import BASELINE, ENSEMBLE
from analytics.models.settings import PUBLISHED_FOR_NUMBERS, Predicting
from analytics.study import Study


class Classifiers(Predicting):
    """Any target from any predictors."""

    kind = "classifiers"
    for_classes: ClassVar[tuple[str, ...]] = (
        *("naive_bayes", "mlp", "svm", "knn", "id3", "c45", "ridor"),
        *("logistic", "boosting", ENSEMBLE),
    )
    for_numbers: ClassVar[tuple[str, ...]] = (*PUBLISHED_FOR_NUMBERS, "linear", "boosting")

    def answer(self, context: Context) -> Answer:
        from analytics.models.evaluation import evaluate

        return evaluate(self, context)

    def methods(self, study: Study) -> str:
        rivals = max(len({*self.learners_for(is_numeric)} - {BASELINE, ENSEMBLE}) for is_numeric in (False, True))
        choosing = (
            "The validated estimate chooses a learner inside each fold, by its skill when each half of the training "
            "data predicts the other."
        )
        return paragraph(
            self._task_methods(study),
            self._validation_methods(),
            choosing if rivals > 1 else "",
            "Intervals are Wilson's for shares and Newcombe's for the AUC, on Kish's effective count. Those of errors "
            "are Student's or, if relative, by the delta method.",
        )


class RiskModel(Classifiers):
    """Kléma's model: Naive Bayes on the leading predictors of a chi-squared ranking."""

    kind = "risk_model"
    for_classes = for_numbers = ("selective_bayes",)

    def methods(self, study: Study) -> str:
        return (
            f"{super().methods(study)} Inside each fold, predictors were ranked by their χ² p-value, with numbers in "
            "quartiles, and the first three with Cramér's V of at most 0.3 between them were kept."
        )


class CauseOfDeath(Classifiers):
    """Among those who died."""

    kind = "cause_of_death"

    def target_in(self, study: Study) -> str:
        if not (target := self.target or study.about.suggested.cause_of_death):
            raise NotEnoughData("This study names no cause of death. If a variable holds one, give it as the target.")
        return target


class ClassifiersByGroup(Classifiers):
    """The same question in each main group, under the subgroup's filters."""

    kind = "classifiers_by_group"

    def answer(self, context: Context) -> Answer:
        from analytics.models.verdict import judged

        answers, notes = self._ask_each_group(context)
        first = next(iter(answers.values()))
        tables: dict[str, pd.DataFrame] = {
            name: pd.concat({group: each.tables[name] for group, each in answers.items()}, names=["group"])
            .reset_index("group")
            .reset_index(drop=True)
            for name in ("scores", "overall", "best")
            if name in first.tables
        }
        tables["overall"] = overall = judged(tables["overall"])
        classes = dict.fromkeys(label for each in answers.values() for label in each.facts["classes"])
        facts = {
            name: first.facts[name] for name in ("target", "target_label", "unit", "focus", "skill_name", "people")
        }
        facts |= {
            "classes": list(classes),
            "conditions": {
                label: text for each in answers.values() for label, text in each.facts["conditions"].items()
            },
            "labels": {name: label for each in answers.values() for name, label in each.facts["labels"].items()},
            "groups": {group: each.facts["patients"] for group, each in answers.items()},
            "patients": sum(each.facts["patients"] for each in answers.values()),
        }
        headline = _by_group_headline(overall, facts["target_label"])
        return Answer(tables, headline, tuple(notes), facts, across_groups=True)

    def _ask_each_group(self, context: Context) -> tuple[dict[str, Answer], list[Note]]:
        groups = [group.name for group in context.cohort.main_groups]
        if not groups:
            raise NotEnoughData(
                "This study has no named groups to compare. Use Scores, with a filter for each in turn."
            )
        question, answers, notes = Classifiers(**dict(self)), {}, []
        for position, group in enumerate(groups):
            context.progress(position / len(groups), f"Fitting the learners in {group}")
            try:
                answers[group] = context.ask(question, context.subgroup.in_group(group))
            except NotEnoughData as error:
                notes.append(Note(text=f"{group}: {error}", level="caution"))
        if not answers:
            raise NotEnoughData(" ".join(note.text for note in notes))
        for group, answer in answers.items():
            for note in answer.notes:
                shared = all(note in each.notes for each in answers.values())
                notes.append(note if shared else note.model_copy(update={"text": f"{group}: {note.text}"}))
        return answers, notes

    def methods(self, study: Study) -> str:
        return f"{super().methods(study)} Each group was modelled by itself, and p was adjusted across groups too."


def _by_group_headline(overall: pd.DataFrame, target: str) -> str:
    beaten = overall.groupby("group", sort=False)["beats_guessing"].any()
    yes, no = beaten.index[beaten], beaten.index[~beaten]
    if yes.empty:
        return f"No learner beats guessing for {wording.in_sentence(target)} in {wording.listing(no, 'or')}."
    rest = f", but none does in {wording.listing(no, 'or')}" if len(no) else ""
    return f"At least one learner beats guessing for {wording.in_sentence(target)} in {wording.listing(yes)}{rest}."
