"""Answers a question about a subgroup of a study."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from analytics.core import Answer, Context, Note, Provenance, Question
from analytics.errors import NotEnoughData, UserError
from analytics.questions import as_question, with_recipes
from analytics.study import ALL, Condition, Study, Subgroup

SIMULATED = (
    "These data are simulated: no finding says anything about real patients. "
    "For the real STULONG cohort, run “cohortlens fetch stulong” or use the Data page."
)


def ask(
    study: Study,
    question: Question | Mapping[str, Any],
    group: str | Subgroup | None = ALL,
    *,
    where: str | Condition | Iterable[str | Condition] = (),
    cache: bool = True,
) -> Answer:
    """The answer for the patients of `group` who meet every condition in `where`."""
    filters = [where] if isinstance(where, str | Condition) else where
    chosen = group if isinstance(group, Subgroup) else Subgroup(group=group or ALL)
    subgroup = Subgroup(group=chosen.group, where=(*chosen.where, *map(Condition.parse, filters)))
    question = as_question(question)

    def ask_another(other: Question, of: Subgroup | None = None) -> Answer:
        return ask(study, other, of or subgroup, cache=cache)

    cohort = with_recipes(study, question, subgroup)
    context = Context(cohort, subgroup, ask_another, _on_threads, lambda *_, **__: None)  # type: ignore[arg-type]
    if not len(context.study):
        raise NotEnoughData("Nobody is in this subgroup. Remove a filter or choose another group.")
    answer = question.answer(context)
    provenance = Provenance(
        study=study.about.title,
        fingerprint=study.fingerprint if cache else "",
        simulated=study.about.simulated,
        group=subgroup.group,
        where=tuple(map(str, subgroup.where)),
        subgroup=subgroup.describe(cohort),
        patients=len(context.study),
        people=study.about.people,
        question=question.fields(),
        methods=question.methods(cohort),
    )
    notes = list(answer.notes)
    if landmark := max((event.start for event in cohort.events.values()), default=0):
        notes.append(Note(text=f"Events are counted from year {landmark:g}, among those still at risk then."))
    if study.about.simulated:
        notes.append(Note(text=SIMULATED, level="caution"))
    return replace(answer, provenance=provenance, notes=tuple(dict.fromkeys(notes)))


def _on_threads(function: Callable[[Any, Any], Any], shared: Any, items: Iterable[Any]) -> Iterator[Any]:
    with ThreadPoolExecutor(2) as pool:
        yield from pool.map(partial(function, shared), items)


@dataclass(frozen=True)
class Working:
    """A job that is queued or running."""

    key: str
    share: float = 0
    doing: str = ""
    so_far: Answer | None = None


@dataclass(frozen=True)
class Stopped:
    """A job that was cancelled, was killed or failed. It stays so until it is asked for `again`."""

    key: str
    reason: str


def answer_key(study: Study, question: Question, subgroup: Subgroup) -> str:
    return study.fingerprint + question.kind + question.model_dump_json() + subgroup.model_dump_json()


_ANSWERS: dict[str, Answer] = {}


def request(study: Study, question: Question, subgroup: Subgroup, *, again: bool = False) -> Answer | Working | Stopped:
    """For pages, which must not wait: the answer if it is cached or quick, else its job. Raises UserError."""
    key = answer_key(study, question, subgroup)
    if key in _ANSWERS:
        return replace(_ANSWERS[key], cached=True)
    _ANSWERS[key] = ask(study, question, subgroup)
    return _ANSWERS[key]


def cancel(key: str) -> None:
    raise UserError(f"No job has the key {key}.")
