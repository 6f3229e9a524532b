"""The commands that bring studies into the workspace."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from analytics.workspace.studies import Stored


def register(commands: typer.Typer) -> None:
    commands.command("import")(import_study)
    commands.command()(fetch)


def import_study(
    source: Annotated[str, typer.Argument(help="A file, a folder, a study.toml or the URL of a database.")],
    name: Annotated[str, typer.Option(help="What to call the study in links and commands.")],
    replace: Annotated[bool, typer.Option("--replace", help="Replace that study, keeping its choices.")] = False,
    choices: Annotated[Path | None, typer.Option(help="A study.toml to read these files or this database by.")] = None,
    table: Annotated[str, typer.Option(help="The sheet or table that holds the patients.")] = "",
    encoding: Annotated[str, typer.Option(help="Of text files, if not UTF-8: cp1250, cp1252, utf-16…")] = "",
    decimal: Annotated[str, typer.Option(help="The decimal mark, where 1,234 could be read two ways.")] = "",
    dates: Annotated[str, typer.Option(help="day-first or month-first, where dates could be either.")] = "",
    missing: Annotated[list[str] | None, typer.Option(help="A cell that means “missing”. May be repeated.")] = None,
) -> None:
    """Check a cohort and store it in the workspace. The source is never changed."""
    from analytics.opening import existing, read_source
    from analytics.study.importing import Description
    from analytics.study.importing.quality import findings
    from analytics.workspace import studies

    studies.check_name(name, replacing=replace)
    earlier = studies.stored().get(name)
    description = Description.read(existing(choices)) if choices else earlier.description if earlier else None
    given: dict[str, Any] = {"encoding": encoding, "decimal": decimal, "dates": dates, "missing": missing}
    given["patients"] = table and {**(description.patients.model_dump() if description else {}), "table": table}
    study, description = read_source(source, description, name, **{key: value for key, value in given.items() if value})
    record = studies.save(name, study, description, replacing=replace)
    for text in [*study.about.assumptions, *(each.text for each in findings(study))] if description else ():
        typer.echo(f"- {text}")
    _announce(record)


def fetch(
    cohort: Annotated[str, typer.Argument(help="The public cohort to download: stulong.")],
    url: Annotated[str, typer.Option(help="A copy of the database to use in place of the public server.")] = "",
) -> None:
    """Download the real STULONG cohort from its public server."""
    from analytics.errors import unknown
    from analytics.opening import fetch_stulong

    if cohort.lower() != "stulong":
        raise unknown("public cohort", cohort, ["stulong"])
    _announce(fetch_stulong(url) if url else fetch_stulong())


def _announce(record: "Stored") -> None:
    import shlex

    from analytics.workspace import audit_log

    audit_log.record("imported a study", record.title)
    typer.echo(f"Stored {record.title}: {record.summary}.\nOpen it with: cohortlens {shlex.quote(record.name)}")
