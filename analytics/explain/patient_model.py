"""The model that explains patients. It is slow to fit and names nobody, so it is cached."""

from typing import Any

from pydantic import Field

from analytics.core import Answer, Context, Names, Question
from analytics.errors import UserError, unknown
from analytics.models.classifiers import Classifiers
from analytics.models.names import BASELINE, ENSEMBLE, LABELS
from analytics.study import Study

VOTERS = ("ssv", "sbl", "c45", "naive_bayes", "logistic", "knn")
EXPLAINED = [name for name in LABELS if name not in (BASELINE, ENSEMBLE, "linear")]
USUAL_SHARE = 0.025
"""Of a variable's range: the uncertainty that is assumed when nothing better is known."""


class ModelChoice(Question):
    target: str = ""
    """A variable with categories, or an event. By default, the study's main outcome."""
    predictors: Names = ()
    """By default the study's key variables, or else all that can't give the target away."""
    learner: str = "ssv"
    horizon: float = Field(10, gt=0, le=150)
    max_conditions: int = Field(4, ge=1, le=20)
    balanced: bool = True
    """Weighs the classes equally. Otherwise the most accurate rule for a rare outcome is “nobody”."""
    folds: int = Field(3, ge=2, le=20)
    seed: int = Field(0, ge=0, lt=2**31)

    def choice(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ModelChoice.model_fields}

    def classifiers(self, study: Study, *learners: str) -> Classifiers:
        target = self.target or study.default_outcome
        variable = study.variables.get(target) or study.measurements.get(target)
        if variable and variable.is_numeric and target not in study.events:
            raise UserError(f"{variable.label} is a number. Choose an outcome that has categories, or an event.")
        safe = study.safe_predictors(target)
        key = [name for name in study.about.suggested.key_variables if name in safe]
        fields = self.choice() | {"target": target, "predictors": self.predictors or key}
        del fields["learner"]
        return Classifiers(**fields, learners=learners or (self.learner,))


class PatientModel(ModelChoice):
    kind = "patient_model"

    opinions: bool = False
    """Also fits the ensemble's voters and the prototypes, on the same folds."""

    def answer(self, context: Context) -> Answer:
        from analytics.explain.training import trained, with_voters

        if self.learner not in EXPLAINED:
            raise unknown("learner that can be explained", self.learner, EXPLAINED)
        if not self.opinions:
            return trained(context, context.ask(self.classifiers(context.study)), self)
        alone = context.ask(self.model_copy(update={"opinions": False}))
        return with_voters(alone, context.ask(self.classifiers(context.study, *VOTERS, ENSEMBLE)))

    def methods(self, study: Study) -> str:
        weighed = " Learners that can weigh the classes equally did so." if self.balanced else ""
        return self.classifiers(study).methods(study) + weighed
