"""The command that serves the dashboard."""

import errno
import socket
import threading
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
    url: Annotated[str, typer.Option(envvar="COHORTLENS_URL", help="The public address, behind a proxy.")] = "",
    workers: Annotated[int, typer.Option(min=1, max=64, help="Web processes. Jobs have their own.")] = 1,
    browser: Annotated[bool, typer.Option("--open", help="Open the dashboard in a browser.")] = False,
) -> None:
    """Serve the dashboard. “cohortlens STUDY” is short for this."""
    with _listen(host, port) as listener:
        from analytics import open_study
        from app import create_server
        from cli import wsgi
        from components.web.sign_in import invitation_path
        from components.web.site import Site, is_loopback

        bound, port = listener.getsockname()[:2]
        site = Site.from_environment(url, loopback_only=is_loopback(bound))
        opened = open_study(study)
        server = create_server(study, site)
        address = site.origin + site.prefix if site.url else _address(bound, port)
        typer.echo(f"CohortLens is serving {opened.about.title} ({opened.count(len(opened))}) at {address}")
        if invitation := invitation_path():
            purpose = "To begin" if site.url or site.shared else "No sign-in is needed on this machine. To share it"
            typer.echo(f"{purpose}, make the first account at {address}{invitation}")
        if not (site.loopback_only or site.is_secure):
            typer.echo("Between machines, passwords and data travel unencrypted. Put a TLS proxy in front.")
        if browser:
            # On a thread, since a browser in the terminal would not return until the page had loaded.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        wsgi.serve(server, listener, workers)


def _listen(host: str, port: int) -> socket.socket:
    """Takes the port before anything slow happens, so that a taken one is refused at once."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        from analytics.errors import UserError

        if error.errno == errno.EADDRINUSE:
            raise UserError(f"Port {port} is in use. Stop what is using it, or choose another with --port.") from None
        raise UserError(f"CohortLens can't listen on {host}, port {port}: {error.strerror}.") from None


def _address(bound: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound, bound)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
