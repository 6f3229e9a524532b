"""Accounts, and the secrets that sign-in needs. A password is kept only as a salted scrypt hash."""

import hmac
import json
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from werkzeug.security import check_password_hash, generate_password_hash

from analytics.errors import UserError, unknown
from analytics.workspace import home, locks

FORMAT = 1
SHORTEST_PASSWORD = 10
LONGEST_PASSWORD = 1000
_NAME = re.compile(r"\w[\w.@-]{0,63}")


def hashes() -> dict[str, str]:
    """Each account's password hash, by name. A damaged file raises, so it can never open the server to all."""
    path = home.root() / "accounts" / "accounts.json"
    try:
        stored = json.loads(path.read_bytes())
        version, found = int(stored["format"]), dict(stored["accounts"])
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, KeyError, TypeError):
        raise home.Unavailable("The workspace's accounts.json can't be read. Restore it from a backup.") from None
    if version > FORMAT:
        raise home.Unavailable("The accounts were stored by a newer CohortLens. Upgrade to use them.")
    return found


def normalised(name: str) -> str:
    return name.strip().lower()


def add(name: str, password: str, *, invitation: str | None = None) -> str:
    """Returns the name as it is stored. With an invitation, this succeeds only for the first account."""
    name = normalised(name)
    if not _NAME.fullmatch(name):
        raise UserError("A name has up to 64 letters, digits and the signs . @ - _, and no spaces.")
    with _editing() as accounts:
        if invitation is not None and not is_invitation(invitation):
            raise UserError("This link is no longer valid.")
        if name in accounts:
            raise UserError(f"There is already an account called “{name}”.")
        accounts[name] = _hashed(password)
    _path("invitation").unlink(missing_ok=True)
    return name


def set_password(name: str, password: str) -> None:
    with _editing() as accounts:
        accounts[_existing(name, accounts)] = _hashed(password)


def remove(name: str) -> None:
    with _editing() as accounts:
        del accounts[_existing(name, accounts)]


def verify(name: str, password: str) -> bool:
    """Takes as long for an unknown name as for a known one."""
    accounts = hashes()
    stand_in = next(iter(accounts.values()), "")
    return check_password_hash(accounts.get(name, stand_in), password) and name in accounts


def invitation() -> str | None:
    """The token that lets its holder make the first account, while there is none."""
    return None if hashes() else _secret("invitation")


def is_invitation(token: str) -> bool:
    expected = invitation()
    return expected is not None and hmac.compare_digest(token.encode(), expected.encode())


def signing_key() -> str:
    return _secret("signing-key")


def _secret(name: str) -> str:
    """Made once, and then the same for every web worker and after every restart."""
    path = _path(name)
    with locks.lock(_path("secrets.lock")):
        if not path.exists() or not path.stat().st_size:
            home.write_atomically(path, secrets.token_urlsafe(32).encode())
        return path.read_text(encoding="ascii")


@contextmanager
def _editing() -> Iterator[dict[str, str]]:
    with locks.lock(_path("accounts.lock")):
        accounts = hashes()
        yield accounts
        home.write_atomically(_path("accounts.json"), json.dumps({"format": FORMAT, "accounts": accounts}).encode())


def _existing(name: str, accounts: dict[str, str]) -> str:
    if normalised(name) not in accounts:
        raise unknown("account", name, accounts)
    return normalised(name)


def _hashed(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise UserError(f"A password needs at least {SHORTEST_PASSWORD} characters, and at most {LONGEST_PASSWORD:,}.")
    return generate_password_hash(password)


def _path(name: str) -> Path:
    return home.folder("accounts") / name
