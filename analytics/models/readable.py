"""A tree or a ripple-down rule list, fitted to the whole subgroup so that it can be read."""

from typing import Literal

from pydantic import field_validator

from analytics.core import Answer, Context, Names
from analytics.errors import UserError
from analytics.models.settings import Predicting
from analytics.study import Study


class TreeOrRules(Predicting):
    kind = "tree"

    learner: Literal["c45", "id3", "ridor"] = "c45"

    @field_validator("learners")
    @classmethod
    def _only_one(cls, names: Names) -> Names:
        if names:
            raise UserError("A tree question takes one “learner”, not “learners”.")
        return names

    def learners_for(self, is_numeric: bool) -> tuple[str, ...]:
        return (self.learner,)

    def answer(self, context: Context) -> Answer:
        from analytics.models.reading import read_model

        return read_model(self, context)

    def methods(self, study: Study) -> str:
        return (
            f"{self._task_methods(study)} The model on show was fitted to all the patients, so its own shares "
            f"are optimistic. {self._validation_methods()}"
        )
