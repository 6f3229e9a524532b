import errno
import json
import os
import re
import time

import pytest

from analytics import UserError
from analytics.workspace import accounts, audit_log, sign_ins
from app import create_server
from components import web
from components.web.sign_in import invitation_path

PAGE = {"Accept": "text/html"}
REMOTE = {"REMOTE_ADDR": "192.0.2.1"}


def signed_in(server, account):
    client = server.test_client()
    assert client.post("/sign-in", data=account).status_code == 303
    assert is_in(client)
    return client


def is_in(client):
    return client.get("/_dash-dependencies").status_code == 200


def logged():
    return [json.loads(line) for line in audit_log.path().read_text().splitlines()]


@pytest.mark.parametrize("with_account", [False, True])
def test_no_route_or_callback_is_open_but_health_and_sign_in(server, request, with_account):
    callbacks = server.test_client().get("/_dash-dependencies").json
    client = server.test_client()
    if with_account:
        request.getfixturevalue("account")
    else:
        client.environ_base.update(REMOTE)
    rules = list(server.url_map.iter_rules())
    answering = {
        rule.rule
        for rule in rules
        for method in rule.methods
        if client.open(re.sub("<.*?>", "style.css", rule.rule), method=method).status_code != 401
    }
    assert answering == {"/health", "/sign-in", "/welcome"}
    assert len(rules) > 10
    assert {client.post("/_dash-update-component", json=each).status_code for each in callbacks} == {401}
    assert client.get("/welcome?token=guess").location == "/sign-in"


def test_the_printed_link_makes_the_first_account_once(server):
    link, client = invitation_path(), server.test_client()
    client.environ_base.update(REMOTE)
    assert "cohortlens user add" in client.get("/", headers=PAGE, follow_redirects=True).text
    form = {"name": " Eva ", "password": "correct horse", "repeated": "correct horse"}
    client.post("/welcome?token=žluť", data=form)
    assert "differ" in client.post(link, data=form | {"repeated": "other"}).text
    assert "at least 10" in client.post(link, data=form | {"password": "short", "repeated": "short"}).text
    assert not accounts.hashes()
    client.post(link, data=form)
    assert is_in(client)
    assert not is_in(server.test_client())
    server.test_client().post(link, data=form | {"name": "second"})
    assert list(accounts.hashes()) == ["eva"]
    accounts.remove("eva")
    assert invitation_path() != link


def test_signing_in_leads_back_to_the_page_that_was_wanted_and_never_to_another_site(server, account):
    client = server.test_client()
    door = client.get("/rules?group=RG&where=age%20%3E%2048", headers=PAGE).location
    reply = client.post(door, data=account)
    assert reply.location == "/rules?group=RG&where=age%20%3E%2048"
    assert {"HttpOnly", "SameSite=Lax"} <= set(reply.headers["Set-Cookie"].split("; "))
    for target in ("//other.example", "/\\other.example", "https://other.example", "/\t/other.example"):
        assert client.post("/sign-in", query_string={"next": target}, data=account).location == "/"


def test_a_session_survives_a_restart_but_not_signing_out(server, account):
    client, name = signed_in(server, account), server.config["SESSION_COOKIE_NAME"]
    copy = create_server().test_client()
    copy.set_cookie(name, client.get_cookie(name).value)
    assert is_in(copy)
    client.post("/sign-out")
    assert not is_in(client)
    assert not is_in(copy)


def test_a_session_ends_with_time_a_new_password_or_its_account(server, account, workspace):
    accounts.add("other", "another password")
    client = signed_in(server, account)
    for session in (workspace / "sessions").iterdir():
        os.utime(session, (0, time.time() - sign_ins.SESSION_SECONDS - 1))
    assert not is_in(client)
    client = signed_in(server, account)
    accounts.set_password("eva", account["password"])
    assert not is_in(client)
    client = signed_in(server, account)
    accounts.remove("eva")
    assert not is_in(client)


def test_failed_sign_ins_are_limited_without_locking_the_owner_out(server, account, monkeypatch):
    guesser = server.test_client()
    guesser.environ_base.update(REMOTE)
    guesses = [
        guesser.post("/sign-in", data=account | {"password": "wrong"}, headers={"X-Forwarded-For": f"192.0.2.{n}"})
        for n in range(6)
    ]
    assert [reply.status_code for reply in guesses] == [401] * 5 + [429]
    assert "Try again in 15 minutes" in guesser.post("/sign-in", data=account).text
    signed_in(server, account)
    assert [guesser.post("/sign-in", data={"name": f"n{n}"}).status_code for n in range(16)] == [401] * 15 + [429]
    monkeypatch.setattr(sign_ins, "WINDOW_SECONDS", 0)
    assert guesser.post("/sign-in", data=account).status_code == 303


def test_an_unknown_name_cannot_use_a_known_password_and_stays_text(server, account, workspace):
    reply = server.test_client().post("/sign-in", data=account | {"name": '"><b>typed'})
    assert reply.status_code == 401
    assert "<b>typed" not in reply.text
    stored = b"".join(path.read_bytes() for path in workspace.rglob("*") if path.is_file())
    assert b"typed" not in stored
    assert account["password"].encode() not in stored


@pytest.mark.parametrize("content", ["", "[]", '{"format": 99, "accounts": {}}'])
def test_unreadable_accounts_shut_everyone_out(server, account, workspace, content):
    (workspace / "accounts" / "accounts.json").write_text(content)
    assert server.test_client().get("/").status_code == 503


def test_a_full_disk_loses_no_account(server, account, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    client = signed_in(server, account)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        accounts.add("other", "another password")
    assert "Check that the disk has room" in server.test_client().post("/sign-in", data=account).text
    assert list(accounts.hashes()) == ["eva"]
    assert is_in(client)


def test_the_audit_log_says_who_did_what(server, account):
    server.add_url_rule("/look", "look", lambda: web.audit("opened patient-level data", "Two\nlines") or "")
    signed_in(server, account).get("/look")
    assert [(line["user"], line["action"], line["study"]) for line in logged()] == [
        ("eva", "signed in", ""),
        ("eva", "opened patient-level data", "Two\nlines"),
    ]


def test_what_cannot_be_logged_is_not_done():
    audit_log.path().mkdir()
    with pytest.raises(UserError, match="audit log can't be written"):
        web.audit("exported patient-level data", "Study")
