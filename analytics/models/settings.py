"""What every cross-validated question shares."""

from typing import ClassVar

from pydantic import Field

from analytics import wording
from analytics.core import Names, Question
from analytics.models.outcome import default_target
from analytics.study import Study

BASELINE, ENSEMBLE = "baseline", "ensemble"
PUBLISHED = ("naive_bayes", "mlp", "svm", "knn", "c45", "ridor")
PUBLISHED_FOR_NUMBERS = ("mlp", "svm", "knn")


class Validated(Question):
    for_classes: ClassVar[tuple[str, ...]] = PUBLISHED
    for_numbers: ClassVar[tuple[str, ...]] = (*PUBLISHED_FOR_NUMBERS, "linear")

    learners: Names = ()
    """By default, the question's usual ones that suit the target."""
    folds: int = Field(3, ge=2, le=20)
    repeats: int = Field(1, ge=1, le=20)
    seed: int = Field(0, ge=0, lt=2**31)
    k: int | None = Field(None, ge=1, le=1000)
    """Neighbours, for `knn`."""
    max_depth: int | None = Field(None, ge=1, le=100)
    """For trees and boosting."""
    max_conditions: int | None = Field(None, ge=1, le=100)
    balanced: bool | None = None
    """Like the three above, it goes to those learners that have such a setting."""

    def learners_for(self, is_numeric: bool) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.learners)) or (self.for_numbers if is_numeric else self.for_classes)

    def _validation_methods(self) -> str:
        repeated = f", repeated {self.repeats} times" if self.repeats > 1 else ""
        return (
            f"Scores come from stratified {self.folds}-fold cross-validation by patient{repeated} "
            f"(seed {self.seed}), with all imputing, scaling, binning and selecting done inside the folds. "
            "Skill is the out-of-fold AUC (for several classes, the mean of each against the rest, weighted by size) "
            "or, for a number, 1 − the root relative squared error. It was tested one-sidedly against chance, with "
            "the variance doubled because folds share their training data, and adjusted by Holm's method. "
            "Scores for events are weighted by the inverse Kaplan–Meier probability of remaining in follow-up."
        )


class Predicting(Validated):
    target: str = ""
    """A variable, an event or a repeated measurement. By default, the study's main outcome."""
    predictors: Names = ()
    """By default, all that can't give the target away."""
    horizon: float = Field(10, gt=0, le=150)
    """Years, for a target that is an event or a repeated measurement."""

    def target_in(self, study: Study) -> str:
        return self.target or default_target(study)

    def _task_methods(self, study: Study) -> str:
        from analytics.models.catalogue import label_of

        name = self.target_in(study)
        catalogues = (study.events, study.variables, study.measurements)
        target = next(each[name] for each in catalogues if name in each)
        timed = name in study.events or name not in study.variables
        when = f" at a horizon of {self.horizon:g} years" if timed else ""
        given = (study.variables[each].label for each in study.expand(self.predictors))
        predictors = wording.listing(map(wording.in_sentence, given)) or "all variables that could not give it away"
        learners = wording.listing(map(label_of, self.learners_for(getattr(target, "is_numeric", False))))
        return f"{target.label}{when} was predicted from {predictors}. The learners were: {learners}."
