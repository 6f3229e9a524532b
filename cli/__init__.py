"""The `cohortlens` command. Each command imports what it needs when it runs, so that help comes at once."""

import sys

import typer

from cli import reporting, running, serving, studies

USERS_MISTAKE = 2

commands = typer.Typer(
    help="Explore a cohort, and see how far each finding can be trusted. With no command, serves the dashboard.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (serving, running, studies, reporting):
    module.register(commands)


def main(arguments: list[str] | None = None) -> None:
    from analytics.errors import UserError

    arguments = sys.argv[1:] if arguments is None else arguments
    group = typer.main.get_group(commands)
    if not arguments or arguments[0] not in {*group.commands, "--help"}:
        arguments = ["serve", *arguments]
    try:
        group(arguments, prog_name="cohortlens")
    except UserError as error:
        typer.echo(error, err=True)
        sys.exit(USERS_MISTAKE)
