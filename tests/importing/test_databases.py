"""Every address here is on loopback. STULONG's public server is never contacted."""

import getpass
import os
import shutil
import socket
import subprocess
import time

import pymysql
import pytest
import sqlalchemy

from analytics import open_study
from analytics.study.simulated import simulated_tables
from analytics.study.stulong import read_stulong

PASSWORD = "s3cret-word"
TABLES = simulated_tables(scale=0.05)


@pytest.fixture(scope="module")
def mariadb(tmp_path_factory):
    """The address of a server of our own, which holds simulated tables in STULONG's layout."""
    program = shutil.which("mariadbd", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not program and not os.environ.get("CI"):
        pytest.skip("MariaDB is not installed")
    folder = tmp_path_factory.mktemp("db")
    common = ["--no-defaults", f"--datadir={folder}/data", f"--user={getpass.getuser()}", "--innodb-log-file-size=4M"]
    subprocess.run(["mariadb-install-db", *common, "--skip-test-db"], check=True, capture_output=True)
    (folder / "start.sql").write_text(
        f"create database Atherosclerosis;\ncreate user guest@'127.0.0.1' identified by '{PASSWORD}';\n"
        "grant all on Atherosclerosis.* to guest@'127.0.0.1';\n"
    )
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        port = reserved.getsockname()[1]
    options = ["--bind-address=127.0.0.1", f"--port={port}", "--socket=db.sock", f"--init-file={folder}/start.sql"]
    with subprocess.Popen([program, *common, *options, "--skip-name-resolve"], stderr=subprocess.DEVNULL) as server:
        try:
            wait_for(server, port)
            url = f"guest:{PASSWORD}@127.0.0.1:{port}/Atherosclerosis"
            engine = sqlalchemy.create_engine(f"mysql+pymysql://{url}", poolclass=sqlalchemy.NullPool)
            for name, frame in TABLES.items():
                frame.to_sql(name, engine, index=False)
            yield f"mysql://{url}"
        finally:
            server.kill()


def wait_for(server, port):
    for _ in range(600):
        assert server.poll() is None, "MariaDB stopped"
        try:
            return pymysql.connect(host="127.0.0.1", port=port, user="guest", password=PASSWORD).close()
        except pymysql.OperationalError:
            time.sleep(0.1)
    pytest.fail("MariaDB did not start")


def test_fetch(mariadb, command):
    command("fetch", "stulong", "--url", mariadb)
    assert open_study("stulong").fingerprint == read_stulong(TABLES).fingerprint


def test_a_table_is_imported_by_url_and_the_password_goes_nowhere(mariadb, workspace, command):
    printed = command("import", mariadb, "--name", "deaths", "--table", "Death")
    assert len(open_study("deaths")) == len(TABLES["Death"])
    assert PASSWORD not in printed
    assert not any(PASSWORD.encode() in path.read_bytes() for path in workspace.rglob("*") if path.is_file())


def test_a_wrong_password_is_not_printed(mariadb, command):
    message = command("import", mariadb.replace(PASSWORD, "wrong-word"), "--name", "x", code=2)
    assert "Access denied" in message
    assert "wrong-word" not in message


def test_a_server_that_does_not_answer_leads_to_the_files(command):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        message = command(
            "fetch", "stulong", "--url", f"mysql://a:{PASSWORD}@127.0.0.1:{closed.getsockname()[1]}/b", code=2
        )
    assert "cohortlens import FOLDER --name stulong" in message
    assert PASSWORD not in message


def test_an_address_that_cannot_be_parsed_is_not_repeated(command):
    assert PASSWORD not in command("import", f"nosuchdatabase://a:{PASSWORD}@127.0.0.1/b", "--name", "x", code=2)
