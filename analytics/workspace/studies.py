"""Imported studies.

Each is a folder of data that never changes, and a small record that points to it. Writing the record is the one step
that adds or replaces a study, so an import that fails or is killed changes nothing.
"""

import json
import re
import secrets
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from itertools import chain, count
from pathlib import Path

from filelock import FileLock

from analytics import wording
from analytics.errors import UserError, unknown
from analytics.study import Study
from analytics.study.importing import Description
from analytics.study.storage import read_study, write_study
from analytics.workspace import cache, home

BUILT_IN = {"simulated": "Simulated cohort", "olmsted": "Olmsted County"}
LONGEST_NAME = 60
LONGEST_TITLE = 100
_NAME = re.compile(rf"\w[\w .-]{{0,{LONGEST_NAME - 1}}}")


@dataclass(frozen=True)
class Stored:
    name: str
    title: str
    data: str
    """The name of its folder, which is new whenever the study is saved."""
    fingerprint: str
    summary: str
    choices: dict | None
    """The fields of its study.toml. STULONG needs none."""
    format: int = 1

    @property
    def description(self) -> Description | None:
        return None if self.choices is None else Description.of(self.choices)

    def open(self) -> Study:
        try:
            return read_study(_shelf() / self.data)
        except UserError:
            raise
        except (OSError, ValueError, KeyError) as error:
            raise UserError(f"The stored study “{self.name}” is damaged. Import it again.") from error


def stored() -> dict[str, Stored]:
    """By name. A record that can't be read is passed over, so that the other studies still open."""
    records = {}
    for path in sorted(_shelf().glob("*.json")):
        with suppress(OSError, ValueError, TypeError):
            records[path.stem] = Stored(**json.loads(path.read_bytes()))
    return records


def find(name: str) -> Stored:
    records = stored()
    if name not in records:
        raise unknown("stored study", name, records)
    return records[name]


def free_name(title: str) -> str:
    """A name for links and commands that no study has yet."""
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    base = "-".join(re.findall(r"[a-z0-9]+", plain))[: LONGEST_NAME - 10] or "study"
    taken = {name.casefold() for name in (*BUILT_IN, *stored())}
    return next(name for n in range(1, len(taken) + 2) if (name := base if n == 1 else f"{base}-{n}") not in taken)


def free_title(title: str, name: str = "") -> str:
    """The title, numbered if a study other than this one has it, since menus and reports show nothing else."""
    titles = BUILT_IN | {other: record.title for other, record in stored().items()}
    taken = {each.casefold() for other, each in titles.items() if other != name}
    numbered = (f"{title} ({n})" for n in count(2))
    return next(each for each in chain([title], numbered) if each.casefold() not in taken)


def check_name(name: str, *, replacing: bool = False) -> None:
    if not _NAME.fullmatch(name):
        raise UserError(
            f"A study's name has up to {LONGEST_NAME} letters, digits, spaces, dots or hyphens, unlike “{name}”."
        )
    if name.casefold() in BUILT_IN:
        raise UserError(f"“{name}” is a built-in study. Choose another name.")
    for other in stored():
        if other.casefold() == name.casefold() and not (replacing and other == name):
            raise UserError(f"There is already a study called “{other}”. Choose another name, or add --replace.")


def checked_title(typed: str) -> str:
    if not 0 < len(title := " ".join(typed.split())) <= LONGEST_TITLE:
        raise UserError(f"Give the study a title of up to {LONGEST_TITLE} characters.")
    return title


def save(
    name: str, study: Study, description: Description | None = None, *, title: str = "", replacing: bool = False
) -> Stored:
    with _changing():
        check_name(name, replacing=replacing)
        if (title := free_title(title or study.about.title, name)) != study.about.title:
            study = replace(study, about=study.about.model_copy(update={"title": title}))
        data, choices = secrets.token_hex(8), description.but(title=title).fields() if description else None
        try:
            write_study(study, _shelf() / data, lasting=True)
            record = Stored(name, study.about.title, data, study.fingerprint, summary(study), choices)
            home.write_atomically(_shelf() / f"{name}.json", json.dumps(asdict(record), indent=1).encode())
        except OSError as error:
            shutil.rmtree(_shelf() / data, ignore_errors=True)
            raise UserError(f"The study can't be stored in {_shelf()}: {error.strerror or error}.") from error
    return record


def rename(name: str, title: str) -> Stored:
    """Changes the title. The name stays, so that links and pinned findings still lead to the study."""
    record = find(name)
    return save(name, record.open(), record.description, title=checked_title(title), replacing=True)


def delete(name: str) -> Stored:
    """Removes the study and its cached answers."""
    with _changing():
        record = find(name)
        (_shelf() / f"{name}.json").unlink()
    return record


def summary(study: Study) -> str:
    sizes = {"variable": study.variables, "visit": study.visits}
    parts = (wording.count(len(each), what) for what, each in sizes.items() if len(each))
    events = [wording.count(len(study.events), "kind of event", "kinds of event")] if study.events else []
    return ", ".join([study.count(len(study)), *parts, *events])


def _shelf() -> Path:
    return home.folder("studies")


@contextmanager
def _changing() -> Iterator[None]:
    """One change at a time. Afterwards, data and answers that no record points to are removed."""
    with FileLock(_shelf() / ".lock"):
        before = {record.fingerprint for record in stored().values()}
        yield
        records = stored().values()
        for fingerprint in before - {record.fingerprint for record in records}:
            cache.forget(fingerprint)
        if len(records) == len(list(_shelf().glob("*.json"))):
            for folder in _shelf().iterdir():
                if folder.is_dir() and folder.name not in {record.data for record in records}:
                    shutil.rmtree(folder, ignore_errors=True)
