import pytest

from analytics.workspace import accounts
from app import create_server


@pytest.fixture
def server():
    return create_server()


@pytest.fixture
def account(monkeypatch):
    """A name and its password, with a cheap hash so that the tests stay quick."""
    hashed = accounts.generate_password_hash
    monkeypatch.setattr(accounts, "generate_password_hash", lambda password: hashed(password, "pbkdf2:sha256:1"))
    accounts.add("eva", "correct horse")
    return {"name": "eva", "password": "correct horse"}
