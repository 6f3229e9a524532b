import pytest

from analytics.workspace import findings
from components.report.slides import asked_again, make_slide


@pytest.fixture
def pin():
    def add(panel="survival", view="curves", note="", study="simulated", **more):
        finding = findings.Finding(panel=panel, view=view, study=str(study), **more)
        asked = asked_again(finding)
        return findings.add(finding, make_slide(asked, view, asked.answer()), note, b"a,b\n")

    return add
