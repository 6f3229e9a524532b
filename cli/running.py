"""The command that answers one question, from a TOML file to a folder of CSV files."""

import gc
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from analytics import Answer

FORMAT = 1


def register(commands: typer.Typer) -> None:
    commands.command()(run)


def run(
    question: Annotated[Path, typer.Argument(help="A TOML file with the question's kind and fields.")],
    study: Annotated[str, typer.Option(help="A stored or built-in name, a file or a folder.")],
    out: Annotated[Path, typer.Option(help="The folder for the tables and answer.json.")],
    group: Annotated[str, typer.Option(help="A named group, such as RG.")] = "All",
    where: Annotated[list[str] | None, typer.Option(help="A filter, such as 'age >= 48'. May be repeated.")] = None,
    cache: Annotated[bool, typer.Option(help="Use and fill the workspace's cache.")] = True,
) -> None:
    """Answer a question, and write its tables as CSV."""
    with _loading():
        import analytics
        from analytics.questions import as_question

    asked = as_question(_read(question))
    answer = analytics.ask(analytics.open_study(study), asked, group, where=where or (), cache=cache)
    _write(answer, out)
    source = answer.provenance
    size = f"{source.patients:,} in the subgroup, before any exclusions"
    typer.echo(f"{source.study}{' (simulated data)' * source.simulated} · {source.subgroup} · {size}")
    typer.echo(answer.headline)
    for note in answer.notes:
        if note.level == "caution":
            typer.echo(f"Caution: {note.text}")
    typer.echo(f"Wrote {', '.join([*(f'{name}.csv' for name in answer.tables), 'answer.json'])} in {out}.")


@contextmanager
def _loading() -> Iterator[None]:
    """Modules are never garbage, yet searching them for it takes a quarter of the time that a cached answer needs."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _write(answer: "Answer", out: Path) -> None:
    from pydantic_core import to_json

    from analytics.export import csv_bytes
    from analytics.workspace import audit_log

    if answer.patient_level:
        audit_log.record("exported patient-level data", answer.provenance.study)
    summary = {
        "format": FORMAT,
        "headline": answer.headline,
        "tables": {name: f"{name}.csv" for name in answer.tables},
        "patient_level": answer.patient_level,
        "notes": answer.notes,
        "facts": answer.facts,
        "provenance": answer.provenance,
        "cached": answer.cached,
    }
    out.mkdir(parents=True, exist_ok=True)
    for name, table in answer.tables.items():
        (out / f"{name}.csv").write_bytes(csv_bytes(table, answer.provenance, for_excel=False))
    # JSON has no NaN, so an undefined number is null.
    (out / "answer.json").write_bytes(to_json(summary, indent=1, inf_nan_mode="null", fallback=lambda x: x.tolist()))


def _read(path: Path) -> dict[str, Any]:
    from analytics.errors import UserError

    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UserError(f"The question {path} can't be read: {error.strerror}.") from None
    except ValueError as error:
        raise UserError(f"The question {path} is not valid TOML: {error}.") from None
