"""Who imported, exported or opened patient-level data: one line of JSON each, and never a patient's value."""

import getpass
import json
import os
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from analytics.errors import UserError
from analytics.workspace import home

FORMAT = 1


def path() -> Path:
    return home.folder("logs") / "audit.jsonl"


def record(action: str, study_title: str = "", *, user: str | None = None, address: str | None = None) -> None:
    """Raises UserError if the line can't be written, so that what can't be recorded doesn't happen."""
    entry = {
        "format": FORMAT,
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "user": user or f"{getpass.getuser()} (on this machine)",
        "address": address,
        "action": action,
        "study": study_title,
    }
    try:
        with open(path(), "a", encoding="utf-8", opener=partial(os.open, mode=0o600)) as log:
            log.write(json.dumps(entry) + "\n")
    except OSError as error:
        raise UserError(f"The audit log can't be written ({error.strerror}), so this was not done.") from None
