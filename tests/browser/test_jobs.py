from playwright.sync_api import expect

LONG_JOB = '/models?tab=map&map.repeats=20&map.folds=10&map.learners=["mlp"]'


def test_a_long_job_shows_progress_survives_a_reload_and_can_be_cancelled(dashboard):
    page = dashboard.page
    page.goto(dashboard.address + LONG_JOB)
    cancel = page.get_by_role("button", name="Cancel")
    expect(cancel).to_be_visible()
    page.reload()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("link", name="Cohort", exact=True).click()
    expect(page.locator(".sentence").first).to_contain_text("variables differ")
    page.go_back()
    cancel.click()
    expect(page.locator(".panel .message")).to_contain_text("cancelled")
    expect(page.locator(".answer")).to_have_count(0)
    page.get_by_role("button", name="Run again").click()
    cancel.click()
    expect(page.get_by_role("button", name="Run again")).to_be_visible()
