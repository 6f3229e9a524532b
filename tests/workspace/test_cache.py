import errno
import os
import stat
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

from analytics import Subgroup, UserError, ask
from analytics.asking import answer_key, request
from analytics.workspace import cache
from tests.workspace.toys import EVERYONE, Fit, Mean, OnePatient, QuickMean, eventually, toy_study

STUDY = toy_study()


def entries(workspace):
    return sorted((workspace / "cache").glob("*.zip"))


def test_the_second_answer_comes_from_the_cache(workspace):
    first, second = ask(STUDY, Mean()), ask(toy_study(), Mean())
    assert (first.cached, second.cached) == (False, True)
    assert second.tables["mean"]["mean"][0] == STUDY.patients["age"].mean()
    assert second.provenance == first.provenance
    assert {"cohortlens", "pandas", "scikit-learn"} <= set(second.provenance.versions)
    assert not ask(STUDY, Mean(), cache=False).cached
    if sys.platform != "win32":
        assert all(stat.S_IMODE(path.stat().st_mode) & 0o077 == 0 for path in [workspace, *workspace.rglob("*")])


def test_any_change_of_study_subgroup_question_or_code_is_another_answer(monkeypatch):
    keys = {
        answer_key(STUDY, Mean(), EVERYONE),
        answer_key(toy_study(last=40.000001), Mean(), EVERYONE),
        answer_key(STUDY, Mean(), Subgroup(where=["age > 30"])),
        answer_key(STUDY, Mean(padding=1), EVERYONE),
        answer_key(STUDY, QuickMean(), EVERYONE),
    }
    monkeypatch.setattr(cache, "code_version", lambda: "next")
    assert len(keys | {answer_key(STUDY, Mean(), EVERYONE)}) == 6


def test_answers_name_the_release_that_is_packaged(pytestconfig):
    release = tomllib.loads((pytestconfig.rootpath / "pyproject.toml").read_text())["project"]["version"]
    assert ask(STUDY, Mean()).provenance.versions["cohortlens"].startswith(f"{release}+")


def test_changing_an_answer_leaves_the_cache_alone():
    for _ in range(3):
        answer = ask(STUDY, Mean())
        assert answer.tables["mean"]["mean"][0] == STUDY.patients["age"].mean()
        assert answer.facts["list"] == [1]
        answer.tables["mean"].loc[0, "mean"] = -1
        answer.tables.clear()
        answer.facts["list"].append(2)


def test_changing_a_model_leaves_the_cache_alone():
    ask(STUDY, Fit()).models["model"].coef_[:] = 99
    assert ask(STUDY, Fit()).models["model"].coef_[0, 0] != 99


@pytest.mark.parametrize("damage", [lambda content: b"", lambda content: content[:-30], lambda content: content[::-1]])
def test_a_damaged_entry_is_computed_again(workspace, damage):
    ask(STUDY, Mean())
    (entry,) = entries(workspace)
    entry.write_bytes(damage(entry.read_bytes()))
    os.utime(entry, (0, 0))
    assert [ask(STUDY, Mean()).cached for _ in range(2)] == [False, True]


def test_the_cache_stays_within_its_limit_and_keeps_what_was_used_last(workspace, monkeypatch):
    monkeypatch.setenv("COHORTLENS_CACHE_MB", "1")
    for extra in range(1, 8):
        ask(STUDY, Mean(padding=300_000))
        ask(STUDY, Mean(padding=300_000 + extra))
    assert ask(STUDY, Mean(padding=2_000_000)).tables
    assert sum(entry.stat().st_size for entry in entries(workspace)) <= 2**20
    assert ask(STUDY, Mean(padding=300_000)).cached
    assert not ask(STUDY, Mean(padding=300_001)).cached


def test_a_wrong_limit_gets_a_sentence(monkeypatch):
    monkeypatch.setenv("COHORTLENS_CACHE_MB", "1GB")
    with pytest.raises(UserError, match="COHORTLENS_CACHE_MB must be a whole number"):
        ask(STUDY, Mean())


def test_those_who_ask_at_once_share_one_computation(tmp_path):
    question = Mean(tally=str(tmp_path / "tally"), gate=str(tmp_path / "gate"))
    with ThreadPoolExecutor(6) as pool:
        answers = [pool.submit(ask, STUDY, question) for _ in range(6)]
        eventually((tmp_path / "tally").exists)
        (tmp_path / "gate").touch()
    assert sorted(answer.result().cached for answer in answers) == [False] + [True] * 5
    assert len((tmp_path / "tally").read_text().split()) == 1


def test_a_private_question_leaves_no_trace_but_what_it_builds_on_is_cached(workspace, tmp_path):
    for patient in ("Jan-Novak", "Eva-Novak"):
        answer = request(STUDY, OnePatient(patient=patient, tally=str(tmp_path / "tally")), EVERYONE)
        assert answer.headline == patient
    assert len((tmp_path / "tally").read_text().split()) == 1
    assert [path for path in workspace.rglob("*") if path.is_file()] == entries(workspace)
    assert b"Novak" not in entries(workspace)[0].read_bytes()


def test_forgetting_a_study_spares_the_others():
    other = toy_study(last=41)
    ask(STUDY, Mean())
    ask(other, Mean())
    cache.forget(STUDY.fingerprint)
    assert (ask(STUDY, Mean()).cached, ask(other, Mean()).cached) == (False, True)


def test_a_full_disk_costs_only_the_caching(workspace, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    ask(STUDY, Mean())
    before = entries(workspace)
    monkeypatch.setattr(os, "fsync", full)
    assert request(STUDY, QuickMean(), EVERYONE).tables["mean"]["mean"][0] == STUDY.patients["age"].mean()
    assert "No space left on device" in request(STUDY, Mean(padding=1), EVERYONE).reason
    assert list((workspace / "cache").iterdir()) == before
    assert ask(STUDY, Mean()).cached
