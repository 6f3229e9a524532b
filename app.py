"""Builds the dashboard's web server. `gunicorn app:server` serves the study named by COHORTLENS_STUDY."""

import os

from flask import Flask

from components.dashboard import build_dashboard


def create_server(study: str = "simulated") -> Flask:
    server = Flask(__name__, static_folder=None)
    server.add_url_rule("/health", "health", lambda: ("ok", {"Content-Type": "text/plain"}))
    build_dashboard(study, server, "/")
    return server


def __getattr__(name: str) -> Flask:
    """Builds `server` on first use, so that importing this module leaves the workspace alone."""
    if name != "server":
        raise AttributeError(name)
    server = globals()["server"] = create_server(os.environ.get("COHORTLENS_STUDY", "simulated"))
    return server
