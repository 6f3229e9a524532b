import io
import json
import socket

import pandas as pd
import pytest

import analytics
from analytics.workspace import accounts, audit_log
from cli import main


@pytest.fixture
def cohortlens(capsys, monkeypatch, tmp_path):
    """Runs the command in an empty folder, and gives its exit code and all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed="", question='kind = "summary"'):
        (tmp_path / "question.toml").write_text(question, encoding="utf-8")
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as ended:
            main(list(arguments))
        return ended.value.code, "".join(capsys.readouterr())

    return run


RUN = ("run", "question.toml", "--study", "simulated", "--out", "out")


def test_run_writes_the_same_numbers_as_python_and_shares_its_cache(cohortlens, simulated, tmp_path):
    code, printed = cohortlens(*RUN, "--group", "RG", "--where", "age >= 48")
    answer = analytics.ask(simulated, {"kind": "summary"}, "RG", where="age >= 48")
    assert (code, answer.cached) == (0, True)
    assert "simulated data" in printed
    table = pd.read_csv(tmp_path / "out/variables.csv")
    assert table["mean"].tolist() == pytest.approx(answer.tables["variables"]["mean"].tolist(), nan_ok=True)
    assert table["data_source"].str.contains("simulated").all()
    summary = json.loads((tmp_path / "out/answer.json").read_bytes(), parse_constant=pytest.fail)
    assert summary["provenance"]["patients"] == answer.provenance.patients < len(simulated)
    assert summary["provenance"]["simulated"]


def test_exporting_patients_is_logged(cohortlens):
    assert cohortlens(*RUN, question='kind = "patients"')[0] == 0
    assert json.loads(audit_log.path().read_text())["action"] == "exported patient-level data"


@pytest.mark.parametrize(
    ("arguments", "question", "message"),
    [
        (RUN, "kind = ", "not valid TOML"),
        (RUN, 'kind = "sumary"', "Did you mean “summary”?"),
        (RUN, 'kind = "rules"\nmax_length = "two"', "max_length"),
        ((*RUN, "--group", "XX"), 'kind = "summary"', "no group called “XX”"),
        ((*RUN, "--where", "age > 200"), 'kind = "summary"', "Nobody is in this subgroup"),
        ((*RUN, "--study", "missing.csv"), 'kind = "summary"', "missing.csv"),
        ((*RUN, "--out", "question.toml"), 'kind = "summary"', "question.toml"),
        (("run", "missing.toml", *RUN[2:]), "", "can't be read"),
        (("missing.csv", "--port", "0"), "", "missing.csv"),
        (("user", "remove", "nobody"), "", "no account called"),
        (("user", "add", "eva"), "", "at least 10 characters"),
    ],
)
def test_a_mistake_exits_with_2_and_one_message(cohortlens, tmp_path, arguments, question, message):
    code, printed = cohortlens(*arguments, question=question)
    assert (code, printed.count("\n")) == (2, 1)
    assert message in printed
    assert not (tmp_path / "out").exists()


def test_a_taken_port_gets_a_sentence(cohortlens):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        code, printed = cohortlens("--port", str(port))
    assert code == 2
    assert f"Port {port} is in use" in printed


def test_accounts_are_added_changed_and_removed(cohortlens):
    assert cohortlens("user", "add", "Eva", typed="correct horse\n")[0] == 0
    assert cohortlens("user", "add", "eva", typed="another password\n")[0] == 2
    assert accounts.verify("eva", "correct horse")
    cohortlens("user", "password", "eva", typed="another password\n")
    assert not accounts.verify("eva", "correct horse")
    assert cohortlens("user", "list") == (0, "eva\n")
    assert "None is left" in cohortlens("user", "remove", "eva")[1]


def test_the_cache_is_shown_and_cleared(cohortlens):
    cohortlens(*RUN)
    assert "holds 1 answer," in cohortlens("cache")[1]
    assert "holds 0 answers" in cohortlens("cache", "--clear")[1]
