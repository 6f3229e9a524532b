"""Moving to the next patient and moving the slider, beside opening a page whose answers are cached.

Chromium drives the real server on STULONG. Each time runs from the click or key until every card is answered and its
charts are painted, and is the median of several. The cached page is the quicker of Cohort and Trends.
Needs Chromium.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from shutil import which
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.browsing import until_painted
from benchmarks.harness import Result, real_data, show
from tests.browser.conftest import Dashboard, serving

REPEATS = 7
PARTS = ("Why", "Visits", "What if", "Similar patients", "Second opinions")
NEXT = """document.querySelector('[aria-label="Next"]').click()"""
SLIDE = """document.querySelector('[role="slider"]')
    .dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight", bubbles: true}))"""


def run() -> Iterator[Result]:
    with (
        tempfile.TemporaryDirectory() as home,
        serving(real_data("stulong.db"), Path(home)) as address,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=which("chromium"))
        dashboard = Dashboard(browser.new_page(viewport={"width": 1366, "height": 800}), address)
        cached = _cached_page(dashboard)
        page = dashboard.open("/patient")
        yield Result("Moving the uncertainty slider", _median(page, SLIDE), "A cached page", cached, 1)
        for part in PARTS:
            page.get_by_role("button", name=part, exact=True).click()
            dashboard.settle()
            yield Result(f"The next patient: {part.lower()}", _median(page, NEXT), "A cached page", cached, 1)


def _cached_page(dashboard: Dashboard) -> float:
    dashboard.open("/trends")
    page, times = dashboard.open("/cohort"), {"trends": [], "cohort": []}
    for _ in range(REPEATS):
        for path, taken in times.items():
            taken.append(until_painted(page, f"""document.querySelector('#navigation [href$="/{path}"]').click()"""))
    return min(map(median, times.values()))


def _median(page: Page, action: str) -> float:
    return median(until_painted(page, action) for _ in range(REPEATS))


if __name__ == "__main__":
    show(run())
