"""Where the workspace is, and how files in it are written."""

import errno
import os
import tempfile
import time
from pathlib import Path

import platformdirs

from analytics.errors import UserError


class Unavailable(UserError):
    """The question is sound, but the disk or the cluster failed, so it is worth asking again."""


def root() -> Path:
    """COHORTLENS_HOME moves the workspace."""
    return Path(os.environ.get("COHORTLENS_HOME") or platformdirs.user_data_dir("cohortlens")).expanduser().absolute()


def folder(name: str) -> Path:
    """A folder of the workspace that only its user can enter."""
    home = root()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    (home / name).mkdir(mode=0o700, exist_ok=True)
    return home / name


def write_atomically(path: Path, content: bytes) -> None:
    """Leaves the old content or the new, whatever happens meanwhile."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def age(path: Path) -> float:
    """Seconds since the file was written or touched; endless if it is missing."""
    try:
        return time.time() - path.stat().st_mtime
    except FileNotFoundError:
        return float("inf")


def write_failure(error: OSError) -> Unavailable:
    return Unavailable(
        f"CohortLens can't write to its workspace ({os.strerror(error.errno or errno.EIO)}). "
        "Nothing stored was lost. Check that the disk has room, and try again."
    )
