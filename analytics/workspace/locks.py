"""File locks. The system frees one when its process dies, so a held lock also proves that somebody is alive."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout


def lock(path: Path) -> BaseFileLock:
    return FileLock(path, mode=0o600, thread_local=False, poll_interval=0.01)


def is_held(path: Path) -> bool:
    if not path.exists():
        return False
    try:
        with lock(path).acquire(blocking=False):
            return False
    except Timeout:
        return True
