from playwright.sync_api import expect

RULE = 'smoking_risk == "yes" and cholesterol >= 260'


def test_a_rules_patients_are_followed_up_and_told_it_confirms_nothing(dashboard):
    page = dashboard.open(f"/cohort?tab=follow-up&group=RG&where={RULE}")
    for panel in ("welch", "density", "paired"):
        expect(page.locator(f"#panel-{panel}")).to_contain_text("confirms nothing")
    expect(page.locator("#panel-importance")).to_contain_text("guessing 50%")

    dashboard.choose("Measurement", "Cholesterol")
    welch = page.locator("#panel-welch")
    expect(welch).to_contain_text("differ by construction")
    dashboard.choose("Measurement", "Height")
    welch.get_by_role("spinbutton").fill("3")
    page.keyboard.press("Enter")
    expect(welch).to_contain_text("equivalence within ±3 cm is shown")

    welch.locator(".bars .point").nth(5).click(force=True)
    page.wait_for_url("**tab=patients**")
    assert "height" in page.url
    dashboard.settle()


def test_bars_and_points_lead_on(dashboard):
    page = dashboard.open("/cohort?tab=follow-up&group=RG&importance.predictors=lipids")
    for view, mark, leads_to in [
        ("differences", ".bars .point >> nth=4", "change in systolic pressure by year"),
        ("contours", ".scatterlayer .point >> nth=-1", "age = "),
        ("bars", ".bars .point >> nth=0", "How are the values spread?"),
    ]:
        target = dashboard.settle().locator(f"[data-view={view}] >> {mark}")
        target.hover(force=True)
        page.wait_for_selector(f"[data-view={view}] .leads-on")
        target.click(force=True)
        expect(page.locator("#panel-patients, #panel-distributions")).to_contain_text(leads_to)
        dashboard.settle().go_back()
    dashboard.settle()


def test_a_rule_in_the_comparison_with_trees_leads_to_its_patients(dashboard):
    page = dashboard.open("/rules?tab=against-trees&group=RG&against_trees.max_length=2")
    expect(page.locator("#panel-against_trees")).to_contain_text("C4.5 gives")
    splits = page.locator('[data-view="splits"]')
    splits.scroll_into_view_if_needed()
    expect(splits).to_contain_text("Nearest cut")
    listed = page.locator('[data-view="examples"]')
    listed.scroll_into_view_if_needed()
    covers = listed.locator('.ag-cell[col-id="patients"]').first
    men = covers.inner_text()
    covers.click()
    page.wait_for_url("**tab=patients**")
    expect(dashboard.settle().locator(".source").first).to_contain_text(f" · {men} in the subgroup")
