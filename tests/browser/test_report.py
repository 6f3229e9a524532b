from playwright.sync_api import expect


def pin(page, card, note):
    page.locator(".answer").nth(card).get_by_role("button", name="Pin").click()
    page.get_by_label("Note (optional)").fill(note)
    page.get_by_role("button", name="Pin to the report").click()
    expect(page.locator("#pin-note")).to_be_hidden()


def test_pin_edit_present_and_export(dashboard, tmp_path):
    page = dashboard.open("/cohort?tab=events&group=RG")
    pin(page, 0, "The <b>curves</b> part early")
    pin(page, 1, "Counts")
    page.get_by_role("button", name="Open the report").click()
    notes = page.locator(".pin textarea")
    page.get_by_role("button", name="Move up").last.click()
    expect(notes.first).to_have_value("Counts")
    notes.first.fill("Counts first")
    notes.first.blur()
    expect(page.locator("#notice")).to_contain_text("Saved")
    dashboard.open("/report")
    expect(notes.first).to_have_value("Counts first")

    page.get_by_label("Author").fill("The <u>study</u> team")
    page.locator("#deck-pins").get_by_role("button", name="Present").click()
    stage = page.locator("#stage")
    for opening in ("1 / 4", "Findings from Simulated cohort", "The <u>study</u> team", "Normal group (NG)"):
        expect(stage).to_contain_text(opening)
    page.keyboard.press("End")
    expect(stage.locator(".points li")).to_have_count(2)
    page.keyboard.press("ArrowLeft")
    expect(stage).to_contain_text("The <b>curves</b> part early")
    expect(stage.locator(".main-svg").first).to_be_visible()
    stage.get_by_role("button", name="PG", exact=True).click()
    expect(stage.locator(".source")).to_contain_text("Pathological group")
    expect(stage.locator(".note")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(stage).to_be_hidden()

    page.locator("#deck-title").fill("Risk <i>over</i> time")
    with page.expect_download() as saved:
        page.locator("#export-pins").click()
    saved.value.save_as(tmp_path / "report.html")
    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".chart .main-svg").first).to_be_visible()
    expect(page.locator("h1")).to_have_text("Risk <i>over</i> time")
    expect(page.locator(".author")).to_have_text("The <u>study</u> team")
    expect(page.locator(".note")).to_have_text(["Counts first", "The <b>curves</b> part early"])
    assert page.evaluate("document.querySelector('.chart')._context.showSendToCloud") is False


def test_a_card_offers_its_question_as_code(dashboard):
    page = dashboard.open("/cohort?tab=events&group=NG&survival.event=death")
    page.get_by_text("Export").first.click()
    page.get_by_text("Question as code").first.click()
    expect(page.locator(".listing pre").first).to_contain_text('event = "death"')
    expect(page.locator(".listing pre").last).to_contain_text("group='NG'")


def test_a_long_table_is_paged_through_before_the_slide_turns(dashboard_of):
    dashboard = dashboard_of(width=1280, height=720)
    page = dashboard.open("/cohort")
    pin(page, 0, "A long table")
    dashboard.open("/report").locator("#deck-pins").get_by_role("button", name="Present").click()
    expect(page.locator("#stage .place")).to_be_visible()
    page.keyboard.press("End")
    expect(page.locator("#stage .points")).to_be_visible()
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_text("More below")).to_be_visible()
    page.keyboard.press("PageDown")
    expect(page.locator("#stage tbody tr").first).not_to_be_in_viewport()
    expect(page.locator("#stage .source")).to_be_in_viewport()
