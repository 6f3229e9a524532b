"""Which code computes the answers. A change to any of it starts a fresh cache."""

import hashlib
import platform
from functools import cache
from importlib import metadata
from pathlib import Path

RELEASE = "0.1.0"
PACKAGE = Path(__file__).resolve().parents[1]
LIBRARIES = ("numba", "numpy", "pandas", "pyarrow", "scikit-learn", "scipy", "skops", "statsmodels")


def _digest_of_source() -> str:
    digest = hashlib.sha256()
    for path in sorted(PACKAGE.rglob("*.py"), key=Path.as_posix):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


# Read on import: after an upgrade, the files on disk are no longer the code that is running.
_SOURCE = _digest_of_source()


@cache
def versions() -> dict[str, str]:
    libraries = {name: metadata.version(name) for name in LIBRARIES}
    return {"cohortlens": f"{RELEASE}+{_SOURCE}", "python": platform.python_version(), **libraries}


@cache
def code_version() -> str:
    """Python's own version is left out, since it changes no number and a cluster's may differ by a patch."""
    parts = [version for name, version in versions().items() if name != "python"]
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:12]
