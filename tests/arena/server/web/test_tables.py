"""The API of tables. The app runs in this process, so that limits can be brought within reach."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

from arena._support.listening import LOOPBACK, Address, listen
from arena.engine.seats.seat import HostError
from arena.games.cards import split_cards
from arena.server.season.reading import Reader
from arena.server.season.reviews import ReviewQueue
from arena.server.season.season import open_season
from arena.server.season.teams import create_team, issue_token
from arena.server.web import live_seating, live_table
from arena.server.web.access import Server
from arena.server.web.app import app_for
from storage.hands import hands_by_id
from tests.support.bots import native
from tests.support.commands import sql, wait_until
from tests.support.databases import database_in
from tests.support.hands import described

ROLES = ("public", "red", "blue", "organiser")
ROUTES = (
    ("GET", "/api/tables/current", None),
    ("POST", "/api/tables/current/actions", {"step": 0, "kind": "fold"}),
    ("POST", "/api/tables/current/hands", {"step": 0}),
    ("DELETE", "/api/tables/current", None),
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


@pytest.fixture(scope="module")
def site(folder):
    bots = [
        native(folder / "blurter.py", "print(view.hole); raise ValueError(view.hole)"),
        native(folder / "edited.py"),
        native(folder / "quitter.py", "os._exit(1)"),
        native(folder / "sleeper.py", "time.sleep(600)"),
    ]
    with (
        listen(LOOPBACK, 0) as listener,
        open_season(database_in(folder), bots) as season,
        closing(Reader(season.database)) as reader,
    ):
        yield Server(season, reader, Address(listener, LOOPBACK), "anyone", 20, ReviewQueue(season))


@pytest.fixture(scope="module")
def headers(site):
    teams = {name: create_team(site.database, name, ()).id for name in ("red", "blue")}
    return {"public": {}} | {
        role: {"Authorization": f"Bearer {issue_token(site.database, teams.get(role)).token}"}
        for role in ROLES[1:]
    }


@contextmanager
def client_of(site, **changes):
    with TestClient(app_for(replace(site, **changes)), site.address.url) as client:
        yield client


@pytest.fixture
def client(site):
    with client_of(site) as client:
        yield client


def opening(client, headers=None, **terms):
    return client.post("/api/tables", json={"opponents": ["caller"]} | terms, headers=headers)


class Seat:
    def __init__(self, client, headers=None, **terms):
        answer = opening(client, headers, **terms)
        assert answer.status_code == 201, answer.text
        self.client, self.state, self.heard = client, answer.json()["table"], [answer.text]
        self.headers = (headers or {}) | {"X-Table-Token": answer.json()["token"]}

    def request(self, method, path="", **body):
        url = f"/api/tables/current{path}"
        return self.client.request(method, url, json=body or None, headers=self.headers)

    def answer(self, path, **body):
        answer = self.request("POST", path, step=self.state["step"], **body)
        while True:
            assert answer.status_code == 200, answer.text
            self.state = answer.json()
            self.heard.append(answer.text)
            if self.state["status"] != "waiting":
                return self.state
            answer = self.request("GET", f"?after={self.state['step']}")

    def finish_hand(self, liked=("check", "call", "stand")):
        while turn := self.state["turn"]:
            self.answer("/actions", kind=next(kind for kind in liked if kind in turn["kinds"]))


def hands_at(site, seat):
    query = "SELECT hands.id FROM hands JOIN matches ON matches.id = match_id WHERE event_id = ?"
    ids = sql(query, seat.state["tournament"], db=site.database.location)
    return list(hands_by_id(site.database, [number for (number,) in ids]))


def cards_in(text):
    suits = str.maketrans("♣♦♥♠", "cdhs")
    return set(re.findall(r"\b[2-9TJQKA][cdhs]\b", text.translate(suits)))


def table_threads():
    return [thread for thread in threading.enumerate() if thread.name == "table"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "opponents"),
    [
        ("holdem", ["random", "caller", "random", "caller", "bluffer"]),
        ("limit", ["random", "caller"]),
        ("leduc", ["random"]),
        ("blackjack", ["flat17"]),
    ],
)
def test_no_answer_holds_a_card_that_is_hidden(site, client, game, opponents):
    seat, heard = Seat(client, game=game, opponents=opponents), []
    for number in range(6):
        seat.finish_hand(("fold", "check", "hit") if number % 2 else ("check", "call", "stand"))
        heard.append(seat.heard)
        seat.heard = []
        if number < 5:
            seat.answer("/hands")
            del seat.heard[0]  # which still has the hand before
    stored = hands_at(site, seat)
    for (*during, last), (*_, labels, hand, _) in zip(heard, stored, strict=True):
        holes, board = list(map(split_cards, hand.cards)), split_cards(hand.board)
        own, moves = holes[labels.index("you")], described(game).unpack(hand.moves)
        folded = {position for _, position, kind, _ in moves if kind == "fold"}
        shown = [hole for at, hole in enumerate(holes) if hand.showdown and at not in folded]
        open_cards = [board[0], *(hole[0] for hole in holes)] if game == "blackjack" else board
        assert cards_in(" ".join(during)) <= {*own, *open_cards}
        assert cards_in(last) == set(own).union(board, *shown)
    won = sum(each.hand.won[each.labels.index("you")] for each in stored)
    assert seat.state["scores"][0] == {"name": "you", "won": won}


def test_a_fault_shows_only_its_kind(client):
    seat = Seat(client, opponents=["blurter"])
    seat.finish_hand()
    assert seat.state["faults"] == [{"name": "blurter", "kind": "crash"}]
    assert "ValueError" not in "".join(seat.heard)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "kind"), [("quitter", "crash"), ("sleeper", "timeout")])
@pytest.mark.sqlite
def test_a_bot_that_dies_or_hangs_does_not_stop_the_table(client, name, kind):
    seat = Seat(client, opponents=[name])
    assert (seat.state["status"], seat.state["faults"]) == (
        "hand_over",
        [{"name": name, "kind": kind}],
    )
    assert seat.answer("/hands")["status"] == "your_turn"
    assert seat.answer("/actions", kind="fold")["scores"][0]["won"] == 0


def test_a_bot_that_cannot_load_is_not_quoted(site, client, folder):
    site.season.bots.opponents()
    native(folder / "edited.py", top="raise ValueError('private')")
    answer = opening(client, opponents=["edited"])
    assert answer.status_code == 400
    assert answer.json() == {"detail": "One of those bots cannot play at this table."}


@pytest.mark.parametrize("play", ["anyone", "teams", "off"])
def test_every_route_for_everyone(site, headers, play):
    with client_of(site, play=play) as client:
        for role in ROLES:
            refusal = 403 if play == "off" else 401 if (play, role) == ("teams", "public") else None
            assert ("new-table" in client.get("/play", headers=headers[role]).text) != bool(refusal)
            opened = opening(client, headers[role])
            assert opened.status_code == (refusal or 201)
            own = opened.json().get("token", "none")
            for (method, path, body), status in zip(ROUTES, (200, 409, 409, 200), strict=True):
                for token, expected in (("", 401), ("guessed", 404), (own, status)):
                    sent = headers[role] | {"X-Table-Token": token}
                    answer = client.request(method, path, json=body, headers=sent)
                    assert answer.status_code == (refusal or expected), (role, path, token)


def test_a_token_reaches_its_own_table_alone(client, headers):
    red, blue = Seat(client, headers["red"]), Seat(client, headers["blue"], game="leduc")
    before = red.state
    blue.finish_hand()
    assert blue.request("DELETE").json()["status"] == "closed"
    assert red.request("GET").json() == before


def test_a_doubled_action_is_played_once(site, client):
    seat = Seat(client)
    step = seat.state["step"]
    seat.answer("/actions", kind="check")
    assert "check" in seat.state["turn"]["kinds"]
    assert seat.request("POST", "/actions", step=step, kind="check").status_code == 409
    assert seat.request("POST", "/hands", step=seat.state["step"]).status_code == 409
    assert seat.request("GET").json() == seat.state
    seat.finish_hand()
    assert seat.request("POST", "/actions", step=seat.state["step"], kind="call").status_code == 409


def test_an_illegal_action_is_refused_and_asked_again(client):
    seat = Seat(client)
    sizes = {"min": 20, "half_pot": 20, "three_quarters_pot": 25, "pot": 30, "max": 1000}
    assert seat.state["turn"] == {
        "kinds": ["check", "raise"],
        "to_call": 0,
        "sizes": sizes,
        "choices": [],
    }
    for action, hint in (
        ({"kind": "hit"}, "You cannot hit now. You can check or raise."),
        ({"kind": "raise"}, "from 20 to 1,000"),
        ({"kind": "raise", "amount": 19}, "from 20 to 1,000"),
        ({"kind": "raise", "amount": 1001}, "from 20 to 1,000"),
        ({"kind": "raise", "amount": 20.5}, "amount"),
    ):
        answer = seat.request("POST", "/actions", step=seat.state["step"], **action)
        assert (answer.status_code, hint in answer.json()["detail"]) == (400, True)
    assert seat.answer("/actions", kind="raise", amount=1000)["status"] == "hand_over"


def test_terms_that_are_refused(client):
    for terms, hint in (
        ({"opponents": ["./bot.py"]}, "There is no bot './bot.py'"),
        ({"opponents": ["flat17"]}, "flat17 does not play holdem"),
        ({"opponents": []}, "2 to 9 seats"),
        ({"game": "chess"}, "There is no game"),
        ({"game": "leduc", "stack": 50}, "its stakes are fixed"),
        ({"stack": 5001}, "at most 500 big blinds"),
        ({"blinds": [10, 5]}, "impossible"),
        ({"seed": "1"}, "seed"),
        ({"isolation": "none"}, "isolation"),
    ):
        answer = opening(client, **terms)
        assert (answer.status_code, hint in answer.json()["detail"]) == (400, True), answer.text


def test_limits_on_tables(site, headers):
    def refusal(role):
        answer = opening(client, headers[role])
        assert answer.status_code == 429
        return answer.json()["detail"]

    with client_of(site, max_tables=5) as client:
        first, *_ = [Seat(client) for _ in range(4)]
        assert "You have 4 tables open" in refusal("public")
        Seat(client, headers["red"])
        assert "Every table is taken" in refusal("blue")
        first.request("DELETE")
        for _ in range(6):
            Seat(client).request("DELETE")
        assert "10 tables a minute" in refusal("public")
        Seat(client, headers["blue"])
        assert len(table_threads()) >= 5
    wait_until(lambda: not table_threads(), seconds=10)
    assert not sql("SELECT id FROM events WHERE finished_at IS NULL", db=site.database.location)


def test_an_idle_table_is_freed(site, monkeypatch):
    with client_of(site, max_tables=1) as client:
        seat = Seat(client)
        with monkeypatch.context() as patch:
            patch.setattr(live_table, "IDLE_SECONDS", 0)
            seat.request("POST", "/actions", step=seat.state["step"], kind="check")
            wait_until(lambda: seat.request("GET").json()["status"] == "closed")
        state = seat.request("GET").json()
        assert "idle" in state["reason"]
        assert seat.request("POST", "/actions", step=state["step"], kind="check").status_code == 409
        assert opening(client).status_code == 201


def test_a_table_ends_after_its_last_hand(client, monkeypatch):
    monkeypatch.setattr(live_seating, "MAX_TABLE_HANDS", 1)
    seat = Seat(client)
    seat.finish_hand()
    assert "lasts at most" in seat.answer("/hands")["reason"]


@pytest.mark.sqlite
def test_more_can_wait_on_a_table_than_the_server_has_threads(client, headers):
    seat = Seat(client, headers["red"])
    step = seat.state["step"]
    with ThreadPoolExecutor(60) as readers:
        waiting = [readers.submit(seat.request, "GET", f"?after={step}") for _ in range(60)]
        assert client.get("/play").status_code == 200
        assert not any(reader.done() for reader in waiting)
        seat.answer("/actions", kind="check")
    assert all(reader.result().json()["step"] > step for reader in waiting)


def test_a_stored_hand_is_for_the_organiser_until_it_is_published(site, client, headers):
    seat = Seat(client, headers["red"])
    seat.finish_hand()
    (stored,) = hands_at(site, seat)
    paths = (f"/hands/{stored.id}", f"/api/hands/{stored.id}/frames")
    for role in ROLES:
        statuses = {client.get(path, headers=headers[role]).status_code for path in paths}
        assert statuses == {200 if role == "organiser" else 404}
    seat.request("DELETE")
    event = f"/api/tournaments/{stored.event}"
    assert client.patch(event, json={"published": True}, headers=headers["organiser"]).is_success
    assert client.get(paths[1]).json()[-1] == seat.state["frames"][-1]
    assert client.get("/api/hands/999999/frames").status_code == 404


def test_a_forfeit_is_told_in_every_later_state(client):
    seat, names = Seat(client, opponents=["quitter"]), []
    for _ in range(5):
        seat.finish_hand()
        names.append([each["name"] for each in seat.state["forfeits"]])
        seat.answer("/hands")
    assert (names[0], names[2:]) == ([], [["quitter"]] * 3)  # its third death is its last
    assert seat.state["forfeits"]


def test_the_link_to_a_session_outlasts_its_table_and_shows_only_what_was_seen(site):
    with client_of(site) as client:
        seat, other = Seat(client, opponents=["blurter", "caller"]), Seat(client)
        seat.finish_hand()
        other.finish_hand()
    (stored,), (elsewhere,) = hands_at(site, seat), hands_at(site, other)
    path, key = seat.state["hands_url"].split("?")
    hand = f"/hands/{stored.id}"
    with client_of(site) as client:
        assert f'href="{hand}?{key}"' in client.get(f"{path}?{key}").text
        assert client.get(f"/api{hand}/frames?{key}").json()[-1] == seat.state["frames"][-1]
        page = client.get(f"{hand}?{key}").text
        assert ("Fault by" in page, "ValueError" in page, "Output" in page) == (True, False, False)
        refused = [f"/hands/{elsewhere.id}?{key}", f"/play/{elsewhere.event}?{key}"]
        for own in (path, hand, f"/api{hand}/frames"):
            refused += [own, f"{own}?key=", f"{own}?{key[:-1]}"]
        assert {client.get(url).status_code for url in refused} == {404}


def test_the_servers_own_trouble_is_not_laid_on_a_bot(client, monkeypatch):
    def fail(*_):
        raise HostError("/srv/private is full.")

    monkeypatch.setattr(live_seating.SessionTable, "checked", fail)
    detail = opening(client).json()["detail"]
    assert detail == "The server cannot seat bots just now. Its log says why."
