"""The commands that prepare a presentation."""

import typer


def register(commands: typer.Typer) -> None:
    pass
