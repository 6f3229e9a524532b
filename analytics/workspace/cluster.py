"""Spreads a question's independent parts over a Dask cluster. TLS comes from Dask's own configuration."""

import atexit
import hashlib
import pickle
import threading
import uuid
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from cachetools import LRUCache

from analytics.errors import UserError
from analytics.workspace.home import Unavailable
from analytics.workspace.version import code_version

PATIENCE_SECONDS = 10
SHARED_VALUES_KEPT = 4
TASKS_FOR_EACH_THREAD = 32

_clients: dict[str, Any] = {}
_connecting = threading.Lock()


class ClusterMap:
    """The `map` of one question. What it shares stays on the workers until the question is answered, and no longer."""

    def __init__(self, address: str) -> None:
        self.address = address
        self._sent: LRUCache[bytes, Any] = LRUCache(SHARED_VALUES_KEPT)

    def __call__(self, function: Callable[[Any, Any], Any], shared: Any, items: Iterable[Any]) -> Iterator[Any]:
        client = _connect(self.address)
        from distributed import CancelledError, KilledWorker

        # Wrapped, so that Dask doesn't look for its own keys and tasks inside an item.
        parts = [partial(_run, code_version(), function, batch) for batch in _batches(list(items), client)]
        names = [f"{getattr(function, '__name__', 'part').strip('_')}-{uuid.uuid4().hex}" for _ in parts]
        futures = client.map(_call, parts, key=names, shared=self._send(client, shared))
        try:
            for future in futures:
                yield from self._result(client, future)
                future.release()
        except (CancelledError, KilledWorker, OSError) as error:
            raise Unavailable(f"The Dask cluster at {self.address} failed during the job. Check its logs.") from error
        finally:
            for future in futures:
                future.release()

    def close(self) -> None:
        self._sent.clear()

    def _send(self, client: Any, shared: Any) -> Any:
        """As a task, not by scatter: the scheduler can then give it out again if every worker that had it is lost."""
        content = pickle.dumps(shared, protocol=5)
        digest = hashlib.sha256(content).digest()
        if digest not in self._sent:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                self._sent[digest] = client.submit(pickle.loads, content, key=f"shared-{uuid.uuid4().hex}")
        return self._sent[digest]

    def _result(self, client: Any, future: Any) -> Any:
        while True:
            try:
                return future.result(timeout=PATIENCE_SECONDS)
            except TimeoutError:
                if future.status == "error":
                    raise
                _await_a_worker(client, self.address)


def _batches(items: list[Any], client: Any) -> list[list[Any]]:
    """A task costs Dask milliseconds, which is all that one of ten thousand permutations may take."""
    threads = max(1, sum(client.nthreads().values()))
    size = max(1, len(items) // (TASKS_FOR_EACH_THREAD * threads))
    return [items[start : start + size] for start in range(0, len(items), size)]


def _call(part: Callable[[Any], Any], shared: Any) -> Any:
    return part(shared)


def _run(version: str, function: Callable[[Any, Any], Any], batch: list[Any], shared: Any) -> list[Any]:
    if version != code_version():
        raise Unavailable("A Dask worker runs other versions of CohortLens or its libraries. Install the same on all.")
    return [function(shared, item) for item in batch]


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UserError("COHORTLENS_SCHEDULER is set, but Dask is missing. Install the “dask” extra.") from None
    with _connecting:
        if address not in _clients or _clients[address].status != "running":
            try:
                _clients[address] = Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
            except (OSError, ValueError, TypeError, RuntimeError) as error:
                raise Unavailable(f"The Dask scheduler at {address} can't be reached: {error}") from error
    _await_a_worker(_clients[address], address)
    return _clients[address]


@atexit.register
def disconnect() -> None:
    while _clients:
        _clients.popitem()[1].close()


def _await_a_worker(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
    except (OSError, RuntimeError) as error:
        raise Unavailable(f"The Dask cluster at {address} has no workers, or has stopped.") from error
