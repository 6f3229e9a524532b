"""Where the dashboard is served: at home on loopback, to a network, or behind a proxy."""

import ipaddress
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Request
from werkzeug.middleware.proxy_fix import ProxyFix

from analytics.errors import UserError

_URL = re.compile(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w~-][\w.~-]*)*/?", re.ASCII | re.IGNORECASE)
_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via")


@dataclass(frozen=True)
class Site:
    url: str = ""
    """The public address, when a proxy stands in front."""
    shared: bool = False
    """No request counts as local. A container's port forwarding can make any request seem so."""
    loopback_only: bool = False

    def __post_init__(self) -> None:
        if self.url and not _URL.fullmatch(self.url):
            raise UserError(f"The public address must look like https://example.org/cohortlens/, not “{self.url}”.")

    @classmethod
    def from_environment(cls, url: str = "", *, loopback_only: bool = False) -> Self:
        shared = os.environ.get("COHORTLENS_SHARED", "") not in ("", "0")
        return cls(url or os.environ.get("COHORTLENS_URL", ""), shared, loopback_only)

    @property
    def prefix(self) -> str:
        return urlsplit(self.url).path.rstrip("/") + "/"

    @property
    def origin(self) -> str:
        return "/".join(self.url.lower().split("/")[:3])

    @property
    def is_secure(self) -> bool:
        return self.origin.startswith("https:")

    def answers_to(self, request: Request) -> bool:
        """A name that isn't ours may be a stranger's page, pointed at this machine by DNS rebinding.

        A server open to a network can't know its names, but there a foreign name always has to sign in.
        """
        name = _host_name(request)
        if self.url:
            return is_loopback(name) or name == urlsplit(self.url).hostname
        return is_loopback(name) or not self.loopback_only

    def is_local(self, request: Request) -> bool:
        """Whether it came straight from a program on this machine. Any sign of a proxy says no."""
        return (
            not (self.url or self.shared)
            and is_loopback(request.remote_addr or "")
            and is_loopback(_host_name(request))
            and not any(name.lower().startswith(_PROXY_HEADERS) for name, _ in request.headers)
            # A proxy that adds no header still shows: nginx speaks HTTP/1.0, and a browser names the page's origin.
            and request.environ.get("SERVER_PROTOCOL") != "HTTP/1.0"
            and (request.origin is None or request.origin.partition("://")[2] == request.host)
        )

    def mounted(self, application: WSGIApplication) -> WSGIApplication:
        """The application under the public path, with the client's address taken from the proxy."""
        if not self.url:
            return application
        root = self.prefix.rstrip("/")

        def under_prefix(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            path = environ.get("PATH_INFO", "")
            if f"{path}/".startswith(self.prefix):
                environ["PATH_INFO"] = path.removeprefix(root) or "/"
            environ["SCRIPT_NAME"] = root
            return application(environ, start_response)

        return ProxyFix(under_prefix, x_for=1, x_proto=1)


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _host_name(request: Request) -> str:
    return re.sub(r":\d+$", "", request.host).strip("[]").lower()
