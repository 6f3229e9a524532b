"""Starts the processes that run a workspace's jobs. They stay warm, and leave when the last server has gone."""

import os
import shutil
import subprocess
import sys
import threading
import time
import uuid
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock

from analytics.workspace import home, locks, settings
from analytics.workspace.queue import Queue
from analytics.workspace.version import PACKAGE

START_SECONDS = 60
"""The longest that a runner may take to start before another is tried."""
PATIENCE_SECONDS = 1.5
"""A job waits this long for a warm runner before a cold one is started for it."""
NOT_STARTED = "The process that runs jobs could not start. The server's log says why."

_presence: dict[Queue, BaseFileLock] = {}
_started: list[subprocess.Popen[bytes]] = []


def attend(queue: Queue) -> None:
    """Shows the runners that this process may have work for them. The first server clears what earlier ones left."""
    if queue in _presence and Path(_presence[queue].lock_file).exists():
        return
    with queue.locked():
        if not is_attended(queue):
            queue.empty()
        for mark in queue.folder.glob("*.server"):
            if not locks.is_held(mark):
                mark.unlink(missing_ok=True)
        _presence[queue] = locks.lock(queue.folder / f"{uuid.uuid4().hex}.server")
        _presence[queue].acquire()
    for other in map(Queue, queue.folder.parent.iterdir()):
        if home.age(other.folder) > START_SECONDS and not is_attended(other):
            shutil.rmtree(other.folder, ignore_errors=True)


def is_attended(queue: Queue) -> bool:
    return any(map(locks.is_held, queue.folder.glob("*.server")))


def hold() -> None:
    """Keeps the runners for as long as this process lives. If that fails, the first job will say why."""
    with suppress(OSError):
        attend(Queue.here())


def warm_up() -> None:
    """Starts the first runner ahead of the first job."""
    hold()
    with suppress(OSError):
        queue = Queue.here()
        with queue.locked():
            provide(queue)


def provide(queue: Queue) -> None:
    """Starts a runner if there is none, or if a watched job has waited and none is free or on its way."""
    places = [queue.folder / f"{number}.runner" for number in range(settings.most_runners())]
    empty = [place for place in places if not locks.is_held(place) and home.age(starting(place)) > START_SECONDS]
    present = len(places) - len(empty)
    waiting = [job for job in queue.jobs("waiting") if job.is_watched]
    overdue = any(time.time() - job.ticket.submitted > PATIENCE_SECONDS for job in waiting)
    if empty and (not present or (overdue and present <= len(queue.jobs("running")))):
        _start(queue, empty[0])


def starting(place: Path) -> Path:
    """Exists from a runner's launch until it holds its place."""
    return place.with_suffix(".starting")


def leave() -> None:
    """Withdraws this process, and waits for the runners that it started unless another server keeps them."""
    queues = list(_presence)
    for queue in queues:
        _presence.pop(queue).release()
    if not any(map(is_attended, queues)):
        for process in list(_started):
            process.kill()
            process.wait()


def _start(queue: Queue, place: Path) -> None:
    # The cores are shared out by `map`, so numerical libraries must not multiply the threads again.
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    # A runner stays for as long as the server, so its allocators must not hoard what past jobs have freed.
    thrifty = {"MALLOC_ARENA_MAX": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}
    environment = {**one_thread, **thrifty, **os.environ}
    environment["COHORTLENS_HOME"] = str(home.root())
    # -P and the path keep a stray analytics.py in the working folder from being run instead.
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]))
    command = [sys.executable, "-P", "-m", "analytics.runner", str(place)]
    process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    starting(place).touch(0o600)
    _started.append(process)
    threading.Thread(target=_reap, args=(process, queue, place), daemon=True).start()


def _reap(process: subprocess.Popen[bytes], queue: Queue, place: Path) -> None:
    """A runner that dies before it takes its place would leave the jobs waiting for ever."""
    process.wait()
    _started.remove(process)
    if process.returncode and starting(place).exists():
        with suppress(OSError), queue.locked():
            starting(place).unlink(missing_ok=True)
            if not queue.jobs("running"):
                for job in queue.jobs("waiting"):
                    job.end(NOT_STARTED)
