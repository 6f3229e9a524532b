"""The settings that come from the environment, and so reach web workers and job runners alike."""

import os

from analytics.errors import UserError

MEGABYTE = 2**20


def cache_bytes() -> int:
    return _whole_number("COHORTLENS_CACHE_MB", 1024) * MEGABYTE


def most_runners() -> int:
    """On two cores, a third would add only its memory."""
    return _whole_number("COHORTLENS_JOBS", 3 if (os.cpu_count() or 1) > 2 else 2)


def scheduler() -> str:
    """The address of a Dask scheduler, or nothing for this machine's own cores."""
    return os.environ.get("COHORTLENS_SCHEDULER", "")


def check() -> None:
    """So that a wrong setting stops a server as it starts."""
    cache_bytes()
    most_runners()


def _whole_number(name: str, default: int) -> int:
    text = os.environ.get(name) or str(default)
    if not text.isdecimal() or int(text) < 1:
        raise UserError(f"{name} must be a whole number above zero, not “{text}”.")
    return int(text)
