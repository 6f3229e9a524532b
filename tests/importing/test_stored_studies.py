import os
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from analytics import UserError, ask, open_study
from analytics.opening import stored_studies
from analytics.study.storage import read_study, write_study
from analytics.workspace import studies

TABLE = "id,age,grade\n007,50,1\n012,61,2\n103,47,\n"


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


@pytest.mark.parametrize(
    "source", ["simulated", pd.DataFrame({"x": [1.5, None], "y": pd.Categorical([None, None], ["a"])})]
)
def test_storage_keeps_everything(tmp_path, source):
    study = open_study(source)
    write_study(study, tmp_path)
    stored = read_study(tmp_path)
    pd.testing.assert_frame_equal(stored.patients, study.patients)
    pd.testing.assert_frame_equal(stored.visits, study.visits)
    assert vars(stored).pop("fingerprint") == stored.fingerprint == study.fingerprint


def test_a_file_is_read_once_until_it_changes(write):
    path = write("t.csv", TABLE)
    first, times = open_study(path), path.stat()
    assert open_study(str(path)) is first
    write("t.csv", TABLE.replace("50", "51"))
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert open_study(path).patients["age"].iloc[0] == 51


def test_a_described_study_follows_its_data_files(write):
    toml, _ = write("study.toml", 'patients.file = "t.csv"'), write("t.csv", TABLE)
    assert len(open_study(toml.parent)) == 3
    write("t.csv", TABLE + "200,70,1\n")
    assert len(open_study(toml.parent)) == len(open_study(toml)) == 4


@pytest.mark.parametrize("source", ["simulatd", "absent.csv", "", "a\0b", None, "mysql://user:secret@127.0.0.1/db"])
def test_a_source_that_is_not_there(source):
    with pytest.raises(UserError) as error:
        open_study(source)
    assert "secret" not in str(error.value)


def test_next_months_export_is_read_the_same_way(write, command):
    write("january.csv", "id;crp;grade\n1;4,5;1\n2;<5;2\n3;7;2\n")
    toml = write("study.toml", 'patients = { file = "january.csv", id = "id" }\ncolumns.crp.recode = { "<5" = 2.5 }')
    assert "3 patients" in command("import", str(toml), "--name", "clinic")
    newer = write("february.csv", "id;crp;grade\n1;4,5;1\n2;<5;2\n3;7;3\n4;<5;4\n")
    command("import", str(newer), "--name", "clinic", code=2)
    command("import", str(newer), "--name", "clinic", "--replace")
    study = open_study("clinic")
    assert (study.patients["crp"].tolist(), study.variables["grade"].kind) == ([4.5, 2.5, 7, 2.5], "nominal")


@pytest.mark.parametrize("name", ["../outside", "a/b", ".hidden", "simulated", "x" * 61])
def test_a_name_is_never_a_path(write, name):
    with pytest.raises(UserError):
        studies.save(name, open_study(write("t.csv", TABLE)))


def test_rename_and_delete_remove_cached_answers(write, workspace):
    studies.save("clinic", open_study(write("t.csv", TABLE)))
    for change in (lambda: studies.rename("clinic", "<b>Lipids</b>"), lambda: studies.delete("clinic")):
        ask(open_study("clinic"), {"kind": "summary"})
        assert list((workspace / "cache").glob("*.zip"))
        title = change().title
        assert not list((workspace / "cache").glob("*.zip"))
    assert (title, files(workspace / "studies")) == ("<b>Lipids</b>", {})
    assert "clinic" not in stored_studies()


def test_a_failed_import_leaves_the_workspace_as_it_was(write, workspace, monkeypatch, command):
    command("import", str(write("t.csv", TABLE)), "--name", "clinic")
    before = files(workspace)
    command("import", str(write("t.csv", TABLE + "200,old,1\n")), "--name", "clinic", "--replace", code=2)

    def disk_full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(studies.home, "write_atomically", disk_full)
    with pytest.raises(UserError, match="No space"):
        studies.save("clinic", open_study(write("t.csv", TABLE + "200,70,1\n")), replacing=True)
    assert files(workspace) == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_killed_import_leaves_the_old_study_and_its_remains_are_swept(write, workspace):
    studies.save("clinic", open_study(write("t.csv", TABLE)))
    before = files(workspace / "studies")
    script = (
        "import os, signal, sys, cli\nfrom analytics.workspace import home\n"
        "home.write_atomically = lambda *_: os.kill(os.getpid(), signal.SIGKILL)\ncli.main(sys.argv[1:])"
    )
    arguments = ["import", str(write("t.csv", TABLE + "200,70,1\n")), "--name", "clinic", "--replace"]
    killed = subprocess.run([sys.executable, "-c", script, *arguments], cwd=Path(__file__).parents[2])
    assert (killed.returncode, len(open_study("clinic"))) == (-signal.SIGKILL, 3)
    studies.save("other", open_study("clinic"))
    studies.delete("other")
    assert files(workspace / "studies") == before
