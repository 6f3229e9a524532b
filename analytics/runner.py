"""The process that runs jobs, one after another. The server starts it as `python -m analytics.runner PLACE`."""

import importlib
import logging
import os
import pkgutil
import shutil
import signal
import sys
import threading
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NoReturn

from filelock import Timeout

from analytics.answering import Answerer
from analytics.core import Answer
from analytics.errors import NotEnoughData, UserError
from analytics.study import Study, Subgroup
from analytics.study.storage import read_study
from analytics.workspace import home, locks, logs, runners
from analytics.workspace.job import Job
from analytics.workspace.queue import LONG_SECONDS, Queue
from analytics.workspace.version import code_version

TICK_SECONDS = 0.05
WATCH_SECONDS = 0.2
GRACE_SECONDS = 2
"""How long a cancelled job has to stop by itself, which keeps the process warm, before the process ends."""
SPARE_IDLE_SECONDS = 60
SWEEP_SECONDS = 60
NICENESS = 5
SLOW_IMPORTS = ("scipy.stats", "numba", "skops.io")
UPDATED = "CohortLens was updated while it was running. Restart it, and ask again."

log = logging.getLogger(__name__)


class Cancelled(BaseException):
    """Not an Exception, so that a question which survives a failing learner doesn't survive this."""


class Runner:
    """The main thread computes. A second publishes its progress, and ends the process when it must not go on."""

    def __init__(self, place: Path) -> None:
        self.place = place
        self.queue = Queue(place.parent)
        self.job: Job | None = None
        self.unpublished: tuple[float, str, Answer | None] | None = None
        self.unwanted_since: float | None = None

    def serve(self) -> None:
        """The first runner stays for as long as the server does; the others leave when they are idle."""
        threading.Thread(target=self._watch, daemon=True).start()
        imports = list(SLOW_IMPORTS)
        worked = swept = time.monotonic()
        while self.place.stem == "0" or time.monotonic() - worked < SPARE_IDLE_SECONDS:
            if self.queue.jobs() and self._run_next():
                worked = time.monotonic()
            elif imports:
                importlib.import_module(imports.pop(0))
            elif time.monotonic() - swept > SWEEP_SECONDS:
                with self.queue.locked():
                    self.queue.sweep()
                swept = time.monotonic()
            else:
                time.sleep(TICK_SECONDS)

    def _run_next(self) -> bool:
        with self.queue.locked():
            taken = self.queue.take()
        if not taken:
            return False
        job, alive = taken
        self.unpublished, self.unwanted_since, self.job = None, None, job
        failure = self._attempt(job)
        with self.queue.locked():
            self.job = None
            alive.release()
            if failure is None:
                job.remove()
            else:
                job.end(failure)
        return True

    def _attempt(self, job: Job) -> str | UserError | None:
        """Leaves the answer in the cache, or says why not."""
        if self.queue.folder.name != code_version():
            return UPDATED
        try:
            question = pkgutil.resolve_name(job.ticket.question_class).model_validate(job.ticket.question)
            study = _study(self.queue.copy_of(job.fingerprint))
            answerer = Answerer(study, progress=self._note, check=self._check)
            answerer.answer(question, Subgroup.model_validate(job.ticket.subgroup), job_key=job.key)
        except (Cancelled, home.Unavailable) as error:
            return str(error)
        except UserError as error:
            return (NotEnoughData if isinstance(error, NotEnoughData) else UserError)(str(error))
        except MemoryError:
            return "The job ran out of memory. Ask for less, or choose a smaller subgroup."
        except Exception as error:
            log.exception("A job failed: %s", job.ticket.question_class)
            return f"The job failed on a fault in CohortLens ({type(error).__name__}). The server's log says where."
        return None

    def _note(self, share: float, doing: str = "", so_far: Answer | None = None) -> None:
        earlier = self.unpublished
        self.unpublished = (float(share), doing, so_far or (earlier[2] if earlier else None))

    def _check(self) -> None:
        if self.unwanted_since is not None:
            raise Cancelled

    def _watch(self) -> None:
        try:
            while self.place.exists() and runners.is_attended(self.queue):
                if job := self.job:
                    self._look_after(job)
                time.sleep(WATCH_SECONDS)
            if self.place.exists():
                with self.queue.locked():
                    if not runners.is_attended(self.queue):
                        self.queue.empty()
        except Exception:
            log.exception("A job runner failed")
        finally:
            _exit()

    def _look_after(self, job: Job) -> None:
        report, self.unpublished = self.unpublished, None
        if report:
            job.report(*report)
        if not job.is_unwanted and job.seconds_unwatched < LONG_SECONDS:
            return
        with self.queue.locked():
            if job is not self.job:
                return
            if job.is_unwanted:
                self.unwanted_since = self.unwanted_since or time.monotonic()
                if time.monotonic() - self.unwanted_since > GRACE_SECONDS:
                    _exit()
            elif self.queue.should_make_way(job):
                job.put_back()
                _exit()


@lru_cache(maxsize=2)
def _study(copy: Path) -> Study:
    try:
        study = read_study(copy)
    except (OSError, ValueError, KeyError) as error:
        shutil.rmtree(copy, ignore_errors=True)
        raise home.Unavailable("The job's copy of the study was damaged. Trying again makes a new one.") from error
    vars(study)["fingerprint"] = copy.stem  # already known, and slow to work out for a large study
    return study


def _exit() -> NoReturn:
    """At once, since a thread inside a kernel can't be interrupted. The system frees the locks."""
    os._exit(0)


def main(place: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, and this process follows it
    if sys.platform != "win32":
        os.nice(NICENESS)  # pages come first
    logging.basicConfig(handlers=[logs.handler()])
    if not place.parent.exists():
        return
    runner, held = Runner(place), locks.lock(place)
    with suppress(Timeout):
        with runner.queue.locked():
            runners.starting(place).unlink(missing_ok=True)
            held.acquire(blocking=False)
        runner.serve()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
