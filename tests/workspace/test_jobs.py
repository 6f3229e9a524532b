"""Jobs in real runner processes."""

import sys
from pathlib import Path

import psutil
import pytest

from analytics import NotEnoughData, Subgroup, ask, asking
from analytics.asking import Stopped, Working, cancel, request
from analytics.workspace import cache, runners
from tests.workspace.toys import EVERYONE, Mean, QuickMean, eventually, settled, toy_study

STUDY = toy_study()


@pytest.fixture(scope="module")
def shared_workspace(tmp_path_factory):
    yield tmp_path_factory.mktemp("workspace")
    runners.leave()


@pytest.fixture(autouse=True)
def workspace(shared_workspace, monkeypatch):
    """One for the whole module, so that its runner stays warm."""
    monkeypatch.setenv("COHORTLENS_HOME", str(shared_workspace))
    return shared_workspace


@pytest.fixture
def gated(tmp_path):
    return Mean(tally=str(tmp_path / "tally"), gate=str(tmp_path / "gate"))


def runs_of(question):
    return [int(pid) for pid in Path(question.tally).read_text().split()] if Path(question.tally).exists() else []


def start(question, runs=1):
    eventually(lambda: request(STUDY, question, EVERYONE) and len(runs_of(question)) == runs)
    return request(STUDY, question, EVERYONE)


def test_a_job_shows_progress_and_is_computed_once_however_often_it_is_asked(gated):
    assert isinstance(start(gated), Working)
    state = eventually(lambda: (state := request(STUDY, gated, EVERYONE)).share and state)
    assert (state.share, state.doing, state.so_far.headline) == (0.5, "Halfway", "So far")
    assert state.so_far.provenance.patients == 40
    assert request(STUDY, QuickMean(), EVERYONE).tables
    Path(gated.gate).touch()
    assert settled(STUDY, gated).tables["mean"]["mean"][0] == STUDY.patients["age"].mean()
    assert ask(STUDY, gated).cached
    assert len(runs_of(gated)) == 1


def test_a_cancelled_job_stays_cancelled_until_it_is_asked_for_again(gated):
    key = start(gated).key
    cancel(key)
    assert request(STUDY, gated, EVERYONE) == request(STUDY, gated, EVERYONE) == Stopped(key, "The job was cancelled.")
    assert isinstance(request(STUDY, gated, EVERYONE, again=True), Working)
    start(gated, runs=2)
    Path(gated.gate).touch()
    assert settled(STUDY, gated).tables
    cancel(key)
    cancel("../..")


def test_a_refusal_reaches_the_page_as_the_same_error():
    with pytest.raises(NotEnoughData, match="Too few"):
        settled(STUDY, Mean(fault="refusal"))
    with pytest.raises(NotEnoughData, match="Nobody is in this subgroup"):
        settled(STUDY, Mean(), Subgroup(where=["age > 200"]))


def test_a_fault_says_so_without_quoting_the_data():
    reason = settled(STUDY, Mean(fault="bug")).reason
    assert "KeyError" in reason
    assert "Nov" not in reason


def test_a_quick_question_on_a_large_study_becomes_a_job(monkeypatch):
    monkeypatch.setattr(asking, "MOST_CELLS_FOR_QUICK", 10)
    assert isinstance(request(STUDY, QuickMean(padding=1), EVERYONE), Working)
    assert settled(STUDY, QuickMean(padding=1)).tables


@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of the runner's files")
def test_a_job_whose_answer_finds_no_room_says_so(gated):
    question = gated.model_copy(update={"padding": 100_000})
    start(question)
    runner = psutil.Process(runs_of(question)[0])
    limit = runner.rlimit(psutil.RLIMIT_FSIZE)
    runner.rlimit(psutil.RLIMIT_FSIZE, (50_000, limit[1]))
    Path(question.gate).touch()
    assert "Check that the disk has room" in settled(STUDY, question).reason
    runner.rlimit(psutil.RLIMIT_FSIZE, limit)
    request(STUDY, question, EVERYONE, again=True)
    assert settled(STUDY, question).tables


def test_forgetting_a_study_removes_the_copy_that_jobs_read(workspace):
    other = toy_study(last=1)
    settled(other, Mean())
    cache.forget(other.fingerprint)
    assert not list(workspace.rglob(f"{other.fingerprint}*"))


def test_a_long_job_blocks_no_other_and_says_so_when_it_is_killed(gated):
    start(gated)
    assert settled(STUDY, Mean(padding=2)).tables
    psutil.Process(runs_of(gated)[0]).kill()
    assert "it was killed" in settled(STUDY, gated).reason
    assert ask(STUDY, Mean(padding=2)).cached


def test_a_job_that_never_looks_up_is_ended_all_the_same(gated):
    deaf = gated.model_copy(update={"listens": False})
    cancel(start(deaf).key)
    eventually(lambda: not psutil.pid_exists(runs_of(deaf)[0]))


def test_a_runner_that_cannot_start_says_so(monkeypatch, tmp_path):
    monkeypatch.setenv("COHORTLENS_HOME", str(tmp_path))
    monkeypatch.setenv("PYTHONHASHSEED", "not a number")
    assert settled(STUDY, Mean()).reason == runners.NOT_STARTED
