"""From what the user points at, to its tables and their description."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from analytics import wording
from analytics.errors import UserError
from analytics.study.importing.building import Imported, build
from analytics.study.importing.description import Description, EventChoices, Patients, Visits
from analytics.study.importing.formats import SUFFIXES
from analytics.study.importing.guessing import guess
from analytics.study.importing.survey import identifier_of, tells_rows_apart
from analytics.study.importing.table import Table
from analytics.study.importing.tables import Tables
from analytics.study.study import Study

DESCRIPTION = "study.toml"


def from_frame(frame: pd.DataFrame, title: str = "Table") -> Study:
    """A patient for each row."""
    table = Table.from_frame("the table", frame)
    name = identifier_of(table)
    patients = Patients(id=name if tells_rows_apart(table, name) else "")
    study = build(Description(title=title, patients=patients), Tables.holding(table=table)).study
    # The caller may go on to change the frame, and a study never changes.
    return replace(study, patients=study.patients.copy()) if float in list(frame.dtypes) else study


def data_files(folder: Path) -> list[str]:
    """Without hidden files and Excel's locks, and without .txt files if there are others."""
    names = sorted(
        each.name for each in folder.iterdir() if each.suffix.lower() in SUFFIXES and each.name[0] not in ".~"
    )
    return [name for name in names if not name.lower().endswith(".txt")] or names


def description_at(path: Path) -> Path | None:
    if path.is_dir():
        return path / DESCRIPTION if (path / DESCRIPTION).is_file() else None
    return path if path.suffix.lower() == ".toml" else None


def files_at(path: Path) -> tuple[Path, list[str]]:
    """The folder, and the data files in it, that a file, a folder or a study.toml stands for."""
    if toml := description_at(path):
        folder, names = toml.parent, Description.read(toml).files
    else:
        folder, names = (path, data_files(path)) if path.is_dir() else (path.parent, [path.name])
    if not names:
        raise UserError(f"“{path}” {'names' if toml else 'holds'} no file of data.")
    return folder, names


def tables_at(path: Path, encoding: str = "utf-8") -> Tables:
    return Tables.in_folder(*files_at(path), encoding)


def title_of(path: Path) -> str:
    path = path.resolve()
    return (path.parent if path.name == DESCRIPTION else path).name.partition(".")[0] or "Study"


def import_tables(tables: Tables, description: Description, *, complete: bool) -> Imported:
    """Unless the description is complete, the shape of the study is guessed, and the guess is put on record."""
    if complete:
        return build(description, tables)
    guessed = guess(tables, description)
    return build(guessed, tables, notes=_account(guessed, tables))


def _account(guessed: Description, tables: Tables) -> list[str]:
    notes = []
    timed: list[Visits | EventChoices] = [*filter(None, [guessed.visits]), *guessed.events.values()]
    if guessed.visits:
        table = tables[guessed.located(guessed.visits)]
        notes.append(f"The rows of {table.name} are taken as visits of the patients in “{guessed.patients.id}”.")
    for unit in dict.fromkeys(each.time_unit for each in timed if each.time_unit):
        columns = dict.fromkeys(each.time for each in timed if each.time_unit == unit)
        notes.append(f"Taken as {unit} since entry: {wording.listing(columns)}.")
    used = {guessed.located(each) for each in (guessed.patients, *timed)}
    if unused := [each.table or each.file for each in tables.sources if each not in used]:
        notes.append(f"Not used: {wording.listing(unused)}.")
    return notes
