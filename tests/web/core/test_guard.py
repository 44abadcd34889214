"""Who is let in. The addresses here are only labels on in-process requests."""

import pytest
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from gawp.web._site import build_app

DEVICE = "?device=0123456789abcdef"


@pytest.fixture
def phone(host):
    return TestClient(host.app, "http://192.168.1.2:8640", client=("192.168.1.77", 5000))


def assert_refused(client, path, headers=()):
    assert client.get(path, headers=dict(headers)).status_code == 403
    assert client.post(f"{path}upload/frame{DEVICE}", headers=dict(headers)).status_code == 403
    url = f"ws://{client.base_url.netloc.decode()}{path}socket{DEVICE}"
    with pytest.raises(WebSocketDisconnect), client.websocket_connect(url, headers=dict(headers)):
        pass


def test_each_role_gets_its_own_page(host, phone):
    assert "<title>Tally<" in host.get("/", headers={"origin": "http://127.0.0.1:8640"}).text
    assert "<title>Tally<" in host.get("/", headers={"host": "localhost:8640"}).text
    assert "<title>Tally phone<" in phone.get("/join/TOKEN/").text
    assert "<title>Tally phone<" in phone.get("/join/TOKEN").text
    assert phone.get("/join/TOKEN/core/link.js").headers["content-type"].startswith("text/javascript")


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example:8640"},
        {"host": "127.0.0.1.other.example"},
        {"host": "127.0.0.1:8640; script-src *"},
        {"host": ""},
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:9999"},
        {"origin": "https://127.0.0.1:8640"},
        {"origin": "null"},
    ],
)
@pytest.mark.parametrize("path", ["/", "/join/TOKEN/"])
def test_foreign_hosts_and_origins_are_refused(host, path, headers):
    assert_refused(host, path, headers)


@pytest.mark.parametrize("path", ["/", "/join/token/", "/join/TOKEN2/", "/join//", "/join/é/", "/core/"])
def test_the_network_needs_the_token(phone, path):
    assert_refused(phone, path)


def test_headers_cannot_make_a_phone_the_host(phone):
    assert_refused(phone, "/", {"host": "127.0.0.1:8640", "x-forwarded-for": "127.0.0.1"})


def test_without_lan_no_token_works(site):
    laptop = TestClient(build_app(site, None), "http://127.0.0.1:8640", client=("127.0.0.1", 5000))
    assert laptop.get("/codes").json() is None
    for path in ("/join/TOKEN/", "/join//", "/join/None/"):
        assert_refused(laptop, path)
    assert_refused(laptop, "/", {"host": "192.168.1.2:8640"})


def test_the_hosts_routes_are_not_a_phones(host, phone):
    assert host.get("/codes").json()["phone"]["url"] == "http://192.168.1.2:8640/join/TOKEN/"
    for path in ("codes", "%2e%2e/%2e%2e/codes", "core/%2e%2e/_guard.py"):
        assert phone.get(f"/join/TOKEN/{path}").status_code == 404
    assert host.post("/upload/private", content=b"x").status_code == 200
    assert phone.post(f"/join/TOKEN/upload/private{DEVICE}", content=b"x").status_code == 403
    assert phone.post(f"/join/TOKEN/upload/frame{DEVICE}", content=b"x").json() == {"bytes": 1}
    assert phone.post("/join/TOKEN/upload/frame", content=b"x").status_code == 403


def test_pages_may_load_nothing_from_elsewhere_and_cannot_be_framed(host):
    policy = host.get("/").headers["content-security-policy"]
    assert "default-src 'self';" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy and "*" not in policy
