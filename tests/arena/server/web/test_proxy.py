"""The server as the world meets it: behind nginx, over TLS, with `--url`."""

import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random
from types import SimpleNamespace

import httpx
import pytest

from arena.server.season.archives import MAX_UPLOAD
from arena.server.web.live_tables import TABLES_FOR_A_CLIENT
from tests.support.bots import native
from tests.support.databases import working_in
from tests.support.programs import needs_bubblewrap
from tests.support.proxy import free_url, needs_nginx, proxying
from tests.support.server import serving

pytestmark = [needs_nginx, pytest.mark.slow, pytest.mark.sqlite]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, url = tmp_path_factory.mktemp("proxied"), free_url()
    with (
        working_in(folder),
        serving("--url", url) as server,
        proxying(url, server.url, folder) as certificate,
    ):
        yield SimpleNamespace(server=server, url=url, certificate=certificate)


@pytest.fixture
def visitor(site):
    """Makes a client that keeps cookies, names its page's origin and verifies the certificate."""
    trust = ssl.create_default_context(cafile=site.certificate)
    with ExitStack() as clients:

        def visit(address="127.0.0.1"):
            transport = httpx.HTTPTransport(verify=trust, local_address=address)
            options = {"headers": {"Origin": site.url}, "timeout": 120, "trust_env": False}
            client = httpx.Client(base_url=site.url, transport=transport, **options)
            return clients.enter_context(client)

        yield visit


def test_a_browser_signs_in_with_a_cookie_that_travels_only_over_tls(site, visitor):
    browser = visitor()
    assert f"{site.url}/sign-in" in site.server.greeting
    assert browser.get("/organiser").status_code == 401
    answer = browser.post("/api/session", json={"token": site.server.organiser})
    assert {"Secure", "HttpOnly"} <= set(answer.headers["set-cookie"].split("; "))
    assert browser.get("/organiser").status_code == 200
    assert browser.post("/api/teams", json={"name": "Browsers"}).status_code == 201

    for elsewhere in ("https://elsewhere.example", site.url.replace("https", "http"), "null"):
        answer = browser.post("/api/teams", json={"name": "Forged"}, headers={"Origin": elsewhere})
        assert answer.status_code == 403, elsewhere
    assert browser.get("/", headers={"Host": "elsewhere.example"}).status_code == 403

    browser.delete("/api/session")
    assert browser.get("/organiser").status_code == 401


@pytest.mark.parametrize("path", ["/bots/", "/tournaments", "/team/?page=1"])
def test_a_redirect_stays_at_the_address_that_people_use(site, visitor, path):
    answer = visitor().get(path)
    assert answer.is_redirect
    assert str(answer.next_request.url).startswith(f"{site.url}/")
    assert visitor().get(path, follow_redirects=True).status_code == 200


@needs_bubblewrap
def test_submit_sends_a_large_bot_to_a_server_that_it_can_verify(site, cli, monkeypatch, tmp_path):
    site.server.organise("POST", "/api/tournaments", kind="ladder", bots=[])
    monkeypatch.setenv("ARENA_TOKEN", token := site.server.team("Remote"))
    monkeypatch.setenv("NO_PROXY", "*")
    native("entry/bot.py")
    (tmp_path / "entry/weights.bin").write_bytes(Random(1).randbytes(MAX_UPLOAD - 2**14))
    refusal = cli("submit", "entry", "--url", site.url, status=2).stderr
    assert "certificate" in refusal
    assert "SSL_CERT_FILE" in refusal

    monkeypatch.setenv("SSL_CERT_FILE", str(site.certificate))
    assert "Remote passes" in cli("submit", "entry", "--url", f"{site.url}/team").stdout
    assert f"--url {site.url} " in site.server.page("/team", token)


def test_a_long_poll_waits_for_the_next_step_and_players_are_told_apart(visitor):
    terms, player = {"opponents": ["caller"]}, visitor("127.0.0.3")
    opened = player.post("/api/tables", json=terms).json()
    player.headers["X-Table-Token"], step = opened["token"], opened["table"]["step"]
    with ThreadPoolExecutor() as threads:
        poll = threads.submit(player.get, "/api/tables/current", params={"after": step})
        with pytest.raises(TimeoutError):
            poll.result(timeout=0.5)
        move = {"step": step, "kind": "call" if opened["table"]["turn"]["to_call"] else "check"}
        assert player.post("/api/tables/current/actions", json=move).is_success
        assert poll.result().json()["step"] > step

    disguise = {"X-Forwarded-For": "127.0.0.9"}  # which the proxy overwrites
    statuses = [
        player.post("/api/tables", json=terms, headers=disguise).status_code
        for _ in range(TABLES_FOR_A_CLIENT)
    ]
    assert statuses == [201] * (TABLES_FOR_A_CLIENT - 1) + [429]
    assert visitor("127.0.0.4").post("/api/tables", json=terms).status_code == 201
