"""The command that serves the dashboard."""

import errno
import socket
import sys
import webbrowser
from typing import Annotated

import typer


def register(commands: typer.Typer) -> None:
    commands.command()(serve)


def serve(
    study: Annotated[
        str, typer.Argument(envvar="COHORTLENS_STUDY", help="A stored or built-in name, a file or a folder.")
    ] = "simulated",
    host: Annotated[str, typer.Option(help="The address to listen on. Other machines must sign in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8050,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Web processes; one serves a few users well.")] = 1,
    browser: Annotated[bool, typer.Option("--open", help="Open the dashboard in a browser.")] = False,
) -> None:
    """Serve the dashboard. “cohortlens STUDY” is short for this."""
    listener = _listen(host, port)

    import analytics
    from app import create_server
    from cli import wsgi

    opened = analytics.open_study(study)
    server = create_server(study)
    address = f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{listener.getsockname()[1]}/"
    typer.echo(f"CohortLens is serving {opened.about.title} ({opened.count(len(opened))}) at {address}")
    sys.stdout.flush()
    if browser:
        webbrowser.open(address)
    wsgi.serve(server, listener, workers)


def _listen(host: str, port: int) -> socket.socket:
    """Takes the port before anything slow happens, so that a taken one is refused at once."""
    from analytics.errors import UserError

    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(f"Port {port} is in use. Stop what is using it, or choose another with --port.") from None
        raise UserError(f"CohortLens can't listen on {host}, port {port}: {error.strerror}.") from None
