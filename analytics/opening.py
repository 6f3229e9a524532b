"""Finds the study that a name, a path or a table stands for."""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from analytics.errors import UserError, unknown
from analytics.study import Study
from analytics.study.importing import Description, Tables, from_frame, import_tables
from analytics.study.importing.examples import examples_installed, olmsted_study
from analytics.study.importing.formats.database import Unreachable, is_url, server_tables
from analytics.study.importing.sources import description_at, files_at, tables_at, title_of
from analytics.study.stulong import read_stulong, stulong_tables
from analytics.study.stulong.tables import PUBLIC_SERVER
from analytics.workspace import studies

STUDIES_KEPT_OPEN = 6
CLOCK_TICK = 0.02
"""Seconds within which two writes may leave a file with the same time."""


def open_study(source: str | Path | pd.DataFrame | Study = "simulated") -> Study:
    """A stored or built-in name, a file, a folder, a study.toml or a DataFrame. Unchanged, it is read only once."""
    if isinstance(source, Study):
        return source
    if isinstance(source, pd.DataFrame):
        return from_frame(source)
    if not isinstance(source, str | Path):
        raise UserError(f"A study is opened from a name, a path or a DataFrame, not from a {type(source).__name__}.")
    if is_url(source):
        raise UserError("A database is imported before it is opened. Run: cohortlens import URL --name NAME")
    if source in studies.BUILT_IN:
        return _once(source, _simulated if source == "simulated" else olmsted_study)
    if record := studies.stored().get(source) if isinstance(source, str) else None:
        return _once(record.data, record.open)
    path = existing(source)
    return _once(_state(path), lambda: read_source(path)[0])


def stored_studies() -> dict[str, str]:
    """The title of every stored and built-in study, by name."""
    built_in = {name: title for name, title in studies.BUILT_IN.items() if name == "simulated" or examples_installed()}
    return built_in | {name: record.title for name, record in studies.stored().items()}


def existing(source: str | Path) -> Path:
    path = Path(source).expanduser()
    try:
        if source and path.exists():
            return path
    except (OSError, ValueError) as error:
        raise UserError(f"“{source}” can't be opened: {error}.") from None
    if path.suffix or len(path.parts) > 1:
        raise UserError(f"There is no file or folder called “{source}”.")
    raise unknown("study or file", source, stored_studies())


def read_source(
    source: str | Path, description: Description | None = None, title: str = "", **settings: Any
) -> tuple[Study, Description | None]:
    """The study in a file, a folder or a database, with the description that would read it again.

    `settings` are fields of a description, such as `encoding`, and override the one that is given or found.
    """
    path = None if is_url(source) else existing(source)
    if path and (toml := description_at(path)):
        description = Description.read(toml)
    choices = Description.of((description or Description()).fields() | settings, "the options")
    tables = tables_at(path, choices.encoding) if path else Tables({"": lambda: server_tables(str(source))})
    if description is None and not choices.patients.table and (raw := stulong_tables(tables, choices)):
        return read_stulong(raw), None
    choices = choices.but(title=choices.title or title or (title_of(path) if path else "Database"))
    imported = import_tables(tables, choices.for_files(list(tables.files)), complete=description is not None)
    return imported.study, imported.settled


def fetch_stulong(url: str = PUBLIC_SERVER) -> studies.Stored:
    """Downloads the real cohort, and stores it as “stulong”."""
    try:
        raw = stulong_tables(Tables({"": lambda: server_tables(url)}))
    except Unreachable as error:
        raise UserError(
            f"{error} Hospital networks often block database ports. Get the tables Entry, Contr, Death and Letter of "
            "the Atherosclerosis database elsewhere, as four CSV files or one SQLite file. Then drop them on the Data "
            "page, or run: cohortlens import FOLDER --name stulong"
        ) from None
    if raw is None:
        raise UserError("That database does not hold STULONG's tables Entry, Contr, Death and Letter.")
    return studies.save("stulong", read_stulong(raw), replacing=_holds_stulong_or_nothing())


def _holds_stulong_or_nothing() -> bool:
    record = studies.stored().get("stulong")
    return record is None or record.choices is None


def _simulated() -> Study:
    from analytics.study.simulated import simulated_study

    return simulated_study()


def _state(path: Path) -> Hashable:
    """Differs whenever a file of the study does. SQLite keeps its latest changes in a log beside the file."""
    try:
        folder, names = files_at(path)
        files = [
            path,
            *(folder / f"{name}{log}" for name in names for log in ("", "-wal")),
            description_at(path) or path,
        ]
        states = {file.resolve(): file.stat() for file in files if file.is_file()}
    except OSError as error:
        raise UserError(f"“{path}” can't be read: {error.strerror}.") from None
    if 0 <= (age := time.time() - max((each.st_mtime for each in states.values()), default=0)) < CLOCK_TICK:
        time.sleep(CLOCK_TICK - age)
    return path.resolve(), *(
        (file, each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for file, each in states.items()
    )


@dataclass
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    study: Study | None = None


@lru_cache(maxsize=STUDIES_KEPT_OPEN)
def _slot(_key: Hashable) -> _Slot:
    return _Slot()


def _once(key: Hashable, read: Callable[[], Study]) -> Study:
    """A page's panels ask at the same moment, and only the first should read."""
    slot = _slot(key)
    with slot.lock:
        if slot.study is None:
            slot.study = read()
        return slot.study
