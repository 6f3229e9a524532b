"""Pinned findings: one versioned file each, so that two people can edit a report at once.

A pin holds what was shown, not the means to redraw it, so it opens the same under every later version.
"""

import re
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from analytics.core import Provenance
from analytics.errors import UserError
from analytics.study import ALL
from analytics.workspace.home import folder, write_atomically

FORMAT = 1
LONGEST_NOTE = 20_000


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True)


class Finding(_Stored):
    """Which view of which question, for whom: enough to ask it again."""

    panel: str
    view: str
    settings: dict[str, Any] = {}
    study: str = ""
    """A source for `open_study`."""
    group: str = ALL
    where: tuple[str, ...] = ()


class TextTable(_Stored):
    header: tuple[str, ...]
    is_number: tuple[bool, ...]
    rows: tuple[tuple[str, ...], ...]
    looks: tuple[str, ...]
    rows_in_all: int
    is_list: bool = False
    """Its first rows can stand for the rest."""


class Exhibit(_Stored):
    figure: dict[str, Any] | None = None
    table: TextTable | None = None


class Slide(_Stored):
    title: str
    sentence: str
    cautions: tuple[str, ...]
    notes: tuple[str, ...]
    caption: str = ""
    """How to read the exhibit."""
    analysed: tuple[int, ...] = ()
    """The fewest and the most patients behind the exhibit's figures, where the answer says."""
    provenance: Provenance
    exhibit: Exhibit | None
    """Drawn without any patient's own values; None if it can't be."""
    with_patients: Exhibit | None = None
    """As it was on the page, where that showed individual patients."""


class Pin(_Stored):
    format: int = FORMAT
    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    pinned: datetime = Field(default_factory=lambda: datetime.now(UTC))
    position: float = 0
    title: str = ""
    note: str = ""
    included: bool = True
    """In the presentation and the exported file."""
    finding: Finding
    slide: Slide


def pins() -> list[Pin]:
    """In the report's order. See `unreadable` for any that are left out."""
    found = (_read(path) for path in folder("findings").glob("*.json"))
    return sorted((pin for pin in found if pin), key=lambda pin: (pin.position, pin.pinned))


def unreadable() -> list[str]:
    """The files that are damaged, or were written by a newer version. They are never changed or deleted."""
    return [path.name for path in folder("findings").glob("*.json") if not _read(path) and path.exists()]


def add(finding: Finding, slide: Slide, note: str, table: bytes) -> Pin:
    """`table` is the CSV behind the slide."""
    with _editing():
        last = max((pin.position for pin in pins()), default=0)
        pin = Pin(finding=finding, slide=slide, title=slide.title, note=_limited(note), position=last + 1)
        write_atomically(_path(pin.id).with_suffix(".csv"), table)
        _write(pin)
    return pin


def with_table(identity: str) -> tuple[Pin, bytes]:
    return _get(identity), _path(identity).with_suffix(".csv").read_bytes()


def edit(identity: str, field: Literal["title", "note"], text: str, seen: str) -> str:
    """Returns what is stored. If someone else has changed the text since it was `seen`, both versions are kept."""
    with _editing():
        pin = _get(identity)
        current, text = getattr(pin, field), _limited(text)
        if current not in (seen, text):
            text = ("\n\n" if field == "note" else " / ").join(filter(None, (current, text)))
        _write(pin.model_copy(update={field: text}))
    return text


def move(identity: str, step: int) -> None:
    """Moves a pin up (−1) or down (1), by rewriting that pin alone."""
    with _editing():
        pin, ordered = _get(identity), pins()
        target = [each.id for each in ordered].index(identity) + step
        if 0 <= target < len(ordered):
            passed = ordered[target].position
            beyond = ordered[target + step].position if 0 <= target + step < len(ordered) else passed + 2 * step
            _write(pin.model_copy(update={"position": (passed + beyond) / 2}))


def include(identities: Iterable[str], included: bool) -> None:
    with _editing():
        for identity in identities:
            _write(_get(identity).model_copy(update={"included": included}))


def remove(identity: str) -> None:
    with _editing():
        _path(identity).unlink(missing_ok=True)
        _path(identity).with_suffix(".csv").unlink(missing_ok=True)


@contextmanager
def _editing() -> Iterator[None]:
    try:
        with FileLock(folder("findings") / ".lock"):
            yield
    except OSError as error:
        raise UserError(f"The change could not be saved ({error.strerror}). The report is as it was.") from None


def _limited(text: str) -> str:
    if len(text) > LONGEST_NOTE:
        raise UserError(f"A note or title holds at most {LONGEST_NOTE:,} characters.")
    return text


def _path(identity: str) -> Path:
    if not re.fullmatch(r"[0-9a-f]{32}", identity):
        raise UserError("There is no such pin.")
    return folder("findings") / f"{identity}.json"


def _get(identity: str) -> Pin:
    if not (pin := _read(_path(identity))):
        raise UserError("This pin has been removed.")
    return pin


def _read(path: Path) -> Pin | None:
    try:
        pin = Pin.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
    return pin if pin.format <= FORMAT else None


def _write(pin: Pin) -> None:
    write_atomically(_path(pin.id), pin.model_dump_json().encode())
