"""The jobs of a workspace, and the order in which they run."""

import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import BaseFileLock

from analytics.core import Question
from analytics.study import Study, Subgroup
from analytics.study.storage import write_study
from analytics.workspace import home, locks, settings
from analytics.workspace.job import Job, Ticket
from analytics.workspace.version import code_version

MOST_WAITING_FOR_EACH = 100
LONG_SECONDS = 10
ENDED_KEPT_SECONDS = 3600
COPY_KEPT_SECONDS = 600

ASKER: ContextVar[str] = ContextVar("asker", default="")
"""Whose turn a new job takes. The web server sets it to the account's name."""


@dataclass(frozen=True)
class Queue:
    """Whoever reads or changes the jobs holds `locked()` meanwhile."""

    folder: Path

    @classmethod
    def here(cls) -> Self:
        """Each version of the code has its own, so that a runner never answers for another version."""
        folder = home.folder("jobs") / code_version()
        folder.mkdir(mode=0o700, exist_ok=True)
        return cls(folder)

    @contextmanager
    def locked(self) -> Iterator[None]:
        with locks.lock(self.folder / "queue.lock"):
            yield

    def jobs(self, phase: str = "") -> list[Job]:
        found = map(Job, self.folder.glob("*.job"))
        return [job for job in found if not phase or job.phase == phase]

    def find(self, key: str) -> Job | None:
        return next((job for job in self.jobs() if job.key == key and (job.folder / "ticket").exists()), None)

    def waiting(self) -> list[Job]:
        """In the order they will start: those that somebody is looking at first, and askers by turns."""
        return sorted(self.jobs("waiting"), key=lambda job: (not job.is_watched, job.ticket.turn, job.ticket.submitted))

    def add(self, key: str, question: Question, subgroup: Subgroup) -> Job:
        """An asker's first job joins the round now being served, and each further one the round after their last."""
        live = [job.ticket for job in self.jobs() if job.phase != "ended"]
        own = [ticket.turn + 1 for ticket in live if ticket.asker == ASKER.get()]
        if len(own) >= MOST_WAITING_FOR_EACH:
            raise home.Unavailable(f"You have {len(own)} jobs in the queue. Let some finish, and try again.")
        job = Job(self.folder / f"{key}.{uuid.uuid4().hex[:8]}.job")
        job.create(
            Ticket(
                question_class=f"{type(question).__module__}:{type(question).__qualname__}",
                question=question.model_dump(mode="json"),
                subgroup=subgroup.model_dump(mode="json"),
                asker=ASKER.get(),
                turn=max(own, default=min((ticket.turn for ticket in live), default=0)),
                submitted=time.time(),
            )
        )
        return job

    def take(self) -> tuple[Job, BaseFileLock] | None:
        """Starts the next job. One that nobody is looking at starts only when nothing else runs."""
        for job in self.waiting()[:1]:
            if job.is_watched or not self.jobs("running"):
                return job, job.start()
        return None

    def should_make_way(self, job: Job) -> bool:
        """When long jobs hold every runner and somebody waits, the one left alone for longest goes back."""
        running = self.jobs("running")
        return (
            len(running) >= settings.most_runners()
            and all(each.seconds_running > LONG_SECONDS for each in running)
            and job.seconds_unwatched > LONG_SECONDS
            and job == max(running, key=lambda each: each.seconds_unwatched)
            and any(each.is_watched for each in self.jobs("waiting"))
        )

    def copy_of(self, fingerprint: str) -> Path:
        return self.folder / f"{fingerprint}.study"

    def share(self, study: Study) -> None:
        """Leaves a copy of the study for the runners. It appears whole or not at all, so this needs no lock."""
        copy = self.copy_of(study.fingerprint)
        if not copy.exists():
            with tempfile.TemporaryDirectory(
                dir=self.folder, prefix=f"{study.fingerprint}.", suffix=".study"
            ) as drafts:
                write_study(study, Path(drafts, "copy"))
                with self.locked():
                    if not copy.exists():
                        Path(drafts, "copy").rename(copy)
        copy.touch()

    def sweep(self) -> None:
        """Drops old endings, and the copies of studies that no job has needed lately."""
        for job in self.jobs("ended"):
            if job.seconds_unwatched > ENDED_KEPT_SECONDS:
                job.remove()
        needed = {self.copy_of(job.fingerprint) for job in self.jobs()}
        for copy in set(self.folder.glob("*.study")) - needed:
            if home.age(copy) > COPY_KEPT_SECONDS:
                shutil.rmtree(copy, ignore_errors=True)

    def empty(self) -> None:
        for folder in [*self.folder.glob("*.job"), *self.folder.glob("*.study")]:
            shutil.rmtree(folder, ignore_errors=True)
