"""What a rule search may be told: which rules to try, and which to keep."""

from copy import deepcopy
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from analytics.core import Names, Question
from analytics.errors import UserError
from analytics.rules.quantifiers import check_thresholds

LONGEST_CEDENT = 12
MOST_RULES = 2_000_000
MOST_CANDIDATES = 2_000_000_000


def _listed(cuts: Any) -> Any:
    """One number, or a typed text such as "45, 50", stands for a list."""
    return str(cuts).replace(",", " ").split() if isinstance(cuts, str | int | float) else cuts


Coefficient = Literal["category", "subset", "interval", "cyclic", "left_cut", "right_cut", "cut"]
Connective = Literal["and", "or"]
Side = Literal["antecedent", "consequent", "condition"]
Share = Annotated[float, Field(ge=0, le=1)]
Length = Annotated[int, Field(ge=1, le=LONGEST_CEDENT)]
Years = Annotated[float, Field(ge=0.001, le=200)]
Cuts = Annotated[tuple[float, ...], BeforeValidator(_listed)]


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Literals(_Frozen):
    """How one variable's categories become literals."""

    coefficient: Coefficient | None = None
    shortest: int = Field(1, ge=1)
    longest: int | None = Field(None, ge=1)
    """The most categories in one literal; by default all but one."""
    categories: Names = ()
    """Use these categories only."""
    sign: Literal["positive", "negated", "both"] | None = None
    remaining: bool = False
    """Never stands without a basic literal of the same part."""


class Part(_Frozen):
    """A partial cedent: some variables of one side, joined by one connective, within length bounds."""

    variables: Names = ()
    side: Side = "antecedent"
    connective: Connective = "and"
    min_length: int = Field(0, ge=0, le=LONGEST_CEDENT)
    max_length: Length = LONGEST_CEDENT

    @model_validator(mode="after")
    def _bounds_in_order(self) -> Self:
        if self.min_length > self.max_length:
            raise UserError("A part's min_length can't be above its max_length.")
        return self


class DottedKeys(Question):
    @model_validator(mode="before")
    @classmethod
    def _dotted_keys(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """Reads "cuts.age" as TOML would, so that a form or a link can set one entry of a table."""
        nested = {key: deepcopy(value) for key, value in fields.items() if "." not in key}
        for key in (key for key in fields if "." in key):
            *path, last = key.split(".", 2 if key.startswith(("parts.", "literals.")) else 1)
            table = nested
            for step in path:
                if not isinstance(table := table.setdefault(step, {}), dict):
                    raise UserError(f"“{key}” can't be set, because “{step}” is not a table.")
            table[last] = fields[key]
        return nested


class Search(DottedKeys):
    """The fields that every question about a space of rules shares."""

    antecedent: Names = ()
    consequent: Names = ()
    condition: Names = ()
    horizon: Years = 10

    max_length: Length = 3
    max_consequent: Length = 1
    max_condition: Length = 1
    max_size: int | None = Field(None, ge=2)
    """Ordonez's κ: the most literals in the antecedent and consequent together."""
    connective: Connective = "and"
    parts: dict[str, Part] = Field(default_factory=dict)

    ordered: Coefficient = "category"
    nominal: Literal["category", "subset"] = "category"
    negate: Names = ()
    literals: dict[str, Literals] = Field(default_factory=dict)
    cuts: dict[str, Cuts] = Field(default_factory=dict)
    bins: int = Field(3, ge=2, le=100)

    one_per_related: bool = False
    """At most one of the variables that the study tags as related."""
    related: dict[str, Names] = Field(default_factory=dict)
    """The user's own groups, by any name, each of which gives a rule one variable at most."""
    allow_leaks: bool = False

    min_support: Share = 0.01
    min_confidence: Share = 0
    quantifiers: dict[str, float] = Field(default_factory=dict)
    critical_level: float = Field(0.05, gt=0, lt=1)
    max_rules: int = Field(1_000_000, ge=1, le=MOST_RULES)
    max_candidates: int = Field(MOST_CANDIDATES, ge=1, le=MOST_CANDIDATES)

    @field_validator("quantifiers")
    @classmethod
    def _known_quantifiers(cls, thresholds: dict[str, float]) -> dict[str, float]:
        check_thresholds(thresholds)
        return thresholds

    def named_on(self, side: Side) -> list[str]:
        """The variables, blocks and events of one side, those of its parts included."""
        in_parts = [name for part in self.parts.values() if part.side == side for name in part.variables]
        return [*getattr(self, side), *in_parts]

    @property
    def lower(self) -> bool:
        """Whether the search is for rules under which the consequent is rarer."""
        return "less_often" in self.quantifiers
