"""Who imported, exported or opened patient-level data: one line of JSON each, and never a patient's value."""

import getpass
import json
import os
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from analytics.workspace import home

FORMAT = 1


def path() -> Path:
    return home.folder("logs") / "audit.jsonl"


def record(action: str, study_title: str = "", *, user: str | None = None, address: str | None = None) -> None:
    """Raises Unavailable if the line can't be written, so that what can't be recorded doesn't happen."""
    entry = {
        "format": FORMAT,
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "user": user or _system_user(),
        "address": address,
        "action": action,
        "study": study_title,
    }
    try:
        with open(path(), "a", encoding="utf-8", opener=partial(os.open, mode=0o600)) as log:
            log.write(json.dumps(entry) + "\n")
    except OSError as error:
        raise home.Unavailable(f"The audit log can't be written ({error.strerror}), so this was not done.") from None


def _system_user() -> str:
    try:
        return f"{getpass.getuser()} (not signed in)"
    except (KeyError, OSError):  # a container can run under a number that has no name
        return "(not signed in)"
