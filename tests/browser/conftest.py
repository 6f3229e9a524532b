"""Real Chromium against the real server. A test fails on a console error, a 5xx or a request to another host."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
PATIENCE_MS = 90_000
SETTLED = """() => document.querySelector("h1, .message") && document.querySelector("#content").children.length
    && ![...document.querySelectorAll(".panel")].some((panel) => panel.dataset.state !== "done")
    && !document.querySelector("[data-dash-is-loading], .dash-graph--pending")
    && ![...document.querySelectorAll(".dash-graph")].some((graph) => !graph.querySelector(".main-svg"))"""

expect.set_options(timeout=30_000)


@contextmanager
def serving(study, home):
    """Runs the `cohortlens` command on a free port, and yields its address."""
    log = home / "server.log"
    with log.open("w") as output:
        command = [sys.executable, "-m", "cli", str(study), "--port", "0"]
        environment = {**os.environ, "COHORTLENS_HOME": str(home / "workspace"), "PYTHONUNBUFFERED": "1"}
        server = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=output, stderr=subprocess.STDOUT)
    try:
        while not (address := re.search(r"http://127\.0\.0\.1:\d+", log.read_text())):
            assert server.poll() is None, log.read_text()
            time.sleep(0.1)
        yield address[0]
    finally:
        server.terminate()
        server.wait(30)
    assert "Traceback" not in log.read_text(), log.read_text()


class Dashboard:
    """A browser tab. `page` is Playwright's."""

    def __init__(self, page, address):
        self.page, self.address, self.faults = page, address, []
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("response", lambda reply: reply.status >= 500 and self.faults.append(f"{reply.status} {reply.url}"))
        page.on("request", self._stays_here)

    def _stays_here(self, request):
        if not request.url.startswith((self.address, "data:", "blob:", "file:")):
            self.faults.append(f"a request left for {request.url}")

    def open(self, path):
        self.page.goto(self.address + path)
        return self.settle()

    def settle(self):
        """Waits until every panel has its answer, and has kept it for a moment."""
        while True:
            self.page.wait_for_function(f"({SETTLED})", polling=50)
            self.page.wait_for_timeout(150)
            if self.page.evaluate(SETTLED):
                return self.page

    def choose(self, label, option):
        """Picks from the dropdown that has this label."""
        self.page.get_by_role("group", name=label, exact=True).locator(".dash-dropdown").click()
        self.page.locator(".dash-dropdown-content").get_by_text(option, exact=True).click()
        self.page.keyboard.press("Escape")
        return self.settle()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        # Without a Chromium on the PATH, Playwright uses its own, which `make test` installs.
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="session")
def server_for(tmp_path_factory):
    """The address of a server for a study. Each study is served once, and tests share its workspace."""
    addresses = {}
    with ExitStack() as servers:

        def address(study):
            if study not in addresses:
                addresses[study] = servers.enter_context(serving(study, tmp_path_factory.mktemp("server")))
            return addresses[study]

        yield address


@pytest.fixture
def dashboard_of(browser, server_for):
    """Opens a tab on a study's server."""
    tabs = []

    def open_tab(study="simulated", width=1366, height=800):
        tabs.append(Dashboard(browser.new_page(viewport={"width": width, "height": height}), server_for(study)))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.close()
    assert [fault for tab in tabs for fault in tab.faults] == []


@pytest.fixture
def dashboard(dashboard_of):
    """A tab on the simulated cohort."""
    return dashboard_of()
