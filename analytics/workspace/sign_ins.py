"""Who is signed in, and who has been guessing. Both are on disk, so that every web worker agrees."""

import hashlib
import json
import math
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from analytics import wording
from analytics.errors import UserError
from analytics.workspace import accounts, home, locks

SESSION_SECONDS = 12 * 3600
WINDOW_SECONDS = 15 * 60
MOST_FAILURES = {"both": 5, "address": 20, "name": 50}
"""Within the window. The limit for a name alone is high, so that one stranger can't lock its owner out."""


class TooManyFailures(UserError):
    pass


def begin(name: str, password: str, address: str) -> str | None:
    """A new session's token, or None for a wrong name or password."""
    # An attempt counts as failed until it succeeds, so guesses sent all at once are counted too.
    attempt = {"both": _digest(name, address), "address": _digest(address), "name": _digest(name)}
    with _failures() as failures:
        for part, most in MOST_FAILURES.items():
            times = [when for when, earlier in failures if earlier[part] == attempt[part]]
            if len(times) >= most:
                minutes = math.ceil((times[-most] + WINDOW_SECONDS - time.time()) / 60)
                raise TooManyFailures(
                    f"Too many sign-ins have failed. Try again in {wording.count(minutes, 'minute')}."
                )
        failures.append((time.time(), attempt))
    if not accounts.verify(name, password):
        return None
    with _failures() as failures:
        failures[:] = [each for each in failures if each[1] != attempt]
    return open_session(name)


def open_session(name: str) -> str:
    for path in home.folder("sessions").iterdir():
        with suppress(FileNotFoundError):
            if home.age(path) > SESSION_SECONDS:
                path.unlink()
    token = secrets.token_urlsafe(32)
    _session(name, accounts.hashes()[name], token).touch(0o600)
    return token


def is_current(name: str, token: str) -> bool:
    """A session ends with time, by signing out, and when its account is removed or gets a new password."""
    password_hash = accounts.hashes().get(name)
    return password_hash is not None and home.age(_session(name, password_hash, token)) < SESSION_SECONDS


def end(name: str, token: str) -> None:
    _session(name, accounts.hashes().get(name, ""), token).unlink(missing_ok=True)


def _session(name: str, password_hash: str, token: str) -> Path:
    return home.folder("sessions") / _digest(name, password_hash, token)


@contextmanager
def _failures() -> Iterator[list[tuple[float, dict[str, str]]]]:
    path = home.folder("accounts") / "failures.json"
    with locks.lock(path.with_suffix(".lock")):
        failures = []
        with suppress(FileNotFoundError, ValueError):
            failures = [each for each in json.loads(path.read_bytes()) if time.time() - each[0] < WINDOW_SECONDS]
        yield failures
        home.write_atomically(path, json.dumps(failures).encode())


def _digest(*parts: str) -> str:
    """People type passwords into the name field, so no name is stored as it was typed."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
