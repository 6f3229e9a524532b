"""Answers on disk, shared by every process of a workspace, with those used last kept in memory too."""

import hashlib
import os
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache

from analytics.core import Answer, Question
from analytics.study import Study, Subgroup
from analytics.workspace import archive, home, locks, settings
from analytics.workspace.version import code_version

MOST_ENTRIES = 5000
MEMORY_BYTES = 64 * settings.MEGABYTE
LEFTOVER_SECONDS = 24 * 3600


class _Remembered(NamedTuple):
    answer: Answer
    size: int
    written: int


_memory: LRUCache[Path, _Remembered] = LRUCache(MEMORY_BYTES, getsizeof=lambda entry: entry.size)
_memory_lock = threading.Lock()


def answer_key(study: Study, question: Question, subgroup: Subgroup) -> str:
    """Stands for the study's content, the subgroup, the question and the code. It starts with the fingerprint."""
    parts = (code_version(), question.kind, question.model_dump_json(), subgroup.model_dump_json())
    return f"{study.fingerprint}-{hashlib.sha256(repr(parts).encode()).hexdigest()[:32]}"


def get(key: str) -> Answer | None:
    """The caller's own copy of a stored answer, or None if it is missing or damaged."""
    path = home.root() / "cache" / f"{key}.zip"
    try:
        stat = path.stat()
        with _memory_lock:
            known = _memory.get(path)
        # Memory stands in for the file only while the file is unchanged.
        if known and (known.size, known.written) == (stat.st_size, stat.st_mtime_ns):
            answer = known.answer
        else:
            answer = _remember(path, archive.decode(path.read_bytes(), key), stat)
    except Exception:  # damage shows as any error of zip, JSON or Arrow, and the remedy is the same
        return None
    with suppress(OSError):
        os.utime(path, ns=(time.time_ns(), stat.st_mtime_ns))
    return replace(_copy(answer), cached=True)


def put(key: str, answer: Answer) -> Answer:
    """Stores the answer, and returns it just as later readers will get it. Raises Unavailable if there is no room."""
    content = archive.encode(answer, key)
    if len(content) > settings.cache_bytes():
        raise home.Unavailable("The answer is larger than the whole cache. Raise COHORTLENS_CACHE_MB, or ask for less.")
    try:
        path = home.folder("cache") / f"{key}.zip"
        _trim(path.parent, settings.cache_bytes() - len(content))
        home.write_atomically(path, content)
        stat = path.stat()
    except OSError as error:
        raise home.write_failure(error) from error
    return _copy(_remember(path, archive.decode(content, key), stat))


@contextmanager
def computing(key: str) -> Iterator[None]:
    """Makes others who want the same answer wait for it. Where no lock can be written, each computes its own."""
    with ExitStack() as stack:
        with suppress(OSError):
            path = home.folder("cache") / f"{key}.lock"
            stack.callback(_remove, path)
            stack.enter_context(locks.lock(path))
        yield


def forget(fingerprint: str) -> None:
    """Removes all that is cached for a study: its answers, its jobs, and the copy that jobs read."""
    for path in [*home.folder("jobs").glob(f"*/{fingerprint}[-.]*"), *home.folder("cache").glob(f"{fingerprint}-*")]:
        _remove(path)
    with _memory_lock:
        _memory.clear()


def clear() -> None:
    for path in home.folder("cache").glob("*.zip"):
        _remove(path)


def size() -> tuple[int, int]:
    """How many answers are stored, and in how many bytes."""
    sizes = [stat.st_size for name, stat in _files(home.folder("cache")) if name.endswith(".zip")]
    return len(sizes), sum(sizes)


def _remember(path: Path, answer: Answer, stat: os.stat_result) -> Answer:
    if stat.st_size <= MEMORY_BYTES:
        with _memory_lock:
            _memory[path] = _Remembered(answer, stat.st_size, stat.st_mtime_ns)
    return answer


def _copy(answer: Answer) -> Answer:
    """pandas copies on write, so a shallow copy of a table is enough."""
    return replace(
        answer,
        tables={name: table.copy(deep=False) for name, table in answer.tables.items()},
        facts=deepcopy(answer.facts),
        provenance=answer.provenance.model_copy(deep=True),
    )


def _trim(folder: Path, room: int) -> None:
    """Keeps the answers used last that fit the room, and drops what killed processes left behind."""
    places = MOST_ENTRIES - 1
    for name, stat in sorted(_files(folder), key=lambda file: file[1].st_atime_ns, reverse=True):
        if name.endswith(".zip"):
            room, places = room - stat.st_size, places - 1
            if room < 0 or places < 0:
                _remove(folder / name)
        elif time.time() - stat.st_mtime > LEFTOVER_SECONDS:
            _remove(folder / name)


def _files(folder: Path) -> Iterator[tuple[str, os.stat_result]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):  # another process may be trimming too
                yield entry.name, entry.stat()


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):  # Windows keeps a file that somebody has open
            path.unlink()
