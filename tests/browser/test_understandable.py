import numpy as np
import pandas as pd
from playwright.sync_api import expect


def test_from_nobody_to_a_rule_and_its_patients(dashboard_of, tmp_path):
    rng = np.random.default_rng(0)
    age = rng.integers(40, 80, 300)
    ill = np.where((age >= 65) & (np.arange(300) % 4 == 0), "yes", "no")
    pd.DataFrame({"age": age, "ill": ill}).to_csv(tmp_path / "rare.csv", index=False)
    dashboard = dashboard_of(tmp_path / "rare.csv")
    page = dashboard.open("/models?tab=simple&short.target=ill&short.balanced=false")
    rules = page.locator("#panel-short [data-view=rules]").first
    expect(rules).to_contain_text("more accurate than saying “no”")

    page.get_by_role("button", name="Weigh classes equally").click()
    expect(rules).to_contain_text("1 rule with 1 condition")
    dashboard.choose("Simplicity", "At most 1 condition")
    expect(page.locator("#panel-stability")).to_contain_text("The rule comes back in")
    expect(page.locator("#panel-simplicity")).to_contain_text("With at most 1 condition")
    page.locator("#panel-bounds").get_by_text("10", exact=True).last.click()
    expect(page.locator("#panel-bounds")).to_contain_text("If an error costs 10 right answers")

    counted = rules.locator("tbody tr").first.locator("td").nth(2).inner_text()
    rules.locator("tbody button").first.click()
    expect(page.get_by_text(f"{counted} of 300").first).to_be_visible()
    assert "/cohort" in page.url


def test_noise_gets_rules_only_on_request(dashboard_of, tmp_path):
    rng = np.random.default_rng(0)
    noise = pd.DataFrame({"age": rng.integers(40, 80, 300), "ill": rng.choice(["no", "yes"], 300, p=[0.7, 0.3])})
    noise.to_csv(tmp_path / "noise.csv", index=False)
    page = dashboard_of(tmp_path / "noise.csv").open("/models?tab=simple&short.target=ill")
    rules = page.locator("#panel-short [data-view=rules]").first
    expect(rules).to_contain_text("No rule was found")
    page.get_by_role("button", name="Show the best two conditions").click()
    expect(rules).to_contain_text("does not beat guessing")
