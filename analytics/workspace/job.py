"""One job: a folder that web workers and a runner use to tell each other how it stands."""

import json
import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from filelock import BaseFileLock
from pydantic import BaseModel

from analytics.core import Answer
from analytics.errors import NotEnoughData, UserError
from analytics.workspace import archive, home, locks

WATCHED_SECONDS = 5
CANCELLED = "The job was cancelled."
KILLED = "The job ended before it had an answer: it was killed, or the machine ran out of memory or disk space."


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


class Ticket(BaseModel):
    """What is asked, and its place in the queue."""

    question_class: str
    question: dict[str, Any]
    subgroup: dict[str, Any]
    asker: str
    turn: int
    submitted: float


@dataclass(frozen=True)
class Job:
    folder: Path
    """Named `<key>.<attempt>.job`, so that a runner still leaving one attempt can't touch the next."""

    @property
    def key(self) -> str:
        return self.folder.name.partition(".")[0]

    @property
    def fingerprint(self) -> str:
        return self.key.partition("-")[0]

    @cached_property
    def ticket(self) -> Ticket:
        return Ticket.model_validate_json((self.folder / "ticket").read_bytes())

    @property
    def phase(self) -> Literal["waiting", "running", "ended"]:
        if self.is_unwanted:
            return "ended"
        if locks.is_held(self.folder / "lock"):
            return "running"
        return "ended" if (self.folder / "ending").exists() else "waiting"

    @property
    def is_unwanted(self) -> bool:
        return (self.folder / "cancelled").exists() or not (self.folder / "ticket").exists()

    @property
    def seconds_unwatched(self) -> float:
        return home.age(self.folder / "ticket")

    @property
    def is_watched(self) -> bool:
        return self.seconds_unwatched < WATCHED_SECONDS

    @property
    def seconds_running(self) -> float:
        return home.age(self.folder / "ending")

    def create(self, ticket: Ticket) -> None:
        self.folder.mkdir(mode=0o700)
        home.write_atomically(self.folder / "ticket", ticket.model_dump_json().encode())

    def watch(self) -> None:
        os.utime(self.folder / "ticket")

    def start(self) -> BaseFileLock:
        """Writes the worst ending in advance. It stands if the runner dies, and reserves room on a filling disk."""
        alive = locks.lock(self.folder / "lock")
        alive.acquire()
        self.end(KILLED)
        return alive

    def end(self, reason: str | UserError) -> None:
        ending = {"reason": str(reason), "error": type(reason).__name__}
        with suppress(OSError):
            (self.folder / "ending").write_text(json.dumps(ending), encoding="utf-8")

    def cancel(self) -> None:
        (self.folder / "cancelled").touch(0o600)

    def put_back(self) -> None:
        for name in ("ending", "progress", "so-far"):
            (self.folder / name).unlink(missing_ok=True)

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def report(self, share: float, doing: str, so_far: Answer | None) -> None:
        with suppress(OSError):
            if so_far:
                home.write_atomically(self.folder / "so-far", archive.encode(so_far, self.key))
            home.write_atomically(self.folder / "progress", json.dumps([share, doing]).encode())

    def progress(self) -> Working:
        share, doing, so_far = 0.0, "Starting", None
        with suppress(FileNotFoundError):
            share, doing = json.loads((self.folder / "progress").read_bytes())
            so_far = archive.decode((self.folder / "so-far").read_bytes(), self.key)
        return Working(self.key, share, doing, so_far)

    def ending(self) -> Stopped:
        """Why there is no answer. Raises the UserError with which the question refused, if it did."""
        if (self.folder / "cancelled").exists():
            return Stopped(self.key, CANCELLED)
        try:
            ending = json.loads((self.folder / "ending").read_bytes())
        except (OSError, ValueError):
            return Stopped(self.key, KILLED)
        for refusal in (UserError, NotEnoughData):
            if ending["error"] == refusal.__name__:
                raise refusal(ending["reason"])
        return Stopped(self.key, ending["reason"])
