"""The manual's examples run, and its links lead somewhere."""

import re
import tomllib
from pathlib import Path

import pytest

from analytics import QUESTIONS, Subgroup, ask
from analytics.study.importing import Description
from components.report.slides import make_slide

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    return [
        pytest.param(code, id=f"{page.stem}-{i}")
        for page in PAGES
        for i, code in enumerate(re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE))
    ]


@pytest.mark.parametrize("code", examples("python"))
def test_python_examples_run(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    exec(code, names)
    assert len(names) > 2


@pytest.mark.parametrize("code", examples("toml"))
def test_toml_examples_are_valid(code, simulated):
    fields = tomllib.loads(code)
    assert ask(simulated, fields, "RG").headline if "kind" in fields else Description.of(fields, "the example")


def test_the_architecture_guide_adds_a_working_analysis(simulated, monkeypatch):
    (code,) = [each.values[0] for each in examples("python") if each.id.startswith("architecture")]
    names = {"__name__": "example"}
    exec(code, names)
    monkeypatch.setitem(QUESTIONS, "quartiles", names["Quartiles"])
    asked = names["QUARTILES"].asked(simulated, Subgroup(), {"variable": "bmi"})
    slide = make_slide(asked, "bars", asked.answer())
    assert slide.sentence == f"The median is {simulated.patients['bmi'].median():g}."
    assert asked.answer().cached


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
