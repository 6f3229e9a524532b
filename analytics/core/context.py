"""What a question is given: its patients, and its only way to the cache, the workers and the progress bar."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from analytics.core.answer import Answer
from analytics.core.question import Question
from analytics.study import Study, Subgroup


class Ask(Protocol):
    def __call__(self, question: Question, subgroup: Subgroup | None = None) -> Answer:
        """Another question's answer, through the cache; for the same subgroup unless one is given."""


class Map(Protocol):
    def __call__(self, function: Callable[[Any, Any], Any], shared: Any, items: Iterable[Any]) -> Iterator[Any]:
        """Yields `function(shared, item)` in order, on threads or a cluster. `shared` goes to each worker once.

        The function must be importable, and should spend its time without the interpreter's lock.
        """


class Progress(Protocol):
    def __call__(self, share: float, doing: str = "", so_far: Answer | None = None) -> None:
        """Reports how far the work is, perhaps with a partial answer to show. Raises if it was cancelled."""


@dataclass(frozen=True)
class Context:
    cohort: Study
    """The whole study, with the derived variables that the question names."""
    subgroup: Subgroup
    ask: Ask
    map: Map
    progress: Progress

    @cached_property
    def study(self) -> Study:
        """The subgroup's patients."""
        return self.subgroup.select(self.cohort)
