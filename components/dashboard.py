"""Puts the frame and the pages together as a Dash app."""

from importlib.util import find_spec
from pathlib import Path

from dash import Dash
from flask import Blueprint, Flask

from analytics.opening import stored_studies
from components.frame import shell, subgroup_bar
from components.pages import PAGES
from components.widgets import answering, downloads
from components.widgets.elements import ASSETS

_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title>{%css%}
<link rel="icon" href="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 8 8'%3E
%3Ccircle cx='4' cy='4' r='3' fill='none' stroke='%2356b4e9' stroke-width='1.6'/%3E%3C/svg%3E">
</head>
<body>{%app_entry%}<footer>{%config%}{%scripts%}{%renderer%}</footer></body>
</html>"""


def build_dashboard(study: str, server: Flask, prefix: str = "/") -> Dash:
    """`study` is what opens when the address names none."""
    server.config["STUDY"] = study if study in stored_studies() else str(Path(study).resolve())
    bootstrap = Path(find_spec("flask_bootstrap").origin).parent / "static" / "bootstrap5" / "css"  # type: ignore[union-attr, arg-type]
    server.register_blueprint(Blueprint("vendor", __name__, str(bootstrap), "/vendor"))
    app = Dash(
        __name__,
        server=server,  # type: ignore[arg-type]
        requests_pathname_prefix=prefix,
        routes_pathname_prefix="/",
        assets_folder=str(ASSETS),
        external_stylesheets=[f"{prefix}vendor/bootstrap.min.css", f"{prefix}vendor/font/bootstrap-icons.min.css"],
        index_string=_INDEX,
        title="CohortLens",
        update_title=None,
        suppress_callback_exceptions=True,
        enable_mcp=False,
    )
    app.layout = shell.layout(PAGES, root=prefix)
    shell.register(app, PAGES)
    for part in (subgroup_bar, answering, downloads):
        part.register(app)
    for page in PAGES:
        if page.register:
            page.register(app)
    return app
