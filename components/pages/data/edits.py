"""Each form's fields, as a change to a description."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from analytics import UserError, wording
from analytics.errors import unknown
from analytics.study import Variable
from analytics.study.importing import Description, Tables
from analytics.study.importing.cells import Cells, tidy
from analytics.study.importing.description import NO_CHOICES, Derived, EventChoices, Patients, Source, Visits
from analytics.study.importing.factorising import factorise
from analytics.study.importing.groups import adapted_from
from analytics.study.importing.names import words
from analytics.study.importing.numbers import Unreadable, is_number, read_numbers
from analytics.study.importing.review import ColumnReview, Review, review
from analytics.study.importing.variables import NOTHING

Fields = Mapping[str, Any]


def source_of(key: str) -> Source:
    file, table = json.loads(key)
    return Source(file=file, table=table)


def column_named(found: Review, name: str) -> ColumnReview:
    columns = {each.cells.name: each for each in reversed(found.columns)}
    if name not in columns:
        raise unknown("column", name, columns)
    return columns[name]


def variables_of(found: Review) -> dict[str, Variable]:
    if not found.imported:
        raise UserError(f"This comes first: {found.problem}")
    return {**found.imported.study.measurements, **found.imported.study.variables}


def column_fields(column: ColumnReview) -> dict[str, str]:
    """What the form for a column starts with."""
    choices = column.cells.choices
    listed = {"missing": "; ".join(dict.fromkeys(choices.missing)), "cuts": "; ".join(map(wording.exact, choices.cuts))}
    pairs = list(choices.recode.items())
    if column.variable and column.variable.categories:
        pairs = [
            (code, label)
            for label in column.variable.categories
            for code in [code for code, meaning in choices.recode.items() if meaning == label] or [label]
        ]
    values = "\n".join(code if code == label else f"{code} = {label}" for code, label in pairs)
    found = {"kind": column.kind, "values": values, "part_of": column.part_of}
    return choices.model_dump(exclude={"afterwards"}) | listed | found


def _split(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(";"))))


def _with_column(description: Description, name: str, **changes: Any) -> Description:
    return description.but(
        columns=description.columns | {name: description.columns.get(name, NO_CHOICES).but(**changes)}
    )


def _named(fields: Fields, key: str, existing: Mapping[str, Any], old: str) -> str:
    if not (name := fields[key].strip()):
        raise UserError("Give it a name.")
    if name != old and name in existing:
        raise UserError(f"There is already one called “{name}”.")
    return name


def _put(existing: Mapping[str, Any], old: str, name: str, value: Any) -> dict[str, Any]:
    """In the old one's place, or else last."""
    return {name if key == old else key: each for key, each in existing.items()} | {name: value}


def _held(cells: Cells) -> set[str]:
    """What the cells hold, before any label that the file gives them."""
    return {tidy(value).casefold() for value in cells.table.once(factorise, cells.name)[1]}


def _meanings(text: str, cells: Cells, categorical: bool) -> dict[str, str]:
    """Each line's code and what it stands for. A line that is itself a cell, such as “>=5”, stands for itself."""
    present = set() if cells.holds_numbers and not categorical else _held(cells)
    meanings: dict[str, str] = {}
    for line in filter(None, map(str.strip, text.splitlines())):
        code, sign, label = line.partition(" = ") if " = " in line else line.rpartition("=")
        plain = not sign or not code.strip("<>") or line.casefold() in present
        meanings |= {line: line} if plain else {code.strip(): label.strip()}
    return meanings


def _column(description: Description, tables: Tables, name: str, fields: Fields) -> Description:
    cells = column_named(review(description, tables), name).cells
    plain = Cells(cells.table, name, NO_CHOICES)
    declared, categorical = plain.choices.recode, fields["kind"] in ("nominal", "ordinal")
    meanings = _meanings(fields["values"], plain, categorical)
    if not categorical:
        meanings = {code: new for code, new in meanings.items() if is_number(new) or fields["kind"] == "date"}
        meanings = {code: code for code in declared} | meanings
    elif meanings and _held(plain).isdisjoint(map(str.casefold, meanings)):
        raise UserError(f"No cell holds “{next(iter(meanings))}”. To name a code, write it first, as in 1 = male.")
    missing = _split(fields["missing"])
    try:
        cuts = tuple(read_numbers(_split(fields["cuts"])).tolist())
    except Unreadable as error:
        raise UserError(f"The threshold “{error.text}” is not a number.") from None
    return _with_column(
        description,
        name,
        **{
            key: fields[key].strip()
            for key in ("label", "unit", "block", "kind", "measures", "dates", "decimal", "part_of")
            if key in fields
        },
        afterwards=fields["afterwards"],
        missing=missing,
        cuts=cuts,
        recode={
            code: new for code, new in meanings.items() if (code != new or code in declared) and code not in missing
        },
        categories=tuple({new: None for code, new in meanings.items() if code not in missing}) if categorical else (),
    )


def _missing(description: Description, _: Tables, name: str, fields: Fields) -> Description:
    before = description.columns.get(name, NO_CHOICES)
    kept = tuple(each for each in before.categories if each not in fields["codes"])
    return _with_column(description, name, missing=(*before.missing, *fields["codes"]), categories=kept)


def _part(description: Description, _: Tables, __: str, fields: Fields) -> Description:
    for name in fields["columns"]:
        description = _with_column(description, name, part_of=fields["of"])
    return description


def _shape(description: Description, _: Tables, __: str, fields: Fields) -> Description:
    before = description.located(description.patients)
    home = source_of(fields["patients"]) if "patients" in fields else before
    if home != before:
        return description.but(patients=Patients(**home.model_dump()), visits=None, events={}, outcome="")
    visits = None
    if fields["visits"]:
        source, old = source_of(fields["visits"]), description.visits
        visits = Visits(**source.model_dump(), time="")
        if old and description.located(old) == source:
            chosen = {key: fields.get(key, "") for key in ("time", "time_unit", "name")}
            visits = old.but(
                **chosen, id=fields.get("visit_id", ""), value=fields.get("value", "") if chosen["name"] else ""
            )
    return description.but(patients=description.patients.but(id=fields["id"], entry=fields["entry"]), visits=visits)


def _event(description: Description, _: Tables, old: str, fields: Fields) -> Description:
    label = _named(fields, "label", {}, old)
    before = description.events.get(old, EventChoices(time=""))
    name = words(label).replace(" ", "_") or label
    name = old if old and "death" not in (name, old) else _named({"name": name}, "name", description.events, old)
    if not fields["time"]:
        raise UserError("Choose the column that holds the time.")
    source = source_of(fields["source"]) if "source" in fields else Source()
    source = Source() if source == description.located(description.patients) else source
    chosen = {key: fields[key] for key in ("time", "time_unit", "status")} | source.model_dump()
    event = before.but(
        **chosen, label=label, value=_split(fields["value"]), until=fields["closing"].strip() or fields["until"]
    )
    outcome = name if old and description.outcome == old else description.outcome
    return description.but(events=_put(description.events, old, name, event), outcome=outcome)


def _groups(description: Description, tables: Tables, _: str, fields: Fields) -> Description:
    ignoring = description.groups.ignoring if fields["adapted"] else ()
    if fields["adapted"] and "using" in fields and (imported := review(description, tables).imported):
        ignoring = tuple(name for name in adapted_from(imported.variables) if name not in fields["using"])
    return description.but(
        groups=description.groups.but(column=fields["column"], adapted=fields["adapted"], ignoring=ignoring)
    )


def _group(description: Description, _: Tables, old: str, fields: Fields) -> Description:
    where = description.groups.where
    return description.but(
        groups=description.groups.but(where=_put(where, old, _named(fields, "name", where, old), fields["where"]))
    )


def _formula(description: Description, _: Tables, old: str, fields: Fields) -> Description:
    name = _named(fields, "name", description.derived, old)
    derived = _put(description.derived, old, name, Derived(formula=fields["formula"]))
    columns = {name if key == old else key: each for key, each in description.columns.items()}
    return _with_column(description.but(derived=derived, columns=columns), name, unit=fields["unit"].strip())


def _block(description: Description, tables: Tables, old: str, fields: Fields) -> Description:
    block = _named(fields, "name", {}, old)
    variables = variables_of(review(description, tables))
    if block in (*variables, NOTHING):
        raise UserError(f"The name “{block}” is taken. Give the block another.")
    for name, variable in variables.items():
        if name in fields["members"] or (old and variable.block == old):
            description = _with_column(description, name, block=block if name in fields["members"] else NOTHING)
    return description


def _remove(description: Description, _: Tables, name: str, fields: Fields) -> Description:
    def without(each: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in each.items() if key != name}

    if fields["what"] == "group":
        return description.but(groups=description.groups.but(where=without(description.groups.where)))
    description = description.but(outcome="" if description.outcome == name else description.outcome)
    if fields["what"] == "event":
        return description.but(events=without(description.events))
    return description.but(derived=without(description.derived), columns=without(description.columns))


def _settings(description: Description, _: Tables, __: str, fields: Fields) -> Description:
    return description.but(
        **{key: fields[key].strip() for key in ("title", "outcome", "encoding", "decimal", "dates") if key in fields}
    )


EDITS: dict[str, Callable[[Description, Tables, str, Fields], Description]] = {
    "block": _block,
    "column": _column,
    "event": _event,
    "formula": _formula,
    "group": _group,
    "groups": _groups,
    "missing": _missing,
    "outcome": _settings,
    "part": _part,
    "reading": _settings,
    "remove": _remove,
    "shape": _shape,
    "title": _settings,
}
