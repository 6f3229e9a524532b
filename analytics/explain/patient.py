"""Why the model says what it does of one patient, and how sure it is."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from analytics.core import Answer, Context, Names
from analytics.core.methods import paragraph, when_measured
from analytics.explain.patient_model import USUAL_SHARE, ModelChoice, PatientModel
from analytics.models.names import LABELS
from analytics.study import Study, Subgroup

Part = Literal["why", "visits", "what_if", "similar", "opinions"]
MOST_SCALE = 4
DRAWS = 2_000
LARGEST = 1e15

_SPREADS = {
    "visits": f"its scatter between successive visits, or {USUAL_SHARE:.1%} of its range if it was seldom repeated",
    "range": f"{USUAL_SHARE:.1%} of its range",
    "fitted": "the share of its range, from 0 to 10%, that gave the other folds the least squared error",
}


class Patient(ModelChoice):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    kind = "patient"
    private = True

    patient: str = ""
    """An identifier. With neither this nor `values`, the first patient of the subgroup in `order`."""
    values: dict[str, Any] | None = None
    """By variable: changes to the patient's record or, with no patient, a typed case. Empty text means unknown."""
    uncertainty: Literal["visits", "range", "fitted"] = "visits"
    spreads: dict[str, Annotated[float, Field(ge=0, le=LARGEST)]] = Field(default_factory=dict)
    """By variable, a standard deviation in place of the one from `uncertainty`."""
    scale: float = Field(1, ge=0, le=MOST_SCALE)
    """Multiplies every spread."""
    parts: tuple[Part, ...] = ("why", "visits", "what_if", "similar")
    learn_from: Literal["study", "subgroup"] = "study"
    order: Literal["doubt", "score", "listed"] = "doubt"
    rule_out: float = Field(0.02, gt=0, le=0.5)
    vary: str = ""
    measurements: Names = ()
    neighbours: int = Field(50, ge=5, le=200)

    def answer(self, context: Context) -> Answer:
        from analytics.explain.explanation import explained

        model = PatientModel(**self.choice(), opinions="opinions" in self.parts)
        return explained(self, context, context.ask(model, Subgroup() if self.learn_from == "study" else None))

    def methods(self, study: Study) -> str:
        scaled = f", multiplied by {self.scale:g}" if self.scale != 1 else ""
        task = self.classifiers(study)
        return paragraph(
            f"The model is {LABELS[self.learner]}{', with the classes weighed equally if it can' * self.balanced}. "
            f"The {study.about.person} was scored by the model of one of {self.folds} folds (seed {self.seed}), which "
            "had not trained on them; each fold learns its own.",
            when_measured(study, study.expand(task.predictors) or study.safe_predictors(task.target)),
            "Each number was taken as normally distributed about its recorded value, independently of the others. "
            f"Unless it was set by hand, its spread was {_SPREADS[self.uncertainty]}{scaled}. Categories, age and the "
            "date of entry were taken as exact, and an unknown value was drawn from the training data. Chances for "
            "rules are exact sums over disjoint boxes; those for a very long list and for other models come from Monte "
            f"Carlo ({DRAWS:,} draws, and fewer for each point of a curve). Risk is the observed outcome of other "
            f"{study.about.people} with the same held-out verdict and, for a model without rules, a similar score, "
            "weighted for loss to follow-up, with Wilson's 95% interval on the effective count.",
        )
