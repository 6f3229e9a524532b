from analytics import Answer, Subgroup, asking
from components.pages import PAGES
from components.pages.cohort import PAGE as COHORT
from components.report import warming
from components.report.deck import ready
from components.report.export import report_html
from components.report.tour import tour


def test_the_tour_runs_on_the_simulated_cohort_and_shows_nobody():
    deck = ready(tour("simulated"), wait=True)
    assert len(deck) == 11
    assert all(slide.exhibit and slide.sentence and not slide.with_patients for _, slide in deck)
    assert "These data are simulated" in report_html("Tour", deck)
    assert not deck[-1][1].provenance.question["patient"]


def test_after_warming_no_opening_page_waits(tmp_path):
    file = tmp_path / "clinic.csv"
    rows = (f"{40 + i % 31},{100 + i * 7 % 83},{'yes' if i % 31 > 15 else 'no'}" for i in range(90))
    file.write_text("\n".join(["age,pressure,ill", *rows]))
    pages = [page for page in PAGES if page.path == "rules" or page is COHORT]
    for _, step in warming.steps(str(file), pages):
        step()
    for page in pages:
        asked = page.tabs[0].panels[0].asked(warming.open_study(file), Subgroup())
        answer = asking.request(asked.study, asked.question, asked.subgroup)
        assert isinstance(answer, Answer)
        assert answer.cached
