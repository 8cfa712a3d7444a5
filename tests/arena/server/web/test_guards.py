"""Requests from elsewhere, bad input, tokens, and a server with no sandbox."""

import os
import socket

import psutil
import pytest

from arena._support.database import open_database
from arena.server.season.teams import organiser_token
from tests.support.databases import database_in
from tests.support.server import serving

pytestmark = pytest.mark.slow

PUBLIC_URL = "https://poker.example.org"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guards")
    without_bubblewrap = os.environ | {"PATH": str(folder), "ARENA_DB": database_in(folder)}
    with serving("--url", PUBLIC_URL, cwd=folder, env=without_bubblewrap) as server:
        yield server
    assert "Uploads are off" in server.errors


def test_it_listens_on_loopback_alone(server):
    connections = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in connections if each.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "poker.example.org", "Origin": PUBLIC_URL}, 200),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "evil.example"}, 403),
        ({"Host": "evil.example", "Origin": "http://evil.example"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "https://evil.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "cors"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused_even_with_a_token(server, headers, status):
    for method, body in (("GET", None), ("PATCH", {"submissions_open": True})):
        answer = server.request(method, "/api/season", server.organiser, headers, json=body)
        assert answer.status_code == status


def test_another_site_may_link_here_but_not_post_a_form(server):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    assert server.request("GET", "/api/season", headers=headers).status_code == 200
    assert server.request("DELETE", "/api/session", headers=headers).status_code == 403


def test_a_cookie_is_hidden_from_scripts_and_dies_with_its_token(server):
    team = server.organise("POST", "/api/teams", name="Cookies")
    answer = server.request("POST", "/api/session", json={"token": f" {team['token']}\n"})
    cookie, *attributes = answer.headers["set-cookie"].split("; ")
    assert {"HttpOnly", "SameSite=lax", "Secure"} <= set(attributes)

    def role():
        season = server.request("GET", "/api/season", headers={"Cookie": cookie}).json()
        return season["you"]["role"]

    assert role() == "team"
    server.organise("PATCH", f"/api/teams/{team['id']}", withdrawn=True)
    assert role() == "public"
    server.organise("PATCH", f"/api/teams/{team['id']}", withdrawn=False)
    assert role() == "team"
    second = server.organise("POST", f"/api/teams/{team['id']}/tokens")["token"]
    server.organise("DELETE", f"/api/teams/{team['id']}/tokens/{team['tokens'][0]['id']}")
    assert role() == "public"
    assert server.request("GET", "/api/season", team["token"]).status_code == 401
    assert server.get("/api/season", second)["you"]["name"] == "Cookies"


def test_without_a_sandbox_uploads_are_off_and_the_server_says_why(server):
    answer = server.upload(server.team("Eager"), "print(1)")
    assert (answer.status_code, "bubblewrap" in answer.text) == (409, True)
    assert server.get("/api/season")["uploads_refused"] == answer.json()["detail"]


def test_a_team_may_have_any_name_that_a_bot_may(server):
    name = "Coders \U0001f469\u200d\U0001f4bb"  # a joined emoji
    assert server.get("/api/season", server.team(name))["you"]["name"] == name


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/api/teams", {"name": "EQUITY"}, 409, "is a bot's"),
        ("/api/teams", {"name": " .. "}, 400, "printable"),
        ("/api/teams", {"name": "a\x00b"}, 400, "printable"),
        ("/api/teams", {"name": "x" * 61}, 400, "60"),
        ("/api/teams", {"name": "x" * 10**5}, 413, "Too Large"),
        ("/api/teams", {"nmae": "x"}, 400, "name"),
        ("/api/tournaments", {"bots": ["caller", "acpc:/bin/true"]}, 400, "There is no bot"),
        ("/api/tournaments", {"bots": ["caller", "./bot.py"]}, 400, "There is no bot"),
        ("/api/tournaments", {"bots": ["caller", "optimal"]}, 400, "does not play holdem"),
        ("/api/tournaments", {"bots": ["caller"]}, 400, "two bots"),
        ("/api/tournaments", {"kind": "final"}, 400, "two bots"),
        ("/api/tournaments", {"settings": {"seed": "1"}}, 400, "seed"),
        ("/api/tournaments", {"settings": {"isolation": "none"}}, 400, "isolation"),
        ("/api/tournaments", {"settings": {"seats": 12}}, 400, "2 to 9 seats"),
        (
            "/api/tournaments",
            {"kind": "ladder", "settings": {"format": "freezeout"}},
            400,
            "ladder",
        ),
        ("/api/tournaments/99/cancel", None, 404, "no tournament 99"),
        (f"/api/tournaments/{10**30}/cancel", None, 400, "tournament"),
    ],
)
def test_bad_input_is_refused_with_its_cause(server, path, body, status, cause):
    answer = server.request("POST", path, server.organiser, json=body)
    assert (answer.status_code, cause in answer.text) == (status, True), answer.text


def test_names_that_differ_only_in_case_or_spacing_are_one(server):
    assert server.organise("POST", "/api/teams", name=" River  Rats ")["name"] == "River Rats"
    again = server.request("POST", "/api/teams", server.organiser, json={"name": "river rats"})
    assert again.status_code == 409


def test_a_lost_organisers_token_can_be_replaced():
    with open_database(None, create=True) as database:
        lost = organiser_token(database, renew=False)
        assert organiser_token(database, renew=False) is None
    with serving("--new-token") as server:
        assert server.request("GET", "/api/teams", lost).status_code == 401
        assert server.get("/api/teams", server.organiser)["items"] == []


@pytest.mark.sqlite
def test_a_port_in_use_or_a_bad_address_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert (
            f"port {port}: Address already in use" in cli("serve", "--port", port, status=2).stderr
        )
    assert "not a site's address" in cli("serve", "--port=0", "--url=poker.org", status=2).stderr
