"""The real servers."""

import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest

from analytics.asking import request
from analytics.workspace import runners
from tests.processes import free_port, python
from tests.workspace.toys import EVERYONE, Mean, eventually, settled, toy_study

ADDRESS = r"http://127\.0\.0\.1:\d+"
needs_gunicorn = pytest.mark.skipif(sys.platform == "win32", reason="gunicorn doesn't run on Windows")


def status(address, **headers):
    try:
        with build_opener(ProxyHandler({})).open(Request(address, headers=headers), timeout=60) as reply:
            return reply.status
    except HTTPError as error:
        return error.code


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@needs_gunicorn
def test_a_job_outlives_a_web_worker_but_not_the_server(tmp_path, workspace):
    for stranger in ("app.py", "analytics.py"):
        (tmp_path / stranger).write_text("raise SystemExit('the wrong module')")
    study, question = toy_study(), Mean(tally=str(tmp_path / "tally"), gate=str(tmp_path / "gate"))
    with python(tmp_path / "log", "-m", "cli", "--port", "0") as server:
        address = server.says(ADDRESS)
        assert status(address) == 200
        assert status(address + "/rules?where=" + "a" * 20_000) == 200
        assert status(address, Host="rebound.example") == 400
        (worker,) = psutil.Process(server.pid).children()
        (runner,) = worker.children()
        request(study, question, EVERYONE)
        runners.leave()
        eventually(Path(question.tally).exists)
        worker.kill()
        eventually(lambda: has_ended(worker))
        assert status(address) == 200
        Path(question.gate).touch()
        assert settled(study, question).tables
        assert Path(question.tally).read_text().split() == [str(runner.pid)]
        runners.leave()
        server.kill()
        eventually(lambda: has_ended(runner))
    assert not list(workspace.rglob("*.parquet"))


@needs_gunicorn
def test_plain_gunicorn_serves_it_and_prints_the_link(tmp_path):
    bind = f"127.0.0.1:{free_port()}"
    with python(tmp_path / "log", "-m", "gunicorn", "--no-control-socket", "--bind", bind, "app:server") as server:
        link = server.says(r"/welcome\?token=\S+")
        assert status(f"http://{bind}/") == 200
        assert status(f"http://{bind}/", Via="1.1 proxy") == 401
        assert status(f"http://{bind}{link}", Via="1.1 proxy") == 200


def test_waitress_serves_it_and_passes_a_proxys_headers_on(tmp_path):
    script = "import cli, cli.wsgi as w; w.serve = lambda server, listener, _: w.with_waitress(server, listener)"
    with python(tmp_path / "log", "-c", f"{script}; cli.main()", "--port", "0") as server:
        address = server.says(ADDRESS)
        assert status(address) == 200
        assert status(address, **{"X-Forwarded-For": "192.0.2.1"}) == 401
