"""What every request must pass, and what every response says to the browser."""

import errno
from collections.abc import Sequence

from flask import Flask, Response, request

from analytics.errors import UserError
from analytics.workspace import home
from components.web.site import Site

MOST_CALLBACK_BYTES = 32 * 2**20
READING = ("GET", "HEAD", "OPTIONS")
STATIC_PATHS = ("/assets/", "/vendor/", "/_dash-component-suites/")
WRONG_HOST = "CohortLens doesn't answer to this name. Behind a proxy, set COHORTLENS_URL to its public address."


def plain(text: str, status: int = 200) -> Response:
    return Response(text, status, mimetype="text/plain")


def check_requests(server: Flask, site: Site) -> None:
    server.add_url_rule("/health", "health", lambda: plain("ok"))

    @server.before_request
    def check() -> Response | None:
        if request.endpoint != "health" and not site.answers_to(request):
            return plain(WRONG_HOST, 400)
        if request.method not in READING and not _is_from_our_page(site):
            return plain("This request came from another site, so it was refused.", 403)
        if request.path.startswith("/_dash-"):
            request.max_content_length = MOST_CALLBACK_BYTES
        return None

    @server.errorhandler(UserError)
    def say_why(error: UserError) -> Response:
        return plain(str(error), 503 if isinstance(error, home.Unavailable) else 400)

    @server.errorhandler(OSError)
    def say_disk_is_full(error: OSError) -> Response:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise error
        return plain(str(home.write_failure(error)), 507)


def add_headers(server: Flask, inline_scripts: Sequence[str]) -> None:
    """The policy lets a page load from, and send to, this server alone."""
    policy = (
        "default-src 'self'",
        f"script-src 'self' {' '.join(inline_scripts)}",
        "style-src 'self' 'unsafe-inline'",
        "img-src 'self' data: blob:",
        "font-src 'self' data:",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    )
    headers = {
        "Content-Security-Policy": "; ".join(policy),
        "Cross-Origin-Opener-Policy": "same-origin",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
    }

    @server.after_request
    def add(response: Response) -> Response:
        for name, value in headers.items():
            response.headers.setdefault(name, value)
        if not request.path.startswith(STATIC_PATHS):
            response.headers["Cache-Control"] = "no-store"
        return response


def _is_from_our_page(site: Site) -> bool:
    """Browsers say where a request comes from. A script says nothing, and carries no cookie that it could abuse."""
    if fetched_from := request.headers.get("Sec-Fetch-Site"):
        return fetched_from in ("same-origin", "none")
    origin = request.origin
    return origin is None or origin.partition("://")[2] == request.host or bool(site.url and origin == site.origin)
