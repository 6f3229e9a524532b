"""Every tab in Chromium on the same six studies: the first visit, then a second.

The real server is running, with an empty workspace. A time runs from the click on the tab until every card is answered
and painted. A dash means that the tab holds only a sentence on why it does not apply. Memory is that of all the
server's processes, counted as under Serving. The last row is the largest reply that the browser received.
"""

from pathlib import Path
from shutil import which

from playwright.sync_api import Page, sync_playwright

from benchmarks.browsing import memory_of, server, until_painted
from benchmarks.harness import duration
from benchmarks.studies import show_by_study
from components.address import go
from components.pages import PAGES
from tests.browser.conftest import Dashboard

TABS = {
    f"{page.title}: {tab.title}": go(page=page.path, tab=tab.name) for page in PAGES for tab in page.tabs if tab.panels
}


def column_for(source: str, home: Path) -> dict[str, str]:
    with server(source, home) as (process, port), memory_of(process) as megabytes, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=which("chromium"))
        dashboard = Dashboard(browser.new_page(viewport={"width": 1366, "height": 800}), f"http://127.0.0.1:{port}")
        page, replies = dashboard.open("/report"), []
        page.on("response", lambda reply: reply.request.method == "POST" and replies.append(reply))
        first, second = ({label: _visit(page, move) for label, move in TABS.items()} for _ in range(2))
        if dashboard.faults:
            raise RuntimeError(f"The browser met faults on {source}: {dashboard.faults}")
        largest = max(int(reply.headers.get("content-length", 0)) for reply in replies)
        cells = {label: f"{cold}, {second[label]}" if cold else "–" for label, cold in first.items()}
        return cells | {"Peak memory": f"{megabytes():,.0f} MB", "Largest reply": f"{largest / 1000:,.0f} kB"}


def _visit(page: Page, move: str) -> str:
    seconds = until_painted(page, f"dash_clientside.address.go({move})")
    if "The fault is ours" in page.inner_text("#content"):
        raise RuntimeError(f"A card failed after {move}.")
    return duration(seconds) if page.locator("[data-view]").count() else ""


if __name__ == "__main__":
    show_by_study("Tab", column_for)
