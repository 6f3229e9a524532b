"""A real Dask scheduler and two workers, over TLS on loopback."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pandas as pd
import pytest

from analytics import UserError, ask
from analytics.workspace import cluster
from tests.processes import certificate, free_port, python
from tests.workspace.toys import Squares, eventually, toy_study

dask = pytest.importorskip("dask")

SQUARES = [[n * n for n in range(201)]] * 2
WORKER = (
    "--host",
    "127.0.0.1",
    "--nthreads",
    "1",
    "--no-nanny",
    "--no-dashboard",
    "--dashboard-address",
    "127.0.0.1:0",
)


@pytest.fixture(scope="module")
def workers(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("cluster"), free_port()
    address, (cert, key) = f"tls://127.0.0.1:{port}", certificate(folder)
    tls = ("--tls-ca-file", cert, "--tls-cert", cert, "--tls-key", key)
    client = {"ca-file": cert, "client.cert": cert, "client.key": key}
    listen = ("--host", address, "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    with ExitStack() as stack:
        stack.enter_context(
            dask.config.set({f"distributed.comm.tls.{name}": str(path) for name, path in client.items()})
        )
        environment = stack.enter_context(pytest.MonkeyPatch.context())
        environment.setenv("COHORTLENS_SCHEDULER", address)
        environment.setenv("DASK_DISTRIBUTED__SCHEDULER__ACTIVE_MEMORY_MANAGER__START", "False")
        stack.enter_context(python(folder / "scheduler", "-m", "dask", "scheduler", *listen, *tls))
        both = [
            stack.enter_context(python(folder / name, "-m", "dask", "worker", address, *WORKER, *tls)) for name in "ab"
        ]
        for worker in both:
            worker.says("Registered to")
        yield both
        cluster.disconnect()


@pytest.mark.parametrize(
    "question",
    [
        {"kind": "classifiers", "predictors": ["age", "smoking"], "learners": ["naive_bayes"], "folds": 3},
        {"kind": "rules", "permutations": 20, "max_length": 2},
    ],
    ids=lambda question: question["kind"],
)
def test_the_answers_are_those_of_one_machine(workers, simulated, monkeypatch, question):
    spread = Counter()
    original = cluster.ClusterMap.__call__
    monkeypatch.setattr(cluster.ClusterMap, "__call__", lambda *given: spread.update(["maps"]) or original(*given))
    there = ask(simulated, question, "RG", cache=False)
    monkeypatch.delenv("COHORTLENS_SCHEDULER")
    here = ask(simulated, question, "RG", cache=False)
    assert spread
    assert there.headline == here.headline
    for name, table in here.tables.items():
        timings = [column for column in table if "seconds" in column]
        pd.testing.assert_frame_equal(
            there.tables[name].drop(columns=timings), table.drop(columns=timings), check_exact=True
        )


def test_what_is_shared_reaches_each_worker_once(workers, tmp_path):
    with ThreadPoolExecutor(1) as asker:
        answer = asker.submit(ask, toy_study(), Squares(folder=str(tmp_path)))
        eventually(lambda: len(list(tmp_path.glob("*.busy"))) == 2)
        (tmp_path / "gate").touch()
    assert answer.result().facts["rounds"] == SQUARES
    assert sorted(map(int, (tmp_path / "arrivals").read_text().split())) == sorted(each.pid for each in workers)


def test_a_worker_with_other_code_is_refused(workers, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "code_version", lambda: "older")
    with pytest.raises(UserError, match="other versions"):
        ask(toy_study(), Squares(folder=str(tmp_path)))


def test_losing_a_worker_loses_nothing(workers, tmp_path):
    with ThreadPoolExecutor(1) as asker:
        answer = asker.submit(ask, toy_study(), Squares(folder=str(tmp_path)))
        eventually(lambda: list(tmp_path.glob("*.busy")))
        first = int((tmp_path / "arrivals").read_text().split()[0])
        next(worker for worker in workers if worker.pid == first).kill()
        (tmp_path / "gate").touch()
    assert answer.result().facts["rounds"] == SQUARES


def test_a_missing_scheduler_gets_a_sentence(monkeypatch, tmp_path):
    monkeypatch.setenv("COHORTLENS_SCHEDULER", f"tcp://127.0.0.1:{free_port()}")
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0.2)
    with pytest.raises(UserError, match="can't be reached"):
        ask(toy_study(), Squares(folder=str(tmp_path)))
