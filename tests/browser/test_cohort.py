import pandas as pd
from playwright.sync_api import expect

from analytics import Subgroup


def chip(page, name):
    return page.locator("#groups .chip").filter(has=page.get_by_text(name, exact=True))


def download(page, label):
    page.locator(".answer").first.get_by_text("Export").click()
    with page.expect_download() as saved:
        page.locator(".answer").first.get_by_text(label).click()
    return saved.value.path()


def test_the_address_holds_the_subgroup_and_the_question(dashboard, simulated):
    page = dashboard.open("/cohort?tab=events")
    expect(page.locator(".simulated")).to_contain_text("cohortlens fetch stulong")
    chip(page, "PG").click()
    dashboard.choose("Event", "Death")
    source = page.locator(".source").first
    for _ in range(2):
        expect(page.locator("h2").first).to_contain_text("Death:")
        expect(source).to_contain_text(f"(PG) · {Subgroup(group='PG').members(simulated).sum()} in the subgroup")
        page.reload()
    expect(page.locator(".panel")).to_have_attribute("data-cached", "true")
    page.go_back()
    expect(page.locator("h2").first).to_contain_text("CVD")
    expect(page.get_by_role("group", name="Event", exact=True)).to_contain_text("CVD")
    page.go_back()
    expect(source).to_contain_text("All men")


def test_filters_change_the_counts_and_account_for_everyone(dashboard, simulated):
    page = dashboard.open("/cohort")
    page.get_by_text("Add filter").click()
    page.get_by_label("Or type a condition").fill("cholesterl > 250")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#filter-error")).to_contain_text("Did you mean “cholesterol”")
    page.get_by_label("Or type a condition").fill("")
    page.locator("#filter-variable").click()
    page.locator(".dash-dropdown-content").get_by_text("Cholesterol", exact=True).click()
    page.get_by_label("At least").fill("250")
    page.get_by_role("button", name="Apply").click()
    values = simulated.patients["cholesterol"]
    expect(chip(page, "Any group")).to_contain_text(str((values >= 250).sum()))
    left_out = f"{(values < 250).sum():,} not meeting “cholesterol ≥ 250 mg/dL”, and {values.isna().sum()} unknown"
    expect(page.locator("#attrition")).to_contain_text(left_out)
    page.locator(".chip.filter").click()
    expect(page.locator("#attrition")).to_contain_text("Nobody is left out")


def test_a_bar_leads_to_its_patients_and_they_download(dashboard, simulated):
    page = dashboard.open('/cohort?tab=distributions&distributions.variables=["alcohol"]')
    picture = download(page, "Figure as SVG").read_text()
    assert "How are the values spread?" in picture
    assert "simulated data" in picture
    assert download(page, "Figure as PNG").read_bytes().startswith(b"\x89PNG")
    assert page.locator(".modebar-btn").count() == 0
    assert page.evaluate("document.querySelector('.js-plotly-plot')._context.showSendToCloud") is False
    bar = page.locator(".bars .point").first
    bar.hover(force=True)
    page.wait_for_timeout(200)
    bar.click(force=True)
    expect(page.locator(".chip.filter")).to_have_text("Alcohol is never")
    page.get_by_role("link", name="Patients").click()
    table = pd.read_csv(download(dashboard.settle(), "Table as CSV"), dtype=str)
    assert list(table["patient"]) == list(simulated.patients.query("alcohol == 'never'").index)


def test_a_hand_edited_address_gets_a_sentence(dashboard):
    for path, sentence in [
        ("/cohort?where=age>200", "Nobody is in this subgroup"),
        ("/cohort?group=XX", "no group called “XX”"),
        ("/cohort?study=/etc", "no study called “/etc”"),
        ("/nowhere", "no such page"),
        ("/cohort?tab=events&survival.horizon=<b>x</b>", "“Quote the risk at year” can't be '<b>x</b>'"),
    ]:
        expect(dashboard.open(path).locator("#content .message")).to_contain_text(sentence)
    dashboard.page.get_by_role("button", name="Reset the settings").click()
    expect(dashboard.page.locator(".sentence").first).to_contain_text("The risk by 10 years")


def test_a_control_keeps_the_keyboard_after_its_answer_arrives(dashboard):
    page = dashboard.open("/cohort?tab=events")
    page.get_by_text("More settings").click()
    field = page.get_by_label("Quote the risk at year").last
    field.fill("15")
    field.press("Enter")
    expect(page.locator(".sentence").first).to_contain_text("The risk by 15 years")
    expect(field).to_be_focused()
