"""Uploaded files, and the choices made for them so far. A draft is removed when saved or discarded, or after a day."""

import json
import re
import secrets
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import IO, Any, Self

from analytics.errors import UserError
from analytics.study.importing import Description, Tables
from analytics.study.importing.formats import SUFFIXES
from analytics.study.importing.limits import MOST_TABLES, check_bytes
from analytics.workspace import home

SECONDS_KEPT = 24 * 3600
_UNSAFE = re.compile(r'[\x00-\x1f<>:"|?*]|^[. ~]+|^(?=(con|prn|aux|nul|com\d|lpt\d)\.)', re.IGNORECASE)


@dataclass(frozen=True)
class Draft:
    token: str

    @classmethod
    def new(cls) -> Self:
        sweep()
        draft = cls(secrets.token_hex(16))
        draft.files.mkdir(parents=True)
        return draft

    @classmethod
    def find(cls, token: object) -> Self | None:
        known = isinstance(token, str) and re.fullmatch("[0-9a-f]{32}", token) and cls(token).files.is_dir()
        return cls(str(token)) if known else None

    @property
    def folder(self) -> Path:
        return home.folder("uploads") / self.token

    @property
    def files(self) -> Path:
        return self.folder / "files"

    @property
    def names(self) -> list[str]:
        """Of the data files."""
        return sorted(path.name for path in self.files.iterdir() if path.suffix.lower() != ".toml")

    def receive(self, name: str, stream: Callable[[], IO[bytes]], size: int) -> None:
        """Only the last part of the name is used, so a path in it leads nowhere."""
        shown = PureWindowsPath(name).name
        path = Path(_UNSAFE.sub("_", shown))
        if path.suffix.lower() not in (*SUFFIXES, ".toml"):
            raise UserError(f"“{shown}” is not a kind of file that can be read. These are: {', '.join(SUFFIXES)}.")
        present = list(self.files.iterdir())
        check_bytes(
            shown, size + sum(each.stat().st_size for each in present), "brings the upload" if present else "is"
        )
        if len(present) >= MOST_TABLES:
            raise UserError(f"A study may have at most {MOST_TABLES} files.")
        part = self.folder / f"{secrets.token_hex(4)}.part"
        try:
            with part.open("wb") as file:
                shutil.copyfileobj(stream(), file, 1 << 20)
            if part.stat().st_size != size:
                raise UserError(f"The upload of “{shown}” was cut short. Try again.")
            part.replace(self.files / f"{path.stem.encode()[:200].decode(errors='ignore')}{path.suffix}")
        except OSError as error:
            raise UserError(f"“{shown}” can't be stored: {error.strerror}.") from None
        finally:
            part.unlink(missing_ok=True)

    def tables(self, encoding: str) -> Tables:
        states = tuple((name, (self.files / name).stat().st_mtime_ns) for name in self.names)
        return _tables(self.files, states, encoding)

    def uploaded_description(self) -> Description | None:
        path = next((path for path in sorted(self.files.iterdir()) if path.suffix.lower() == ".toml"), None)
        description = Description.read(path) if path else None
        for name in description.files if description else ():
            if PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts:
                raise UserError(
                    f"The description points to “{name}”. It may name only files that were uploaded with it."
                )
        return description

    @property
    def state(self) -> dict[str, Any]:
        path = self.folder / "state.json"
        return json.loads(path.read_bytes()) if path.exists() else {}

    @property
    def description(self) -> Description:
        return Description.of(self.state.get("choices", {}))

    def remember(self, description: Description, **more: Any) -> None:
        state = self.state | more | {"choices": description.fields()}
        home.write_atomically(self.folder / "state.json", json.dumps(state).encode())

    def discard(self) -> None:
        _tables.cache_clear()
        shutil.rmtree(self.folder, ignore_errors=True)


def sweep() -> None:
    for folder in home.folder("uploads").iterdir():
        if time.time() - folder.stat().st_mtime > SECONDS_KEPT:
            shutil.rmtree(folder, ignore_errors=True)


@lru_cache(maxsize=1)
def _tables(folder: Path, states: tuple[tuple[str, int], ...], encoding: str) -> Tables:
    """Files are read once, however many corrections follow."""
    return Tables.in_folder(folder, [name for name, _ in states], encoding)
