"""Carries out what the page asks for."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dash import dcc, set_props
from filelock import FileLock
from flask import current_app

from analytics import UserError, wording
from analytics.opening import fetch_stulong
from analytics.study.importing import Description, Tables, build
from analytics.study.importing.review import propose, review
from analytics.study.importing.sources import title_of
from analytics.study.stulong import read_stulong, stulong_tables
from analytics.workspace import studies
from analytics.workspace.drafts import Draft
from components import web
from components.address import Address, go
from components.pages.data.edits import EDITS

_CHECKED = ("event", "formula", "group", "groups")
"""Edits that are refused if they would break a study that could be saved."""


@dataclass(frozen=True)
class Request:
    action: str
    found: Draft | None
    name: str
    """Of the column, event, group or stored study that it concerns."""
    fields: Mapping[str, Any]
    route: Mapping[str, str]

    @property
    def draft(self) -> Draft:
        if self.found is None:
            raise UserError("That upload has expired. Drop the files again.")
        return self.found

    @property
    def description(self) -> Description:
        return self.draft.description

    @property
    def tables(self) -> Tables:
        return self.draft.tables(self.description.encoding)


def carry_out(request: Request) -> bool:
    """Whether the page must be drawn again."""
    if request.action in EDITS:
        with FileLock(request.draft.folder / ".lock"):
            _edit(request)
    elif request.action in _ACTIONS:
        _ACTIONS[request.action](request)
    return request.action not in ("title", "download", "save", "fetch")


def _edit(request: Request) -> None:
    before, tables = request.description, request.tables
    after = Description.of(EDITS[request.action](before, tables, request.name, request.fields).fields())
    if request.action in _CHECKED and (problem := review(after, tables).problem) and review(before, tables).imported:
        raise UserError(problem)
    request.draft.remember(after)
    if request.action == "reading" and not request.draft.state.get("described"):
        _describe(request.draft)


def _uploaded(request: Request) -> None:
    request.draft.remember(request.description, **({"replacing": request.name} if request.name else {}))
    _describe(request.draft)


def _describe(draft: Draft) -> None:
    """By a study.toml that came with the files, else as the study to be replaced was, else by a guess."""
    given, earlier = draft.description, studies.stored().get(draft.state.get("replacing", ""))
    try:
        if not draft.names:
            raise UserError("Add the data files that this description is for.")
        tables = draft.tables(given.encoding)
        if known := draft.uploaded_description() or (earlier.description if earlier else None):
            found = known.for_files(draft.names).but(**given.model_dump(include={"encoding"}, exclude_defaults=True))
        elif stulong_tables(tables, given):
            draft.remember(given.but(title=earlier.title if earlier else studies.free_title("STULONG")))
            return
        else:
            found = propose(
                tables, Description(**given.model_dump(include={"title", "encoding", "decimal", "dates", "columns"}))
            )
        title = found.title or wording.capitalised(title_of(Path(found.patients.file or draft.names[0])))
        draft.remember(found.but(title=studies.free_title(title, earlier.name if earlier else "")), described=True)
    except UserError as error:
        draft.remember(given, described=False, problem=str(error))


def _save(request: Request) -> None:
    draft, title = request.draft, studies.checked_title(request.fields["title"])
    if raw := stulong_tables(request.tables, request.description):
        study, description = read_stulong(raw), None
    else:
        imported = build(request.description, request.tables)
        study, description = imported.study, imported.settled
    replacing = draft.state.get("replacing", "")
    web.audit("replaced a study" if replacing else "imported a study", title)
    record = studies.save(
        replacing or studies.free_name(title), study, description, title=title, replacing=bool(replacing)
    )
    draft.discard()
    _explore(record)


def _fetch(_: Request) -> None:
    record = fetch_stulong()
    web.audit("imported a study", record.title)
    _explore(record)


def _explore(record: studies.Stored) -> None:
    set_props("move", {"data": go(study=record.name, page="cohort")})


def _rename(request: Request) -> None:
    studies.rename(request.name, request.fields["title"])
    _redraw_header(request)


def _delete(request: Request) -> None:
    if request.name == current_app.config["STUDY"]:
        raise UserError("CohortLens was started on this study. Start it on another to delete this one.")
    web.audit("deleted a study", studies.find(request.name).title)
    studies.delete(request.name)
    if Address(request.route["query"]).get("study") == request.name:
        set_props("move", {"data": go(study="")})
    else:
        _redraw_header(request)


def _redraw_header(request: Request) -> None:
    set_props("route", {"data": {**request.route, "changed": time.time()}})


def _download(request: Request) -> None:
    if description := studies.find(request.name).description:
        set_props("download", {"data": dcc.send_bytes(description.as_toml().encode(), "study.toml")})


def _failed(request: Request) -> None:
    """The browser could not upload a file, and says why."""
    if request.found and not request.found.state:
        request.found.discard()
    raise UserError(request.name)


_ACTIONS: dict[str, Callable[[Request], None]] = {
    "delete": _delete,
    "discard": lambda request: request.draft.discard(),
    "download": _download,
    "failed": _failed,
    "fetch": _fetch,
    "rename": _rename,
    "save": _save,
    "uploaded": _uploaded,
}
