"""Builds the dashboard's web server. `gunicorn app:server` serves the study named by COHORTLENS_STUDY."""

import logging
import os
import sys

from flask import Flask

from analytics import open_study
from analytics.workspace import logs, settings
from components.dashboard import build_dashboard
from components.web import guards, sign_in
from components.web.site import Site


def create_server(study: str = "simulated", site: Site | None = None) -> Flask:
    """`study` is what opens when the address names none."""
    site = site or Site.from_environment()
    settings.check()
    logging.basicConfig(handlers=[logs.handler()])
    server = Flask(__name__, static_folder=None)
    # Flask runs its checks in this order, so ours come before anything that Dash does.
    guards.check_requests(server, site)
    sign_in.require(server, site)
    dashboard = build_dashboard(study, server, site.prefix)
    guards.add_headers(server, dashboard.csp_hashes())
    server.wsgi_app = site.mounted(server.wsgi_app)  # type: ignore[method-assign, assignment]
    return server


def __getattr__(name: str) -> Flask:
    """Builds `server` on first use, so that importing this module leaves the workspace alone."""
    if name != "server":
        raise AttributeError(name)
    study, site = os.environ.get("COHORTLENS_STUDY", "simulated"), Site.from_environment()
    open_study(study)  # a wrong name should stop the server, and not wait for its first visitor
    server = globals()["server"] = create_server(study, site)
    if invitation := sign_in.invitation_path():
        print(f"To make the first account, open {site.origin}{site.prefix}{invitation}", file=sys.stderr, flush=True)
    return server


if __name__ == "__main__":
    from cli import main

    main()
