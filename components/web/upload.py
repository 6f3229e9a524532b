"""Receives one file at a time as a stream, so that a large one never sits in memory."""

from urllib.parse import unquote

from flask import Flask, request

from analytics.errors import UserError
from analytics.study.importing.limits import MOST_BYTES
from analytics.workspace.drafts import Draft


def register(server: Flask) -> None:
    server.add_url_rule("/upload", "upload", upload, methods=["POST"])


def upload() -> dict[str, str]:
    """The body is the file. Its name and its draft come in headers, which stay out of logs."""
    request.max_content_length = MOST_BYTES + 1
    token = request.headers.get("X-Draft")
    draft = Draft.find(token) if token else Draft.new()
    if draft is None:
        raise UserError("That upload has expired. Drop the files again.")
    try:
        draft.receive(
            unquote(request.headers.get("X-File-Name", "")), lambda: request.stream, request.content_length or 0
        )
    except Exception:
        if not token:
            draft.discard()
        raise
    return {"draft": draft.token}
