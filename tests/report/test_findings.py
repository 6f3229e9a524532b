import errno
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from analytics import UserError
from analytics.workspace import findings
from analytics.workspace.home import folder
from components.report.deck import pinned, ready
from components.report.export import report_html


def notes():
    return [pin.note for pin in findings.pins()]


def test_pins_keep_their_order_and_outlive_the_cache(pin, workspace):
    first, second, third = (pin(note=note) for note in "abc")
    shutil.rmtree(folder("cache"))
    assert findings.pins() == [first, second, third]
    for moved, step, order in [(third, -1, "acb"), (third, -1, "cab"), (third, -1, "cab"), (first, 1, "cba")]:
        findings.move(moved.id, step)
        assert notes() == list(order)
    findings.remove(second.id)
    assert notes() == ["c", "a"]


def test_people_who_edit_at_once_lose_nothing(pin):
    shared = pin(note="start")

    def work(i):
        findings.edit(shared.id, "note", f"edit {i}.", seen="start")
        findings.add(shared.finding, shared.slide, f"pin {i}", b"")

    with ThreadPoolExecutor(6) as people:
        list(people.map(work, range(6)))
    assert sorted(notes()[0].split("\n\n")) == [f"edit {i}." for i in range(6)]
    assert sorted(notes()[1:]) == [f"pin {i}" for i in range(6)]


def test_a_full_disk_leaves_the_pin_as_it_was(pin, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    kept = pin(note="kept")
    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(UserError, match="No space left"):
        findings.edit(kept.id, "note", "new", seen="kept")
    assert notes() == ["kept"]


def test_a_damaged_or_newer_pin_is_reported_and_left_alone(pin):
    damaged, newer, _ = (folder("findings") / f"{pin(note=note).id}.json" for note in "abc")
    damaged.write_text("{")
    newer.write_text(json.dumps({**json.loads(newer.read_bytes()), "format": findings.FORMAT + 1}))
    assert notes() == ["c"]
    assert set(findings.unreadable()) == {damaged.name, newer.name}


def test_a_pin_stored_in_format_1_opens():
    shutil.copy(Path(__file__).parent / "pin-format-1.json", folder("findings"))
    text = report_html("Findings", ready(pinned()))
    assert "Worth a second look" in text
    assert "Who do the curves rest on?" in text


def test_a_pin_keeps_its_answer_and_says_when_the_study_has_changed(pin, tmp_path):
    file = tmp_path / "clinic.csv"
    file.write_text("weight\n60.5\n70.5\n80.5\n")
    pin("baseline", "table", study=file)
    assert pinned()[0].warning() == ""
    file.write_text("weight\n160.5\n170.5\n180.5\n")
    (entry,) = pinned()
    assert "has changed" in entry.warning()
    assert "70.5 (10.0)" in entry.slide().exhibit.table.rows[0]
    file.unlink()
    assert "deleted" in entry.warning()
