import logging

import pytest

from analytics import UserError
from analytics.workspace import logs
from app import create_server
from components.web.site import Site


def test_this_machine_needs_no_sign_in_and_gets_safe_headers(server):
    client = server.test_client()
    assert client.get("/health").text == "ok"
    for host in ("localhost:8050", "127.0.0.1", "[::1]:8050"):
        page = client.get("/", headers={"Host": host})
        assert page.status_code == 200
    assert page.headers["Cache-Control"] == "no-store"
    assert page.headers["X-Content-Type-Options"] == "nosniff"
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe-eval" not in policy


def test_a_request_from_anywhere_else_needs_an_account(server):
    client = server.test_client()
    elsewhere = [
        {"environ_base": {"REMOTE_ADDR": "192.0.2.1"}},
        {"environ_base": {"REMOTE_ADDR": ""}},
        {"environ_overrides": {"SERVER_PROTOCOL": "HTTP/1.0"}},
        {"headers": {"Host": "rebound.example"}},
        {"headers": {"Host": "127.0.0.1.rebound.example"}},
        {"headers": {"Origin": "https://proxy.example"}},
        *({"headers": {name: "127.0.0.1"}} for name in ("X-Forwarded-For", "Forwarded", "X-Real-IP", "Via")),
    ]
    assert {client.get("/_dash-layout", **how).status_code for how in elsewhere} == {401}


def test_in_a_container_nothing_is_local(monkeypatch):
    monkeypatch.setenv("COHORTLENS_SHARED", "1")
    client = create_server().test_client()
    assert (client.get("/").status_code, client.get("/health").text) == (401, "ok")


def test_a_server_on_loopback_answers_to_no_other_name():
    client = create_server(site=Site(loopback_only=True)).test_client()
    assert client.get("/sign-in", headers={"Host": "rebound.example"}).status_code == 400


def test_another_site_cannot_post(server):
    client = server.test_client()
    foreign = [
        {"Origin": "https://other.example"},
        {"Origin": "http://localhost:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ]
    assert {client.post("/_dash-update-component", json={}, headers=each).status_code for each in foreign} == {403}
    assert client.post("/sign-out", headers={"Origin": "http://localhost"}).status_code == 303


def test_an_oversized_request_is_refused_unread(server):
    size = {"CONTENT_LENGTH": str(10**9)}
    assert server.test_client().post("/_dash-update-component", json={}, environ_overrides=size).status_code == 413


@pytest.mark.parametrize("url", ["example.org", "ftp://example.org/", "https://example.org/a b", "https://e.org/../x"])
def test_a_wrong_public_address_gets_a_sentence(url):
    with pytest.raises(UserError, match="must look like"):
        Site(url)


def test_the_log_holds_no_value_from_an_error(monkeypatch):
    monkeypatch.delenv("COHORTLENS_DEBUG", raising=False)
    value = "Jan Novák"
    with pytest.raises(ValueError, match=value) as caught:
        float(value)
    line = logs.handler().format(logging.makeLogRecord({"exc_info": (caught.type, caught.value, caught.tb)}))
    assert "ValueError" in line
    assert "test_guards.py" in line
    assert value not in line
