"""Which of a block's variables carry its association with a target."""

from pydantic import Field

from analytics.core import Answer, Context
from analytics.models.settings import Predicting
from analytics.study import Study

USUAL_SUBSETS = 300


class SubsetSearch(Predicting):
    """Scores every subset of the predictors with every learner."""

    kind = "subset_search"
    for_classes, for_numbers = ("naive_bayes",), ("linear",)

    max_size: int | None = Field(None, ge=1)
    """The most variables in a subset. By default, as many as keep the subsets to a few hundred."""

    def answer(self, context: Context) -> Answer:
        from analytics.models.subset_scoring import score_subsets

        return score_subsets(self, context)

    def methods(self, study: Study) -> str:
        size = f"size {self.max_size}" if self.max_size else f"the size that kept the subsets within {USUAL_SUBSETS}"
        return (
            f"{self._task_methods(study)} Every subset of the predictors was scored, up to {size}. "
            f"{self._validation_methods()} The best subset's score is optimistic, so the search was repeated inside "
            "each fold and its choice scored on the held-out patients."
        )
