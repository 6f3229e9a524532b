"""Who may come in: anyone on this machine while there is no account, and otherwise only accounts."""

import hashlib
import re
from datetime import timedelta
from urllib.parse import quote

from flask import Blueprint, Flask, g, make_response, redirect, render_template, request, session, url_for
from werkzeug import Response

from analytics.errors import UserError
from analytics.workspace import accounts, audit_log, sign_ins
from analytics.workspace.queue import ASKER
from components.web.guards import plain
from components.web.site import Site

OPEN_ENDPOINTS = ("health", "door.sign_in", "door.welcome")
MOST_FORM_BYTES = 64 * 1024
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")

door = Blueprint("door", __name__, template_folder="templates")


def require(server: Flask, site: Site) -> None:
    key = accounts.signing_key()
    server.config.update(
        SECRET_KEY=key,
        # Cookies don't tell ports apart, so two workspaces on one machine need two names.
        SESSION_COOKIE_NAME=f"cohortlens-{hashlib.sha256(key.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_PATH=site.prefix,
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=site.is_secure,
        PERMANENT_SESSION_LIFETIME=timedelta(seconds=sign_ins.SESSION_SECONDS),
    )
    server.register_blueprint(door)

    @server.before_request
    def admit() -> Response | None:
        if request.endpoint in OPEN_ENDPOINTS:
            request.max_content_length = MOST_FORM_BYTES
        elif "user" in session and sign_ins.is_current(session["user"], session["token"]):
            g.user = session["user"]
        elif accounts.hashes() or not site.is_local(request):
            return _turn_away()
        ASKER.set(g.get("user", ""))
        return None


def invitation_path() -> str | None:
    """Follows the dashboard's address, in the link that makes the first account."""
    token = accounts.invitation()
    return token and f"welcome?token={token}"


@door.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> Response:
    if not accounts.hashes():
        return _page("closed", 403)
    if request.method != "POST":
        return _page("sign-in")
    name = accounts.normalised(request.form.get("name", ""))
    try:
        token = sign_ins.begin(name, request.form.get("password", ""), request.remote_addr or "")
    except sign_ins.TooManyFailures as error:
        return _page("sign-in", 429, str(error))
    if not token:
        known = name if name in accounts.hashes() else "(an unknown name)"
        audit_log.record("failed to sign in", user=known, address=request.remote_addr)
        return _page("sign-in", 401, "The name or the password is wrong.")
    return _let_in(name, token, "signed in")


@door.route("/welcome", methods=["GET", "POST"])
def welcome() -> Response:
    token = request.args.get("token", "")
    if not accounts.is_invitation(token):
        return redirect(url_for(".sign_in"), 303)
    if request.method != "POST":
        return _page("welcome")
    password = request.form.get("password", "")
    try:
        if password != request.form.get("repeated"):
            raise UserError("The two passwords differ.")
        name = accounts.add(request.form.get("name", ""), password, invitation=token)
    except UserError as error:
        return _page("welcome", 400, str(error))
    return _let_in(name, sign_ins.open_session(name), "made the first account")


@door.post("/sign-out")
def sign_out() -> Response:
    if "user" in g:
        sign_ins.end(session["user"], session["token"])
    session.clear()
    return redirect(f"{request.script_root}/", 303)


def _turn_away() -> Response:
    if request.method != "GET" or "text/html" not in request.headers.get("Accept", ""):
        return plain("Sign in to use CohortLens.", 401)
    wanted = f"{quote(request.path)}?{request.query_string.decode('latin-1')}".removesuffix("?")
    return redirect(url_for("door.sign_in", next=wanted if wanted != "/" else None), 303)


def _let_in(name: str, token: str, action: str) -> Response:
    audit_log.record(action, user=name, address=request.remote_addr)
    session.clear()
    session.update(user=name, token=token)
    wanted = request.args.get("next", "")
    return redirect(request.script_root + (wanted if _OWN_PATH.fullmatch(wanted) else "/"), 303)


def _page(kind: str, status: int = 200, error: str = "") -> Response:
    page = render_template("door.html", kind=kind, error=error, shortest=accounts.SHORTEST_PASSWORD)
    return make_response(page, status)
