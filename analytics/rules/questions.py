"""The questions about rules. The work is imported when one is asked, since numba is slow to load."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from analytics.core import Answer, Context, Names, Question
from analytics.errors import UserError
from analytics.rules import methods
from analytics.rules.settings import Length, Search, Share, Years
from analytics.study import Condition, Study


class Rules(Search):
    """Which combinations go with the outcome, and which of them hold up?"""

    kind: ClassVar[str] = "rules"

    keep: Literal["productive", "all"] = "productive"
    correction: Literal["layered", "benjamini_yekutieli"] = "layered"
    validation: Literal["none", "holdout", "repeated"] = "none"
    repeats: int = Field(10, ge=1, le=100)
    permutations: int = Field(0, ge=0, le=10_000)
    seed: int = Field(0, ge=0)

    @model_validator(mode="after")
    def _one_kind_of_test(self) -> Self:
        if self.permutations and self.validation == "holdout":
            raise UserError("Choose either a holdout or permutations: a holdout tests a fixed list, and needs none.")
        return self

    @property
    def productive(self) -> bool:
        return self.keep == "productive"

    def answer(self, context: Context) -> Answer:
        from analytics.rules.mining import mine

        return mine(self, context)

    def methods(self, study: Study) -> str:
        return methods.of_search(self, study)


Named = Annotated[Condition | str, Field(union_mode="left_to_right")]
"""A condition, or the name of an event or a group."""


class RuleContrast(Search):
    """GUHA's SD4ft: where does a rule differ between two groups?"""

    kind: ClassVar[str] = "rule_contrast"

    first: Named | None = None
    second: Named | None = None
    """By default everyone outside the first."""
    max_length: Length = 2
    min_difference: Share = 0.05
    """In confidence."""
    min_ratio: float = Field(1, ge=1)
    direction: Literal["either", "first_higher", "second_higher"] = "either"

    def answer(self, context: Context) -> Answer:
        from analytics.rules.contrast import contrast

        return contrast(self, context)

    def methods(self, study: Study) -> str:
        return methods.of_contrast(self, study)


class OneRule(Question):
    """How far does this one rule hold, and what does it rest on?"""

    kind: ClassVar[str] = "rule"
    quick: ClassVar[bool] = True

    antecedent: Condition
    consequent: Named | None = None
    condition: Condition | None = None
    horizon: Years = 10
    covariates: Names = ()
    lower: bool = False
    """Tests whether the consequent is rarer under the rule."""
    prespecified: bool = False
    """The rule was fixed before these data were seen, so its own p can confirm it."""
    holdout_seed: int | None = Field(None, ge=0)
    """Leaves out the half of the subgroup that a holdout search with this seed saw."""

    def answer(self, context: Context) -> Answer:
        from analytics.rules.one_rule import examine

        return examine(self, context)

    def methods(self, study: Study) -> str:
        return methods.of_one_rule(self, study)
