"""Who is asking, and the record of what they did with patient-level data."""

from flask import g, has_request_context, request

from analytics.workspace import audit_log


def signed_in_user() -> str | None:
    """The account behind this request, or None where no sign-in is needed."""
    return g.get("user") if has_request_context() else None


def audit(action: str, study_title: str) -> None:
    """Records who did it, and when. The action is a fixed phrase: never a patient's identifier or value."""
    address = request.remote_addr if has_request_context() else None
    audit_log.record(action, study_title, user=signed_in_user(), address=address)
