import csv
import io
import json
import re
from xml.etree import ElementTree

from playwright.sync_api import expect

from components.figures.svg import WIDTH


def card(page, name):
    return page.locator(f"#panel-private-case [data-view={name}]")


def enter(dashboard, label, text):
    box = dashboard.page.get_by_label(label, exact=True)
    box.fill(text)
    box.press("Enter")
    dashboard.settle()
    return box


def test_stepping_follows_the_subgroup_and_stays_out_of_the_address(dashboard):
    page = dashboard.open("/patient")
    expect(page.get_by_text("For research, not diagnosis")).to_have_count(1)
    expect(card(page, "verdict")).to_contain_text("because rule")
    first = card(page, "record").locator("h2").inner_text()
    page.get_by_role("button", name="Next").click()
    expect(card(page, "record")).to_contain_text("2 of 1,400")
    second = card(page, "record").locator("h2").inner_text()
    assert second != first
    expect(page.get_by_role("button", name="Next")).to_be_focused()
    expect(page.get_by_label("Identifier")).to_have_value(second.split()[-1])

    page.get_by_role("button", name="Visits", exact=True).click()
    expect(card(page, "visits")).to_contain_text("examination")
    expect(card(page, "record").locator("h2")).to_have_text(second)
    assert page.url.endswith("/patient?explainer.show=visits")

    page.get_by_role("button", name="Why", exact=True).click()
    card(page, "rules").locator(".deciding button").click()
    expect(card(page, "record").locator(".source")).to_contain_text("where")
    expect(card(page, "record").locator(".place")).to_contain_text("1 of ")
    assert "private" not in page.url


def test_a_typed_case(dashboard):
    page = dashboard.open("/patient?explainer.predictors=[%22cholesterol%22,%22smoking%22]")
    page.get_by_role("button", name="Type a new case").click()
    expect(card(page, "verdict")).to_contain_text("not knowing")
    box = enter(dashboard, "Cholesterol (mg/dL)", "high")
    expect(card(page, "record").get_by_text("“high” is not a number")).to_be_visible()
    expect(box).to_have_value("high")

    enter(dashboard, "Cholesterol (mg/dL)", "987.5")
    expect(card(page, "record")).to_contain_text("Outside the study's range")
    expect(card(page, "record")).not_to_contain_text("not a number")
    page.get_by_role("combobox", name="Smoking").select_option("over 20 a day")
    expect(card(page, "verdict")).not_to_contain_text("not knowing")
    enter(dashboard, "Spread of Cholesterol (mg/dL)", "333")
    expect(card(page, "conditions")).to_contain_text("987.5 ± 333")
    assert "987" not in page.url

    card(page, "record").get_by_text("Export").click()
    expect(card(page, "record").get_by_text("Pin", exact=True)).to_have_count(0)
    with page.expect_download() as download:
        card(page, "record").get_by_text("Table as CSV").click()
    rows = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")))
    assert [row["value"] for row in rows] == ["987.5", "over 20 a day"]


def test_typing_on_is_not_undone_by_an_answer(dashboard):
    page = dashboard.open("/patient")
    page.get_by_label("Systolic pressure (mmHg)", exact=True).fill("171")
    box = page.get_by_label("Cholesterol (mg/dL)", exact=True)
    box.fill("")
    box.press_sequentially("31")
    expect(card(page, "record").locator(".changed")).to_have_count(1)
    dashboard.settle()
    page.keyboard.type("2")
    page.keyboard.press("Enter")
    expect(card(page, "record").locator(".changed")).to_have_count(2)
    expect(box).to_have_value("312")

    enter(dashboard, "Age (years)", "old")
    page.get_by_role("button", name="Next").click()
    expect(card(page, "record").locator(".changed")).to_have_count(0)
    expect(box).not_to_have_value("312")
    expect(card(page, "record")).not_to_contain_text("not a number")


def test_a_row_of_the_subgroup_opens_its_patient(dashboard, simulated):
    page = dashboard.open("/cohort?tab=patients")
    identifier = simulated.patients.index[2]
    page.get_by_role("gridcell", name=identifier, exact=True).click()
    expect(page.get_by_role("heading", name=f"Man {identifier}")).to_be_visible(timeout=90_000)
    assert identifier not in page.url


def test_drawings_are_read_followed_and_saved(dashboard):
    page = dashboard.open("/patient?explainer.show=similar")
    drawing = card(page, "map").locator(".drawing")
    drawing.scroll_into_view_if_needed()
    x, y, reading, _ = json.loads(drawing.get_attribute("data-readings"))[-1]
    scale = drawing.bounding_box()["width"] / WIDTH
    drawing.hover(position={"x": x * scale, "y": y * scale})
    expect(page.locator(".reading")).to_have_text(reading)
    drawing.click(position={"x": x * scale, "y": y * scale})
    expect(card(page, "record").locator("h2")).to_have_text(f"Man {reading.split(':')[0]}")

    saved = {}
    for kind in ("SVG", "PNG"):
        card(page, "map").get_by_text("Export").click()
        with page.expect_download() as download:
            card(page, "map").get_by_text(f"Figure as {kind}").click()
        saved[kind] = download.value.path().read_bytes()
    words = " ".join(ElementTree.fromstring(saved["SVG"]).itertext())
    assert "Who is most alike" in words
    assert "This man" in words
    assert saved["PNG"].startswith(b"\x89PNG")


def test_the_form_and_the_patient_outlive_a_change_of_tab_or_group(dashboard):
    page = dashboard.open("/patient")
    for button in ("What if", "RG", "Why", "NG", "RG"):
        page.get_by_role("button", name=re.compile(rf"^{button}\b")).click()
        dashboard.settle()
        expect(page.get_by_role("slider")).to_be_visible()
        expect(card(page, "record").locator(".place")).to_contain_text("1 of ")


def test_on_a_tablet_the_visits_come_into_sight_with_the_stepper(dashboard_of):
    dashboard = dashboard_of(width=820, height=1100)
    dashboard.open("/patient").get_by_role("button", name="Visits", exact=True).click()
    page = dashboard.settle()
    expect(page.locator("[data-view=visits] .drawing")).to_be_in_viewport(ratio=0.6)
    expect(page.locator(".stepper")).to_be_in_viewport(ratio=1)
