"""What every cross-validated question shares."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, field_validator

from analytics import wording
from analytics.core import Names, Question
from analytics.core.methods import clock_start, labelled, paragraph, when_measured
from analytics.errors import unknown
from analytics.models.names import LABELS
from analytics.study import Study

PUBLISHED = ("naive_bayes", "mlp", "svm", "knn", "c45", "ridor")
PUBLISHED_FOR_NUMBERS = ("mlp", "svm", "knn")
QUICKEST = ("naive_bayes", "selective_bayes", "logistic", "linear")
LEARNER_SETS = {"usual": tuple(LABELS), "quick": (*QUICKEST, "c45", "boosting"), "quickest": QUICKEST}
TUNING = ("k", "max_depth", "min_leaf", "max_conditions", "balanced")
Horizon = Annotated[float, Field(ge=0.01, le=150)]


class Validated(Question):
    for_classes: ClassVar[tuple[str, ...]] = PUBLISHED
    for_numbers: ClassVar[tuple[str, ...]] = (*PUBLISHED_FOR_NUMBERS, "linear")

    learners: Names = ()
    """By default, the question's usual ones that suit the target."""
    learner_set: Literal["usual", "quick", "quickest"] = "usual"
    """Narrows those usual ones, for a large study."""
    folds: int = Field(3, ge=2, le=20)
    repeats: int = Field(1, ge=1, le=20)
    seed: int = Field(0, ge=0, lt=2**31)
    k: int | None = Field(None, ge=1, le=1000)
    """Neighbours, for `knn`."""
    max_depth: int | None = Field(None, ge=1, le=100)
    """For trees and boosting."""
    min_leaf: int | None = Field(None, ge=1, le=100_000)
    """A tree splits only if two branches get at least this weight of patients."""
    max_conditions: int | None = Field(None, ge=1, le=100)
    balanced: bool | None = None
    """Makes every class equally heavy. Like the four above, it goes to those learners that have such a setting."""

    @field_validator("learners")
    @classmethod
    def _exist(cls, names: Names) -> Names:
        for name in names:
            if name not in LABELS:
                raise unknown("learner", name, LABELS)
        return names

    def learners_for(self, is_numeric: bool) -> tuple[str, ...]:
        usual = self.for_numbers if is_numeric else self.for_classes
        narrowed = (name for name in usual if name in LEARNER_SETS[self.learner_set])
        return tuple(dict.fromkeys(self.learners or narrowed))

    def tuning(self) -> dict[str, Any]:
        return self.model_dump(include=set(TUNING), exclude_none=True)

    def _learner_methods(self, *kinds: bool) -> str:
        """For targets that are numeric or not; by default for both."""
        names = dict.fromkeys(name for is_numeric in kinds or (False, True) for name in self.learners_for(is_numeric))
        changed = ", ".join(f"{name.replace('_', ' ')} = {value}".lower() for name, value in self.tuning().items())
        listed = wording.listing(LABELS[name] for name in names) + (
            f" (where they apply: {changed})" if changed else ""
        )
        return f"{'Learner' if len(names) == 1 else 'Learners'}: {listed}."

    def _validation_methods(self) -> str:
        repeated = f", repeated {self.repeats} times" if self.repeats > 1 else ""
        return (
            f"Scores come from {self.folds}-fold cross-validation by patient{repeated} (seed {self.seed}), stratified "
            "for a class, with all imputing, scaling, binning and selecting done inside the folds. "
            "Skill is the out-of-fold AUC (for several classes, the mean of each against the rest, weighted by size) "
            "or, for a number, 1 − the root relative squared error. It was tested one-sidedly against chance, with "
            "the variance doubled because folds share their training data, and adjusted by Holm's method. "
            "For an event, an earlier death counts as none and those lost before the horizon are left out; scores, but "
            "not training, are weighted by the inverse Kaplan–Meier probability of remaining in follow-up."
        )


class Predicting(Validated):
    target: str = ""
    """A variable, an event or a repeated measurement. By default, the study's main outcome."""
    predictors: Names = ()
    """By default, all that can't give the target away."""
    horizon: Horizon = 10
    """Years, for a target that is an event or a repeated measurement."""

    def target_in(self, study: Study) -> str:
        return self.target or study.default_outcome

    def _task_methods(self, study: Study) -> str:
        name = self.target_in(study)
        catalogues = (study.events, study.variables, study.measurements)
        target = next(each[name] for each in catalogues if name in each)
        years, when, read = wording.years(self.horizon), "", ""
        if name in study.events:
            when = f" within {years} of {clock_start(study.events[name].start)}"
        elif name not in study.variables:
            when, read = f", {years} ahead,", "It was read at the visit nearest then, within a year."
            read += " Those affected at entry were left out." * (len(study.measurements[name].categories) == 2)
        given = [each for each in study.expand(self.predictors) if each != name]
        used = [each for each in given if each in self.predictors or not study.leaks(each, name)]
        every = "all variables other than the study's design and those that could give it away"
        return paragraph(
            f"{target.label}{when} was predicted from {labelled(study, used) or every}.",
            read,
            when_measured(study, used or study.safe_predictors(name)),
            self._learner_methods(getattr(target, "is_numeric", False)),
        )


@dataclass(frozen=True)
class Cell:
    """One task of a survey."""

    columns: dict[str, Any]
    """What names it in the tables."""
    target: str
    predictors: tuple[str, ...]
    horizon: float = 10


class Survey(Validated):
    details: ClassVar[bool] = False
    """Whether each cell also reports its cases, who was left out, and precision, recall and F for the cases."""

    waiting: ClassVar[str] = "Not yet fitted."

    by_group: bool = True
    """When the subgroup is not already one group, the study's main groups are modelled apart, side by side."""
