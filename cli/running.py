"""The command that answers one question, from a TOML file to a folder of CSV files."""

import json
import tomllib
from pathlib import Path
from typing import Annotated, Any

import typer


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
    import analytics
    from analytics.export import csv_bytes
    from analytics.questions import as_question

    asked = as_question(_read(question))
    answer = analytics.ask(analytics.open_study(study), asked, group, where=where or (), cache=cache)
    summary = {"headline": answer.headline, "provenance": answer.provenance.model_dump(), "facts": answer.facts}
    out.mkdir(parents=True, exist_ok=True)
    for name, table in answer.tables.items():
        (out / f"{name}.csv").write_bytes(csv_bytes(table))
    (out / "answer.json").write_text(json.dumps(summary, indent=1), encoding="utf-8")
    typer.echo(answer.headline)


def _read(path: Path) -> dict[str, Any]:
    from analytics.errors import UserError

    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UserError(f"The question {path} can't be read: {error.strerror}.") from None
    except ValueError as error:
        raise UserError(f"The question {path} is not valid TOML: {error}.") from None
