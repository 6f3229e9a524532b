import re

import pytest
from playwright.sync_api import expect


def click_on(page, mark, across=0.5, down=0.5):
    """Plotly lays a sheet over its marks, so the pointer has to go where they are."""
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    place = box["x"] + across * box["width"], box["y"] + down * box["height"]
    page.mouse.move(*place, steps=3)
    page.wait_for_timeout(150)  # Plotly throttles hovering, and a click goes to the mark last hovered over.
    page.wait_for_selector(".leads-on")
    page.mouse.click(*place)


def test_a_cell_opens_its_rates_and_a_bar_lists_its_patients(dashboard):
    page = dashboard.open('/trends?group=RG&tab=windows&trends.variables=["systolic","bmi"]')
    table, rates = page.locator("[data-view=table]"), page.locator("[data-view=rates]")
    expect(rates.locator(".sentence")).to_contain_text("rises with the systolic pressure slope over")
    page.locator("[data-view=global]").get_by_role("button", name="BMI").click()
    expect(rates.locator(".sentence")).to_contain_text("It is misleading")
    dashboard.settle()
    expect(table.locator("h2")).to_be_in_viewport()
    click_on(page, table.locator(".hm image"), down=0.75)
    expect(rates.locator(".sentence")).to_contain_text("BMI slope over 8 examinations")
    dashboard.settle()
    click_on(page, rates.locator(".bars .point").last, across=0.2, down=0.9)
    expect(page.locator("#panel-patients .source")).to_contain_text("where BMI slope of")


def test_curves_follow_their_settings(dashboard):
    page = dashboard.open("/trends?trajectories.variables=cholesterol")
    expect(page.locator(".legendtext")).to_have_text([re.compile(f"group .{name}., n") for name in ("NG", "RG", "PG")])
    page.get_by_text("Outcome", exact=True).click()
    expect(page.locator(".legendtext")).to_have_text([re.compile("Cases"), re.compile("Others")])
    page.get_by_text("More settings").click()
    page.locator(".segment", has_text="mmol/L").click()
    expect(page.locator(".sentence")).to_contain_text("mmol/L")
    page.get_by_text("Before the event", exact=True).click()
    expect(page.locator("[data-view=verdicts] tbody tr").first).to_have_text(re.compile("Systolic.*Yes.*Yes"))
    page.get_by_text("More settings").click()
    page.get_by_text("Last visit (published)").click()
    expect(page.get_by_text("which mixes age with illness")).to_be_visible()
    cases = page.locator(".legendtext").first.text_content().removeprefix("Cases, n = ")
    page.get_by_role("button", name="List the patients: Cases").click()
    expect(page.locator("#panel-patients .source")).to_contain_text(f" · {cases} in the subgroup")


def test_a_tree_grows_by_clicks_and_a_node_becomes_the_subgroup(dashboard):
    page = dashboard.open("/trends?tab=discovery&discovery.variables=lipids")
    page.locator(".ag-cell", has_text="Cholesterol ≥ 260").click()
    expect(page.locator(".discovery-tree .node")).to_have_count(3)
    page.get_by_role("button", name="Prune").click()
    expect(page.locator(".discovery-tree .node")).to_have_count(1)
    page.go_back()
    page.get_by_role("button", name="Make subgroup").last.click()
    expect(page.locator(".source").first).to_contain_text("cholesterol < 260")
    expect(page.locator(".discovery-tree .node")).to_have_count(1)


@pytest.mark.parametrize(
    ("tab", "shown"),
    [
        ("survival", ["Hazard ratio (95% CI)", "Do the ratios stay the same", "Number at risk"]),
        ("rules&ordinal.variables=cholesterol", ["the held-out half", "had measurements of", "How far does this rule"]),
    ],
)
def test_the_other_tabs_open_on_an_answer(dashboard, tab, shown):
    page = dashboard.open(f"/trends?group=RG&tab={tab}")
    for text in shown:
        expect(page.get_by_text(text).first).to_be_visible()
