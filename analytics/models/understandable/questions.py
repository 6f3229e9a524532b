"""The questions about short rules and typical patients."""

from typing import ClassVar, Literal

from pydantic import Field

from analytics import wording
from analytics.core import Answer, Context
from analytics.core.methods import paragraph
from analytics.models.settings import Predicting
from analytics.models.understandable.settings import (
    ERROR_COSTS,
    FEWEST_RIGHT,
    MOST_CONDITIONS,
    RULE_LEARNERS,
    SAME_PATIENTS,
)
from analytics.study import Study


class Understandable(Predicting):
    """One round of folds, since each fold's own model is examined."""

    repeats: int = Field(1, ge=1, le=1)

    def _search_methods(self) -> str:
        return paragraph(
            "In a small sample, rules were sought on copies of the training patients with noise on their numbers.",
            f"Each rule had to be right for at least {FEWEST_RIGHT} real ones." if self.balanced else "",
        )


class AboutRules(Understandable):
    learner: Literal["ssv", "mlp2ln", "fsm_rectangular"] = "ssv"
    max_conditions: int | None = Field(None, ge=1, le=MOST_CONDITIONS)
    """In all the rules together. By default, inner cross-validation sets it."""

    def learners_for(self, is_numeric: bool) -> tuple[str, ...]:
        return (self.learner,)

    def short_rules(self) -> "ShortRules":
        """The question whose models this one examines, so that the cache spares fitting them again."""
        return ShortRules(**{name: getattr(self, name) for name in ShortRules.model_fields})

    def _rule_methods(self, study: Study) -> str:
        margin = "by more than a paired standard error"
        proof = f"no worse. There, rules also had to beat guessing {margin}" if self.balanced else f"better {margin}"
        sizing = (
            "Each condition had to save a third of a standard deviation of the count of training errors, or more if "
            f"inner cross-validation found the shorter list {proof}."
        )
        return paragraph(self._task_methods(study), self._search_methods(), "" if self.max_conditions else sizing)


class ShortRules(AboutRules):
    """The rules of the whole subgroup, with the sensitivity and specificity of such rules on unseen patients."""

    kind = "short_rules"

    def answer(self, context: Context) -> Answer:
        from analytics.models.understandable.listing import list_rules

        return list_rules(self, context)

    def methods(self, study: Study) -> str:
        return (
            f"{self._rule_methods(study)} The rules on show were fitted to all the patients, so their own shares are "
            f"optimistic. {self._validation_methods()}"
        )


class Simplicity(Understandable):
    """Accuracy at each limit on the number of conditions. Learners that give no short rules stand beside it."""

    kind = "simplicity"
    for_classes: ClassVar[tuple[str, ...]] = (*RULE_LEARNERS, "mlp", "boosting", "logistic", "fsm", "sbl")

    def learners_for(self, is_numeric: bool) -> tuple[str, ...]:
        """`learner_set` narrows only those that stand beside the rules."""
        return tuple(dict.fromkeys((*(() if self.learners else RULE_LEARNERS), *super().learners_for(False))))

    def answer(self, context: Context) -> Answer:
        from analytics.models.understandable.simplicity import trace_simplicity

        return trace_simplicity(self, context)

    def methods(self, study: Study) -> str:
        return (
            f"{self._task_methods(study)} {self._search_methods()} In each of {self.folds} stratified folds "
            f"(seed {self.seed}), each rule learner kept its most accurate training rules within each limit on the "
            "number of conditions, and these were scored on the held-out patients. The other learners ran on the same "
            "folds. Intervals are Wilson's."
        )


class RuleBounds(AboutRules):
    """Rules whose bounds leave a grey zone, for each cost of an error."""

    kind = "rule_bounds"

    def answer(self, context: Context) -> Answer:
        from analytics.models.understandable.bounds import optimise_bounds

        return optimise_bounds(self, context)

    def methods(self, study: Study) -> str:
        return (
            f"{self._rule_methods(study)} Each rule was given a narrow form that answers and a wide one that says "
            "“don't know”. Their bounds were moved by coordinate search to maximise right answers less γ times wrong "
            f"ones, for γ from {ERROR_COSTS[0]} to {ERROR_COSTS[-1]}. Rules and bounds were fitted inside each of "
            f"{self.folds} stratified folds (seed {self.seed}) and scored on the held-out patients."
        )


class RuleStability(AboutRules):
    """How often each rule, and each variable, comes back when the patients are resampled."""

    kind = "rule_stability"

    resamples: int = Field(30, ge=10, le=1000)

    def answer(self, context: Context) -> Answer:
        from analytics.models.understandable.stability import resample_rules

        return resample_rules(self, context)

    def methods(self, study: Study) -> str:
        return (
            f"{self._rule_methods(study)} Rules with at most as many conditions were learned again from "
            f"{self.resamples} bootstrap samples of the patients, drawn within each class (seed {self.seed}). A rule "
            f"came back if a new one had its outcome and held for at least {wording.percent(SAME_PATIENTS)} of the "
            "patients for whom either held. This measures stability, not truth."
        )


class TypicalPatients(Understandable):
    """The prototypes of the similarity learner, or the Gaussian nodes of Feature Space Mapping."""

    kind = "typical_patients"

    learner: Literal["sbl", "fsm"] = "sbl"

    def learners_for(self, is_numeric: bool) -> tuple[str, ...]:
        return (self.learner,)

    def answer(self, context: Context) -> Answer:
        from analytics.models.understandable.profiles import describe_profiles

        return describe_profiles(self, context)

    def methods(self, study: Study) -> str:
        return (
            f"{self._task_methods(study)} The profiles on show were fitted to all the patients, so their own shares "
            f"are optimistic. {self._validation_methods()}"
        )
