"""A frozen, validated description of one analysis: a page's form, a link, a cache key and a TOML file at once."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict

from analytics.study import Condition, Study

if TYPE_CHECKING:
    from analytics.core.answer import Answer
    from analytics.core.context import Context

Names = Annotated[tuple[str, ...], BeforeValidator(lambda value: (value,) if isinstance(value, str) else value)]
"""Variables or blocks. One name may stand without a list."""


class Question(BaseModel, ABC):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    kind: ClassVar[str]
    quick: ClassVar[bool] = False
    """Takes a fraction of a second on a few thousand patients, so a page need not start a job for it."""
    private: ClassVar[bool] = False
    """Names a patient or holds typed values, so neither it nor its answer is ever written to disk."""
    one_row_each: ClassVar[bool] = False
    """All its figures need independent rows, so where an identifier repeats it is given one row for each person."""

    @abstractmethod
    def answer(self, context: Context) -> Answer: ...

    @abstractmethod
    def methods(self, study: Study) -> str:
        """The paragraph that a paper would need."""

    def fields(self) -> dict[str, Any]:
        """The mapping that asks this question again."""
        return {"kind": self.kind, **self.model_dump(mode="json", exclude_none=True)}


def mentions(value: Any) -> Iterator[str]:
    """Every text in a question or subgroup that could name a variable."""
    match value:
        case str():
            yield value
        case Condition():
            yield from value.variables
        case BaseModel():
            yield from mentions(list(vars(value).values()))
        case dict():
            yield from mentions(list(value.items()))
        case list() | tuple():
            for item in value:
                yield from mentions(item)
