"""The upload route and the Data page's requests, without a browser."""

import json
from urllib.parse import quote

import pytest
from plotly.utils import PlotlyJSONEncoder

import app
from analytics import UserError, open_study
from analytics.study.importing import build, limits
from analytics.study.importing.description import Source
from analytics.study.simulated import simulated_tables
from analytics.workspace import drafts, studies
from analytics.workspace.drafts import Draft
from components.pages import data
from components.pages.data import actions

ROWS = "".join(f"{n},{40 + n},{60 + n},{160 + n},{n % 3},{100 * n + 50},{n % 2}\n" for n in range(1, 21))
TABLE = "id,age,weight,height,grade,followed,dead\n" + ROWS


@pytest.fixture(scope="module")
def server():
    return app.create_server()


class Page:
    def __init__(self, server):
        self.client, self.token = server.test_client(), ""

    def post(self, name, content):
        headers = {"X-File-Name": quote(name), "X-Draft": self.token, "Sec-Fetch-Site": "same-origin"}
        return self.client.post("/upload", data=content, headers=headers)

    def drop(self, files, replacing=""):
        for name, content in files.items():
            self.token = self.post(name, content).json["draft"]
        return self.send("uploaded", replacing)

    def send(self, action, name="", /, dialog="", **fields):
        """Everything that the page then shows, as text."""
        sent = {"action": action, "draft": self.token, "name": name, "dialog": dialog, "fields": fields}
        shown = [part for part in data.respond(sent, {"query": ""}) if hasattr(part, "children")]
        return json.dumps(json.loads(json.dumps(shown, cls=PlotlyJSONEncoder)), ensure_ascii=False)

    def study(self):
        draft = Draft(self.token)
        return build(draft.description, draft.tables(draft.description.encoding)).study


@pytest.fixture
def page(server, monkeypatch):
    monkeypatch.setattr(actions, "set_props", lambda *_: None)
    with server.app_context():
        yield Page(server)


@pytest.mark.parametrize("name", ["../../t.csv", "/tmp/t.csv", "C:\\data\\t.csv"])
def test_a_path_in_a_file_name_leads_nowhere(page, workspace, name):
    page.drop({name: TABLE})
    assert list(workspace.parent.rglob("t.csv")) == [workspace / "uploads" / page.token / "files" / "t.csv"]


def test_a_refused_upload_leaves_nothing(page, workspace, monkeypatch):
    assert "not a kind of file" in page.post("run.exe", "x").text
    monkeypatch.setattr(limits, "MOST_BYTES", 10)
    assert "over the limit" in page.post("t.csv", TABLE).text
    page.token = "../studies"
    assert "expired" in page.post("t.csv", "a").text
    assert not list((workspace / "uploads").iterdir())


@pytest.mark.parametrize("relative", [True, False])
def test_an_uploaded_description_cannot_point_outside_its_files(page, write, relative):
    secret = write("secret.csv", "hidden\n1\n")
    path = "../../../../files/secret.csv" if relative else secret
    shown = page.drop({"t.csv": TABLE, "study.toml": f"patients.file = '{path}'"})
    assert "only files that were uploaded" in shown
    with pytest.raises(UserError, match="no file of this study"):
        Draft(page.token).tables("utf-8")[Source(file=str(path))]


def test_an_old_draft_is_swept(page, monkeypatch):
    page.drop({"t.csv": TABLE})
    monkeypatch.setattr(drafts, "SECONDS_KEPT", -1)
    drafts.sweep()
    assert "expired" in page.send("save", title="x")


def test_the_encoding_is_asked_for(page):
    assert "row 2" in page.drop({"t.csv": "vek;stav\n50;kuřák\n61;nekuřák\n".encode("cp1250")})
    assert "kuřák, nekuřák" in page.send("reading", encoding="cp1250")


def test_events_formulas_groups_and_blocks_are_chosen_saved_and_used_again(page):
    page.drop({"january.csv": TABLE})
    event = {
        "label": "Death",
        "time": "followed",
        "time_unit": "",
        "status": "dead",
        "value": "",
        "until": "",
        "closing": "",
    }
    assert "days, weeks, months or years" in page.send("event", dialog="event", **event)
    page.send("event", dialog="event", **event | {"time_unit": "days"})
    assert "not a formula" in page.send("formula", dialog="formula", name="BMI", unit="", formula="weight /")
    page.send("formula", dialog="formula", name="BMI", unit="", formula="weight / (height / 100)²")
    page.send("group", dialog="group", name="Older", where="age > 55")
    page.send("block", "body", dialog="block", name="size", members=["weight", "BMI"])
    page.send("save", title="Lipid clinic")
    page.token = ""
    page.drop({"february.csv": TABLE + "21,70,80,200,1,9,1\n"}, replacing="lipid-clinic")
    page.send("save", title="Lipid clinic")
    study = open_study("lipid-clinic")
    assert (study.events["death"].incident.sum(), study.patients["BMI"].iloc[-1]) == (11, 20)
    assert (study.groups["Older"].condition.holds(study.patients).sum(), study.blocks) == (
        6,
        {"size": ["weight", "BMI"]},
    )
    assert list(studies.stored()) == ["lipid-clinic"]


@pytest.mark.parametrize(
    ("changes", "categories", "known"),
    [
        ({"kind": "ordinal", "values": "2 = high\n1 = low\n0 = low"}, ("high", "low"), 20),
        ({"kind": "nominal", "values": "0\n1\n2", "missing": "2"}, ("0", "1"), 13),
        ({"kind": "nominal", "values": "0=none\n1 =some\n2 = >=5"}, ("none", "some", ">=5"), 20),
        ({"kind": "numeric", "values": "0 = none\n1\n2"}, (), 20),
    ],
)
def test_a_column_is_corrected(page, changes, categories, known):
    page.drop({"t.csv": TABLE})
    page.send("column", "grade", dialog="column", **{"missing": "", "cuts": "", "afterwards": False} | changes)
    study = page.study()
    assert (study.variables["grade"].categories, study.patients["grade"].count()) == (categories, known)


def test_names_without_their_codes_are_refused(page):
    page.drop({"t.csv": TABLE})
    fields = {"kind": "nominal", "values": "low\nhigh", "missing": "", "cuts": "", "afterwards": False}
    assert "No cell holds “low”" in page.send("column", "grade", dialog="column", **fields)


def test_no_two_studies_share_a_title(page):
    for _ in range(3):
        page.token = ""
        shown = page.drop({"clinic.csv": TABLE})
        page.send("save", title="Clinic")
    assert "Clinic (3)" in shown
    assert sorted(open_study(name).about.title for name in studies.stored()) == ["Clinic", "Clinic (2)", "Clinic (3)"]
    assert studies.rename("clinic", "Clinic").title == "Clinic"


def test_the_shape_is_chosen_step_by_step(page):
    page.drop({"t.csv": "who,t,sbp\na,0,140\na,3,150\nb,0,120\n"})
    shape = {"id": "who", "entry": "", "visits": '["t.csv", ""]'}
    assert "Choose the column that holds the time" in page.send("shape", **shape)
    assert "2 patients, 1 variable, 3 visits" in page.send("shape", **shape, time="t", time_unit="years")


def test_stulongs_files_are_recognised(page):
    files = {f"{name}.csv": frame.to_csv(index=False) for name, frame in simulated_tables(scale=0.05).items()}
    assert " men, " in page.drop(files)
    page.send("save", title="STULONG")
    assert "RGI" in open_study("stulong").groups


def test_the_fetch_button_shows_why_it_failed(page, monkeypatch):
    def unreachable():
        raise UserError("No answer; import the files.")

    monkeypatch.setattr(actions, "fetch_stulong", unreachable)
    assert "No answer; import the files." in page.send("fetch")
