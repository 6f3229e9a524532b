"""What stands between a request and the pages: guards, sign-in and the audit log."""

from components.web.identity import audit, signed_in_user

__all__ = ["audit", "signed_in_user"]
