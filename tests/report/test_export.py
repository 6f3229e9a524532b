import shlex

import pandas as pd
import pytest
from flask import Flask
from markupsafe import Markup, escape

import cli
from analytics import ask, open_study
from analytics.workspace import findings
from components.pages.report.pins import listing
from components.report.as_code import as_command, as_python, as_toml
from components.report.deck import pinned, ready
from components.report.export import report_html


def test_patients_stay_out_unless_asked_for(pin, tmp_path, simulated):
    pin("patients", "rows")
    identifier = f">{simulated.patients.index[0]}<"
    cli_options = {(): False, ("--with-patients",): True}
    for options, shown in cli_options.items():
        with pytest.raises(SystemExit) as stop:
            cli.main(["report", "--out", str(tmp_path / "report.html"), *options])
        assert not stop.value.code
        assert (identifier in (tmp_path / "report.html").read_text()) is shown


def test_each_finding_carries_its_subgroup_counts_methods_and_versions(pin):
    source = pin(view="counts", group="RG", note="<script>alert(1)</script>").slide.provenance
    text = report_html("Findings", ready(pinned()))
    for expected in (
        f"Risk group (RG) · {source.patients} in the subgroup",
        "Kaplan–Meier",
        f"pandas {pd.__version__}",
        "simulated",
    ):
        assert expected in text
    assert "<script>alert" not in text


@pytest.mark.parametrize(("panel", "view"), [("survival", "curves"), ("typed-rule", "curves")])
def test_a_finding_says_how_many_were_analysed(pin, simulated, panel, view):
    settings = {"compare": "none"} if panel == "survival" else {"antecedent": "age >= 48"}
    pin(panel, view, settings=settings)
    followed = (simulated.events["cvd"].time > 0).sum()
    assert followed < len(simulated)
    assert f"{len(simulated):,} in the subgroup · {followed:,} analysed" in report_html("Findings", ready(pinned()))


def test_methods_describe_only_what_is_shown(pin):
    described = {
        "fourfold": {"Aalen–Johansen", "Fisher"},
        "curves": {"Aalen–Johansen"},
        "odds": {"logistic regression"},
    }
    for view, methods in described.items():
        text = pin("typed-rule", view).slide.provenance.methods
        assert {each for each in set().union(*described.values()) if each in text} == methods


def test_the_file_opens_on_the_groups_of_an_imported_study_until_it_changes(pin, tmp_path):
    pd.DataFrame({"age": range(40, 70), "site": ["north"] * 10 + ["south"] * 20}).to_csv(tmp_path / "clinic.csv")
    description = tmp_path / "study.toml"
    description.write_text('[patients]\nfile = "clinic.csv"\n[groups]\ncolumn = "site"')
    pin("baseline", "table", study=description)
    assert "Patients north 10 south 20" in Markup(report_html("", ready(pinned())).replace("><", "> <")).striptags()
    description.write_text('[patients]\nfile = "clinic.csv"')
    assert 'class="introduction"' not in report_html("", ready(pinned()))


def test_a_pin_keeps_its_caption_but_offers_no_click(pin):
    caption = pin("baseline", "table").slide.caption
    assert caption.endswith(".")
    assert "click" not in caption.lower()
    assert escape(caption) in report_html("Findings", ready(pinned()))


def test_a_pin_that_is_left_out_is_kept_but_not_exported(pin):
    kept, private = pin(note="For everyone"), pin(note="Only for us")
    findings.include([private.id], False)
    assert [entry.pin.id for entry in pinned()] == [kept.id]
    assert [each.note for each in findings.pins()] == ["For everyone", "Only for us"]


def test_the_page_points_out_pins_from_another_study(pin, simulated):
    pin("patients", "rows")
    other = open_study(pd.DataFrame({"age": [50, 60]}))
    with Flask(__name__).test_request_context():
        assert "1 pin from" not in str(listing(simulated))
        assert f"1 pin from {simulated.about.title}" in str(listing(other))


def test_the_code_for_a_question_gives_the_same_numbers(simulated, tmp_path, monkeypatch):
    question = {"kind": "survival", "event": "death", "horizon": 12.5}
    expected = ask(simulated, question, "RG", where=['smoking == "15–20 a day"', "age >= 45"], cache=False)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "question.toml").write_text(as_toml(expected.provenance))
    with pytest.raises(SystemExit):
        cli.main(shlex.split(as_command(expected.provenance, "simulated"))[1:])
    names = {}
    exec(as_python(expected.provenance, "simulated"), names)
    for table in (pd.read_csv("answer/sets.csv").drop(columns="data_source"), names["answer"].tables["sets"]):
        pd.testing.assert_frame_equal(table, expected.tables["sets"])
