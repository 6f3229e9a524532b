"""The documented nginx configuration, with TLS and a path prefix, from the first account to signing out."""

import json
import re
import socket

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import Dashboard
from tests.processes import ROOT, certificate, free_port, program, python, started
from tests.workspace.toys import eventually

TEMPORARY_FOLDERS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def nginx_configuration(folder, public_port, port):
    site = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    cert, key = certificate(folder)
    changes = {"443": f"127.0.0.1:{public_port}", "/etc/ssl/research.pem": cert, "/etc/ssl/research.key": key}
    for documented, ours in {**changes, ":8050": f":{port}"}.items():
        site = re.sub(rf"{documented}(?=[ ;])", str(ours), site, count=1)
    folders = "".join(f"{name}_temp_path {folder / name};" for name in TEMPORARY_FOLDERS)
    path = folder / "nginx.conf"
    path.write_text(f"daemon off; pid {folder}/nginx.pid; events {{}} http {{ access_log off; {folders} {site} }}")
    return path


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def invitation(tmp_path):
    nginx, public_port, port = program("nginx"), free_port(), free_port()
    url = f"https://127.0.0.1:{public_port}/research/cohortlens/"
    configuration = nginx_configuration(tmp_path, public_port, port)
    configuration.write_text(configuration.read_text().replace("location /", "location /research/"))
    with (
        python(tmp_path / "server.log", "-m", "cli", "--port", port, "--url", url, "--workers", 2) as server,
        started(tmp_path / "nginx.log", nginx, "-e", "stderr", "-c", configuration),
    ):
        eventually(lambda: listens(public_port))
        yield server.says(r"https://\S+token=\S+")


def test_a_department_signs_in_behind_a_tls_proxy(browser, invitation, workspace):
    with browser.new_context(ignore_https_errors=True) as context:
        dashboard = Dashboard(context.new_page(), invitation.partition("/welcome")[0])
        page = dashboard.page
        page.goto(dashboard.address + "/", wait_until="commit")
        expect(page.get_by_role("heading")).to_have_text("An account is needed")
        page.goto(invitation)
        dashboard.faults.clear()  # the refusal above
        page.get_by_label("Name").fill("eva")
        for field in page.get_by_label("Password").all():
            field.fill("correct horse")
        page.get_by_role("button").click()
        dashboard.settle()
        (cookie,) = context.cookies()
        assert (cookie["secure"], cookie["httpOnly"], cookie["path"]) == (True, True, "/research/cohortlens/")

        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("heading")).to_have_text("Sign in")
        page.goto(dashboard.address + "/cohort?group=PG&tab=patients")
        page.get_by_label("Name").fill("eva")
        page.get_by_label("Password").fill("correct horse")
        page.get_by_role("button").click()
        dashboard.settle()
        assert page.url == dashboard.address + "/cohort?group=PG&tab=patients"
        page.locator(".answer").get_by_text("Export").first.click()
        with page.expect_download():
            page.get_by_role("button", name="Table as CSV").first.click()
        assert dashboard.faults == []

    log = [json.loads(line) for line in (workspace / "logs/audit.jsonl").read_text().splitlines()]
    assert {line["user"] for line in log} == {"eva"}
    assert {"opened patient-level data", "exported patient-level data"} <= {line["action"] for line in log}
