import os
import time

import pytest

from analytics.workspace.queue import ASKER, Queue
from tests.workspace.toys import EVERYONE, Mean, toy_study


@pytest.fixture
def queue():
    return Queue.here()


def add(queue, name):
    """The name's first letter is its asker."""
    token = ASKER.set(name[0])
    job = queue.add(name, Mean(), EVERYONE)
    ASKER.reset(token)
    return job


def backdate(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


def test_askers_take_turns(queue):
    for name in ("a1", "a2", "a3", "a4", "b1", "b2", "c1"):
        add(queue, name)
    assert [job.key for job in queue.waiting()] == ["a1", "b1", "c1", "a2", "b2", "a3", "a4"]


def test_a_job_that_nobody_watches_starts_only_when_all_is_quiet(queue):
    left, watched = add(queue, "a1"), add(queue, "a2")
    backdate(left.folder / "ticket", 60)
    job, alive = queue.take()
    assert (job, queue.take()) == (watched, None)
    alive.release()
    assert queue.take()[0] == left


def test_a_long_abandoned_job_makes_way_only_when_every_runner_is_taken(queue, monkeypatch):
    for name in ("a1", "a2"):
        add(queue, name)
    (left, _first), (watched, _second) = queue.take(), queue.take()
    for path in (left.folder / "ticket", left.folder / "ending", watched.folder / "ending"):
        backdate(path, 60)
    add(queue, "b1")
    monkeypatch.setenv("COHORTLENS_JOBS", "3")
    assert not queue.should_make_way(left)
    monkeypatch.setenv("COHORTLENS_JOBS", "2")
    assert (queue.should_make_way(left), queue.should_make_way(watched)) == (True, False)


def test_a_copy_of_a_study_goes_once_no_job_needs_it(queue):
    study = toy_study()
    queue.share(study)
    job = queue.add(f"{study.fingerprint}-1", Mean(), EVERYONE)
    copy = queue.copy_of(study.fingerprint)
    backdate(copy, 9999)
    queue.sweep()
    assert copy.exists()
    job.remove()
    queue.sweep()
    assert not copy.exists()
