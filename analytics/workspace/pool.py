"""Spreads a question's independent parts over this machine's cores."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any


def on_threads(function: Callable[[Any, Any], Any], shared: Any, items: Iterable[Any]) -> Iterator[Any]:
    """Threads suffice, because the kernels release the interpreter's lock, and they need no copy of the data."""
    with ThreadPoolExecutor(_cores()) as pool:
        yield from pool.map(partial(function, shared), items)


@cache
def _cores() -> int:
    import joblib

    return int(joblib.cpu_count())  # unlike os.cpu_count, it minds a container's quota
