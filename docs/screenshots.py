"""Retakes the manual's pictures on the simulated cohort: `python -m docs.screenshots`."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.conftest import Dashboard, serving

PICTURES = {
    "cohort": "/cohort?tab=events",
    "trends": "/trends?tab=before&group=RG",
    "rules": "/rules?group=RG",
    "models": "/models?group=RG",
    "patient": "/patient?group=RG",
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, serving("simulated", Path(home)) as address, sync_playwright() as tool:
        browser = tool.chromium.launch(executable_path=shutil.which("chromium"))
        dashboard = Dashboard(browser.new_page(viewport={"width": 1366, "height": 960}), address)
        for name, path in PICTURES.items():
            page = dashboard.open(path)
            page.wait_for_timeout(500)
            page.screenshot(path=Path(__file__).parent / "images" / f"{name}.png")
