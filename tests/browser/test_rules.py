import re

import pandas as pd
from playwright.sync_api import expect

ROWS = "#panel-rules .ag-center-cols-container .ag-row"
DRAWN = """() => document.querySelector("[data-view=rule-scatter] .js-plotly-plot").data
    .flatMap((trace) => trace.x).filter((x) => x !== null).length"""


def shown(page):
    return int(page.locator(".rule-count").inner_text().split()[0])


def test_filters_move_the_grid_the_chart_and_the_export(dashboard):
    page = dashboard.open("/rules")
    expect(page.locator(ROWS).first).to_contain_text(re.compile("cholesterol ≥ 260.*smoking.*confirmed"))
    expect(page.locator(".search-size")).to_contain_text("rules to try")
    folded = shown(page)
    page.get_by_role("button", name="near-copies").click()
    expect(page.locator(".rule-count")).not_to_contain_text(f"{folded} of")

    page.get_by_role("button", name="Confirmed only").click()
    page.get_by_placeholder("Find in the rules").fill("smoking")
    dashboard.settle()
    page.wait_for_function(f"({DRAWN})() === {shown(page)}")
    card = page.locator("[data-view=rules]")
    card.get_by_text("Export").click()
    with page.expect_download() as download:
        card.get_by_text("Table as CSV").click()
    exported = pd.read_csv(download.value.path())
    assert len(exported) == shown(page) > 0
    assert (exported["evidence"] == "confirmed").all()
    assert exported["antecedent"].str.contains("smoking").all()


def test_a_selected_rule_leads_to_its_patients(dashboard):
    page = dashboard.open("/rules?group=RG")
    row = page.locator(f"{ROWS}[row-index='2']")
    antecedent, patients = (row.locator(f"[col-id={name}]").inner_text() for name in ("antecedent", "patients"))
    row.click()
    expect(page.locator("[data-view=fourfold] .sentence")).to_contain_text(f"If {antecedent}, then")
    for view in ("conditions", "odds", "curves", "groups"):
        expect(page.locator(f"#panel-rule [data-view={view}]")).to_be_visible()
    page.get_by_role("button", name=f"Make these {patients} men the subgroup").click()
    expect(page).to_have_url(re.compile("/cohort"))
    expect(page.locator(".source").first).to_contain_text(f" · {patients} in the subgroup")


def test_cuts_can_be_edited_and_a_large_search_waits_for_a_click(dashboard):
    page = dashboard.open("/rules")
    page.get_by_text("Edit the cuts of numbers").click()
    box = page.get_by_role("group", name="Cholesterol (mg/dL)").get_by_role("textbox")
    box.fill("255")
    box.press("Enter")
    expect(page.locator(ROWS).first).to_contain_text("cholesterol ≥ 255")

    dashboard.open("/rules?rules.max_candidates=100")
    expect(page.locator("#panel-rules .message")).to_contain_text("would try")
    page.get_by_role("button", name="Run this large search").click()
    expect(page.locator(ROWS).first).to_be_visible()


def test_a_typed_rule_and_a_contrast(dashboard):
    page = dashboard.open("/rules?tab=test")
    box = page.get_by_role("group", name="If", exact=True).get_by_role("textbox")
    box.fill("bmi >= 30 or systolic >= 160")
    box.press("Enter")
    expect(page.locator("[data-view=fourfold] .sentence")).to_contain_text("If BMI ≥ 30 kg/m² or systolic pressure")
    page.get_by_text("Between groups").click()
    expect(page.locator("[data-view=contrasts] .sentence")).to_contain_text(re.compile("of NG, against .* of RG"))


def test_held_out_rules_are_pinned_as_the_list_shows_them(dashboard):
    page = dashboard.open("/rules?group=RG")
    page.get_by_role("button", name="Find on half, test on the rest").click()
    dashboard.settle()
    expect(page.locator("[data-view=fourfold] .sentence")).to_contain_text("men held out")
    page.get_by_placeholder("Find in the rules…").fill("cholesterol")
    first = page.locator(f"{ROWS}[row-index='0'] [col-id=antecedent]")
    expect(page.locator(f"{ROWS} [col-id=antecedent]").filter(has_not_text="cholesterol")).to_have_count(0)
    antecedent = first.inner_text()
    page.locator("[data-view=rules]").get_by_role("button", name="Pin").click()
    page.get_by_role("button", name="Pin to the report").click()
    page.get_by_role("button", name="Open the report").click()
    pin = page.locator(".pin").last
    expect(pin.locator(".sentence")).to_contain_text("from the held-out half")
    expect(pin.locator("tbody td").first).to_have_text(antecedent)
    expect(pin.locator("tbody tr").filter(has_not_text="cholesterol")).to_have_count(0)
    pin.get_by_text("Remove", exact=True).click()
    pin.get_by_role("button", name="Yes, remove this pin").click()
    expect(page.get_by_text("from the held-out half")).to_have_count(0)


def test_the_list_fits_a_tablet_and_the_table_for_a_paper_says_the_outcome_once(dashboard_of):
    page = dashboard_of(width=820, height=1100).open("/rules")
    expect(page.locator(ROWS).first.locator("[col-id=copies]")).to_be_visible()
    assert page.locator(".ag-center-cols-viewport").evaluate("(list) => list.scrollWidth - list.clientWidth") == 0
    paper = page.locator("[data-view=quotable]")
    expect(paper.locator("th").first).to_contain_text(re.compile("^If …, then .* within 10 years$"))
    expect(paper.locator("tbody")).not_to_contain_text("then")


def test_a_rule_says_where_its_figures_mean_little(dashboard):
    page = dashboard.open("/rules?tab=test")
    odds = page.locator("[data-view=odds] .sentence")
    expect(odds).to_have_text(re.compile(r"after adjustment\.$"))
    dashboard.open("/rules?tab=test&typed-rule.antecedent=age >= 48 and systolic >= 160")
    expect(odds).to_contain_text("The rule itself uses a variable adjusted for")
    # Hypertension keeps a man out of the normal group.
    expect(page.locator("[data-view=groups] .sentence")).not_to_contain_text("in NG (where")
