"""The two ways to ask: `ask` waits for the answer, and `request`, which pages use, hands long work to a job."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from analytics import wording
from analytics.answering import SIMULATED, Answerer
from analytics.core import Answer, Question
from analytics.questions import as_question
from analytics.study import ALL, Condition, Study, Subgroup
from analytics.workspace import cache, home, runners
from analytics.workspace.cache import answer_key
from analytics.workspace.estimators import StoredModels
from analytics.workspace.job import Job, Stopped, Working
from analytics.workspace.queue import Queue

__all__ = ["SIMULATED", "Stopped", "Working", "answer_key", "ask", "cancel", "request"]

MOST_CELLS_FOR_QUICK = 3_000_000


def ask(
    study: Study,
    question: Question | Mapping[str, Any],
    group: str | Subgroup | None = ALL,
    *,
    where: str | Condition | Iterable[str | Condition] = (),
    cache: bool = True,
) -> Answer:
    """The answer for the patients of `group` who meet every condition in `where`. It is the caller's to change."""
    filters = [where] if isinstance(where, str | Condition) else where
    chosen = group if isinstance(group, Subgroup) else Subgroup(group=group or ALL)
    subgroup = Subgroup(group=chosen.group, where=(*chosen.where, *map(Condition.parse, filters)))
    answer = Answerer(study, use_cache=cache).answer(as_question(question), subgroup)
    if isinstance(answer.models, StoredModels):
        return replace(answer, models=StoredModels(answer.models.stored))
    return answer


def request(study: Study, question: Question, subgroup: Subgroup, *, again: bool = False) -> Answer | Working | Stopped:
    """For pages, which must not wait: the answer if it is cached or quick, else its job. Raises UserError."""
    if question.private or (question.quick and study.patients.size + study.visits.size <= MOST_CELLS_FOR_QUICK):
        return Answerer(study).answer(question, subgroup)
    key = answer_key(study, question, subgroup)
    try:
        return cache.get(key) or _through_a_job(key, study, question, subgroup, again)
    except OSError as error:
        return Stopped(key, str(home.write_failure(error)))
    except home.Unavailable as error:
        return Stopped(key, str(error))


def cancel(key: str) -> None:
    """Stops the job for everyone who waits for it. One that has already finished is left alone."""
    queue = Queue.here()
    with queue.locked():
        if (job := queue.find(key)) and job.phase != "ended":
            job.cancel()


def _through_a_job(
    key: str, study: Study, question: Question, subgroup: Subgroup, again: bool
) -> Answer | Working | Stopped:
    queue = Queue.here()
    runners.attend(queue)
    queue.share(study)
    with queue.locked():
        job = queue.find(key)
        if job and again and job.phase == "ended":
            job.remove()
            job = None
        if not job and (answer := cache.get(key)):  # its job ended a moment ago
            return answer
        job = job or queue.add(key, question, subgroup)
        job.watch()
        phase = job.phase
        if phase == "ended":
            return job.ending()
        if phase == "waiting":
            runners.provide(queue)
            return _waiting(job, queue)
    return job.progress()


def _waiting(job: Job, queue: Queue) -> Working:
    ahead = queue.waiting().index(job) + len(queue.jobs("running"))
    return Working(job.key, doing=f"Waiting for {wording.count(ahead, 'other job')}" if ahead else "Starting")
