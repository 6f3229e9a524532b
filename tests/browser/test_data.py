import tomllib

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


def upload(dashboard, path):
    page = dashboard.open("/data")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").click()
    chooser.value.set_files(path)
    expect(page.get_by_text("What do these files hold?")).to_be_visible()
    return page


def save(dashboard):
    dashboard.page.get_by_role("button", name="Save and explore").click()
    dashboard.page.wait_for_url("**/cohort?study=*")
    expect(dashboard.page.locator(".answer .sentence").first).to_be_visible()
    return dashboard.settle()


def test_a_spreadsheet_is_corrected_saved_renamed_and_deleted(dashboard, tmp_path):
    rows = [
        f"{n:03};{40 + n};{'<5' if n == 3 else f'{n},5'};{999 if n == 5 else 110 + n};{'=SUM(A1)' if n % 2 else 'None'}"
        for n in range(1, 41)
    ]
    (path := tmp_path / "clinic.csv").write_text("\n".join([f"id;age;crp;sbp;{MARKUP}", *rows]))
    page = upload(dashboard, path)
    expect(page.get_by_role("alert")).to_contain_text("“<5” in row 4")
    expect(page.get_by_role("button", name="Save and explore")).to_be_disabled()
    page.get_by_role("button", name="Correct this column").click()
    page.get_by_label("Categories, or cells to recode").fill("<5 = 2,5")
    page.get_by_role("button", name="Apply").click()
    page.get_by_role("button", name="Treat as missing").click()
    expect(page.get_by_role("row").filter(has_text="sbp").last).to_contain_text("111 to 150 mmHg")
    page.reload()
    page.get_by_label("From a column").select_option(label=MARKUP)
    expect(page.get_by_role("row", name="=SUM(A1) 20")).to_be_visible()
    save(dashboard)
    expect(page.locator("#groups")).to_contain_text("=SUM(A1)")
    assert not page.locator("img[onerror]").count()

    page.get_by_role("link", name="Data", exact=True).click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download study.toml for Clinic").click()
    assert tomllib.loads(saved.value.path().read_text())["columns"]["sbp"]["missing"] == ["999"]
    page.get_by_role("button", name="Rename Clinic").click()
    page.get_by_label("Title").fill("Lipids")
    page.keyboard.press("Enter")
    expect(page.locator("#study-menu summary")).to_have_text("Lipids")
    page.get_by_role("button", name="Delete Lipids").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator("#study-menu summary")).not_to_have_text("Lipids")
    expect(page.locator("#data-body")).not_to_contain_text("Lipids")


def test_framingham_goes_from_upload_to_the_cohort_page(dashboard, real_data):
    page = upload(dashboard, real_data / "framingham.csv")
    expect(page.locator(".holds")).to_contain_text("4,434 patients")
    expect(page.get_by_role("row", name="CVD is 1, at TIMECVD (days) 996 161")).to_be_visible()
    expect(page.get_by_role("row", name="DEATH is 1, at TIMEDTH (days) 1,550 0")).to_be_visible()
    page.get_by_label("NG, RG and PG, adapted").check()
    expect(page.get_by_text("lacks high triglycerides and family history")).to_be_visible()
    expect(save(dashboard).locator("#groups")).to_contain_text("PG219")
