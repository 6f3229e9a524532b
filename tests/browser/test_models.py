from playwright.sync_api import expect


def click_point(page, card, x, y):
    """Clicks a chart at data coordinates of its first plot."""
    chart = page.locator(f"[data-view={card}] .js-plotly-plot")
    chart.scroll_into_view_if_needed()
    left, top = chart.evaluate(
        "({_fullLayout: {xaxis, yaxis}}, [x, y]) => [xaxis._offset + xaxis.l2p(x), yaxis._offset + yaxis.l2p(y)]",
        [x, y],
    )
    box = chart.bounding_box()
    page.mouse.move(box["x"] + left, box["y"] + top, steps=3)
    page.wait_for_timeout(200)
    page.mouse.click(box["x"] + left, box["y"] + top)


def test_the_slider_moves_the_threshold(dashboard):
    page = dashboard.open('/models?group=RG&scores.learners=["naive_bayes","c45"]')
    expect(page.locator("[data-view=skill] .sentence")).to_contain_text("guessing")
    expect(page.locator("[data-view=classes]")).to_contain_text("Level of chance")
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.locator("[data-view=threshold] .sentence")).to_contain_text("Above a score of 0.49")


def test_a_cell_of_the_map_opens_its_charts(dashboard):
    page = dashboard.open('/models?tab=map&map.sources=["social"]&map.targets=["work_activity"]&map.learners=["c45"]')
    click_point(page, "map", 1, 0)
    expect(page.locator("#panel-groups [data-view=skill] h2")).to_contain_text("Activity at work")


def test_a_leaf_leads_to_its_patients(dashboard):
    page = dashboard.open("/models?tab=trees&group=RG")
    row = page.locator("[data-view=rules] .ag-row[row-index='0']")
    patients = row.locator("[col-id=patients]").inner_text()
    row.locator("[col-id=rule]").click()
    expect(page.locator("#panel-patients .source")).to_contain_text(f" · {patients} in the subgroup")
