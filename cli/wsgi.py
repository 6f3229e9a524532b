"""Runs a built server on an open socket: through gunicorn, or waitress on Windows, where gunicorn can't run."""

import gc
import socket
import sys
from importlib import import_module

from flask import Flask

from analytics.workspace import runners

THREADS = 8


def serve(server: Flask, listener: socket.socket, workers: int) -> None:
    if sys.platform == "win32":
        with_waitress(server, listener)
    else:
        with_gunicorn(server, listener, workers)


def with_waitress(server: Flask, listener: socket.socket) -> None:
    import waitress

    runners.warm_up()
    # The guards must see a proxy's headers, or they would take its requests for local ones.
    waitress.serve(server, sockets=[listener], threads=THREADS, clear_untrusted_proxy_headers=False)


def with_gunicorn(server: Flask, listener: socket.socket, workers: int) -> None:
    from gunicorn.app.base import BaseApplication

    settings = {
        "bind": f"fd://{listener.detach()}",
        "workers": workers,
        "worker_class": "gthread",
        "threads": THREADS,
        "timeout": 120,
        "graceful_timeout": 3,
        "limit_request_line": 0,  # a question lives in the address
        "control_socket_disable": True,
        "loglevel": "warning",
        "post_worker_init": lambda worker: runners.warm_up(),
    }

    class Application(BaseApplication):
        def load_config(self) -> None:
            for name, value in settings.items():
                self.cfg.set(name, value)

        def load(self) -> Flask:
            return server

    runners.hold()  # here in the master, so that jobs outlive any web worker
    import_module("scipy.stats")  # the first page needs it, and it is slow to load
    gc.freeze()  # the workers then share the master's memory, and don't copy it
    Application().run()
