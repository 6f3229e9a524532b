"""The commands that bring studies into the workspace."""

import typer


def register(commands: typer.Typer) -> None:
    pass
