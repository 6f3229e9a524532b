"""Every tab of every page, on a tablet: axe-core finds nothing serious, and the page does not scroll sideways."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from components.address import go
from components.pages import PAGES
from components.pages.patient.model import NAME, PARTS

# One quick learner draws the same cards as six.
QUICK = {f"{panel}.learners": ["naive_bayes"] for panel in ("scores", "groups", "map", "subsets", "future", "death")}
QUICK |= {
    "short.predictors": ["age", "systolic"],
    "short.learners": ["ssv"],
    "simplicity.learners": ["ssv", "logistic"],
}
AXE = Axe()


def views(page):
    """For each tab of a page, the move to it and something that only it has."""
    if page.path == "patient":
        return [
            (go(page=page.path, settings={f"{NAME}.show": part}), f".part[aria-pressed=true]:text-is('{title}')")
            for part, title in PARTS.items()
        ]
    tabs = [(go(page=page.path, tab=tab.name, settings=QUICK), f"#panel-{tab.panels[0].name}") for tab in page.tabs]
    return tabs or [(go(page=page.path), f"h1:text-is('{page.title}')")]


def faults(page):
    page.evaluate("document.querySelectorAll('details.expert').forEach((each) => (each.open = true))")
    # A grid fills in after its panel has settled, and an empty one breaks the rules for rows.
    for grid in page.locator(".grid:visible").all():
        grid.scroll_into_view_if_needed()
        grid.locator(".ag-header-cell").first.wait_for()
    violations = AXE.run(page).response["violations"]
    found = [
        f"{each['id']}: {each['nodes'][0]['html'][:200]}"
        for each in violations
        if each["impact"] in ("serious", "critical")
    ]
    spill = page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
    errors = page.locator("#content .message.error").all_inner_texts()
    return found + errors + [f"scrolls sideways by {spill} px"] * (spill > 0)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.path)
def test_every_tab(dashboard_of, page):
    dashboard, found = dashboard_of(width=820, height=1100), []
    tab = dashboard.open("/no-such-page")
    for move, landmark in views(page):
        tab.evaluate("(move) => dash_clientside.address.go(move)", move)
        tab.locator(landmark).wait_for()
        found += [f"{landmark}: {fault}" for fault in faults(dashboard.settle())]
    assert not found, "\n".join(found)


def test_the_filter_editor(dashboard_of):
    dashboard = dashboard_of(width=820, height=1100)
    page = dashboard.open("/cohort?tab=events&where=age>=45")
    page.get_by_text("Add filter").click()
    page.locator("#filter-variable").click()
    page.locator(".dash-dropdown-content").get_by_text("Smoking", exact=True).click()
    page.locator("#filter-categories input").first.wait_for()
    assert faults(page) == []
