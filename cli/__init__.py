"""The `cohortlens` command. Each command imports what it needs when it runs, so that help comes at once."""

import sys

import typer

from cli import caching, reporting, running, serving, studies, users

USERS_MISTAKE = 2
HELP = ["--help", "-h"]

commands = typer.Typer(
    help="Explore a cohort, and see how far each finding can be trusted. With no command, serves the dashboard.",
    add_completion=False,
    context_settings={"help_option_names": HELP},
    pretty_exceptions_enable=False,
)
for module in (serving, running, studies, reporting, users, caching):
    module.register(commands)


def main(arguments: list[str] | None = None) -> None:
    """Serves the dashboard unless the first word is a command."""
    arguments = sys.argv[1:] if arguments is None else arguments
    group = typer.main.get_group(commands)
    if not arguments or arguments[0] not in {*group.commands, *HELP}:
        arguments = ["serve", *arguments]
    try:
        group(arguments, prog_name="cohortlens")
    except (ValueError, OSError) as error:
        from analytics.errors import UserError

        if isinstance(error, OSError):  # a folder that can't be written, or a full disk
            typer.echo(
                f"CohortLens can't read or write {error.filename or 'a file'}: {error.strerror or error}.", err=True
            )
        elif isinstance(error, UserError):
            typer.echo(error, err=True)
        else:
            raise
        sys.exit(USERS_MISTAKE)
