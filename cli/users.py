"""The commands that manage accounts."""

import sys
from typing import Annotated

import typer

Name = Annotated[str, typer.Argument(help="The name to sign in with.")]

users = typer.Typer(help="Manage the accounts. Once there is one, everybody must sign in.", no_args_is_help=True)


def register(commands: typer.Typer) -> None:
    commands.add_typer(users, name="user")


@users.command()
def add(name: Name) -> None:
    """Make an account. The password is asked for, or read from standard input."""
    from analytics.workspace import accounts, audit_log

    name = accounts.add(name, _password())
    audit_log.record(f"made the account {name}")
    typer.echo(f"Made the account “{name}”.")


@users.command()
def password(name: Name) -> None:
    """Give an account a new password, and sign it out everywhere."""
    from analytics.workspace import accounts, audit_log

    accounts.set_password(name, _password())
    audit_log.record(f"changed the password of {name}")
    typer.echo(f"Changed the password of “{name}”.")


@users.command()
def remove(name: Name) -> None:
    """Remove an account, and sign it out everywhere."""
    from analytics.workspace import accounts, audit_log

    accounts.remove(name)
    audit_log.record(f"removed the account {name}")
    last = "" if accounts.hashes() else " None is left, so this machine needs no sign-in and others are shut out."
    typer.echo(f"Removed the account “{name}”.{last}")


@users.command("list")
def list_names() -> None:
    """Print the name of each account."""
    from analytics.workspace import accounts

    for name in sorted(accounts.hashes()):
        typer.echo(name)


def _password() -> str:
    """Never an argument, which other users of the machine and the shell's history would see."""
    if sys.stdin.isatty():
        return typer.prompt("Password", hide_input=True, confirmation_prompt=True)
    return sys.stdin.readline().rstrip("\r\n")
