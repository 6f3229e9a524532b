"""The command that shows and empties the cache."""

from typing import Annotated

import typer


def register(commands: typer.Typer) -> None:
    commands.command("cache")(show)


def show(clear: Annotated[bool, typer.Option("--clear", help="Remove every cached answer.")] = False) -> None:
    """Show where the cache is and how full, or clear it. Studies, findings and accounts stay."""
    from analytics import wording
    from analytics.workspace import cache, home, settings

    if clear:
        cache.clear()
    answers, size = cache.size()
    used = f"{size / settings.MEGABYTE:,.1f} of {settings.cache_bytes() // settings.MEGABYTE:,} MB"
    typer.echo(f"{home.folder('cache')} holds {wording.count(answers, 'answer')}, in {used}.")
