"""Every route as the public, a team, another team and the organiser, and what each is shown."""

import io
import json
import re
from html import unescape
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

import arena
from arena._support.database import open_database
from arena.analysis.reviews.judged import JudgedHand
from arena.games.cards import split_cards
from storage.reviews import save_reviews
from tests.arena.analysis.reports.learner import train
from tests.arena.server.web.telltale import TELLTALE
from tests.support.commands import sql
from tests.support.databases import database_in, working_in
from tests.support.hands import described
from tests.support.programs import needs_bubblewrap
from tests.support.server import serving

pytestmark = [pytest.mark.slow, needs_bubblewrap]

ROLES = ("public", "Alpha", "Beta", "organiser")
LADDER, FINAL, PUBLISHED, BUNDLED, TRAINING = range(1, 6)


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    folder = tmp_path_factory.mktemp("season")
    with working_in(folder), serving() as server:
        few = {"hands": 60}
        server.organise("POST", "/api/tournaments", kind="ladder", bots=["caller"], settings=few)
        tokens = {name: server.team(name) for name in ("Alpha", "Beta", "Gamma")}
        for name in ("Alpha", "Beta"):
            assert server.submit(tokens[name], TELLTALE.format(name=name))["state"] == "accepted"
        server.organise("POST", "/api/tournaments", kind="final", bots=["caller"], settings=few)
        server.organise("POST", "/api/tournaments", settings=few)
        server.organise("PATCH", f"/api/tournaments/{PUBLISHED}", published=True)
        arena.run_tournament(["caller", "random"], hands=20, workers=1)
        train(against="random")
        for number in (LADDER, FINAL, PUBLISHED):
            server.finished(number, "Alpha", "Beta")
        tokens |= {"public": None, "organiser": server.organiser}
        db = database_in(folder)
        yield SimpleNamespace(
            server=server,
            tokens=tokens,
            folder=folder,
            sql=lambda query, *values: sql(query, *values, db=db),
            ask=lambda role, path, **query: server.request(
                "GET", path, tokens[role], params=query or None
            ),
        )


def hands_found(season, role, event, **filters):
    path = f"/api/tournaments/{event}/hands"
    return season.server.get(path, season.tokens[role], limit=200, **filters)["items"]


def cards_in(text):
    """In captions too, and in runs such as AsKd."""
    runs = re.findall(r"\b(?:[2-9TJQKA][cdhs])+\b", text.translate(str.maketrans("♣♦♥♠", "cdhs")))
    return set(split_cards("".join(runs)))


def hands_in(season, event):
    query = "SELECT DISTINCT hand_id FROM results WHERE event_id = ?"
    return [hand for (hand,) in season.sql(query, event)]


ANYONE, ORGANISER = (200, 200, 200, 200), (401, 403, 403, 200)
ENDLESS = {"bots": ["caller", "random"], "settings": {"hands": 10**6}}
# The statuses are in the order of ROLES. Submission 1 and {hand} are Alpha's, and not Beta's.
ROUTES = [
    ("GET /api/openapi.json", None, ANYONE),
    ("GET /api/season", None, ANYONE),
    ("PATCH /api/season", {"submissions_open": True}, ORGANISER),
    ("POST /api/session", "its token", (401, 200, 200, 200)),
    ("DELETE /api/session", None, (204, 204, 204, 204)),
    ("GET /api/tournaments", None, ANYONE),
    ("POST /api/tournaments", ENDLESS, (401, 403, 403, 201)),
    ("POST /api/tournaments/6/cancel", None, ORGANISER),
    ("GET /api/tournaments/1", None, ANYONE),
    ("GET /api/tournaments/5", None, (404, 404, 404, 200)),
    ("PATCH /api/tournaments/2", {"published": False}, ORGANISER),
    ("GET /api/tournaments/1/leaderboard", None, ANYONE),
    ("GET /api/tournaments/1/stats", None, ANYONE),
    ("GET /api/tournaments/1/hands", None, (403, 200, 200, 200)),
    ("GET /api/tournaments/1/hands?bot=Alpha", None, (403, 200, 403, 200)),
    ("GET /api/tournaments/3/hands?bot=Alpha", None, ANYONE),
    ("GET /api/tournaments/4/hands", None, ANYONE),
    ("GET /api/tournaments/5/hands", None, (404, 404, 404, 200)),
    ("GET /api/tournaments/5/curves", None, (404, 404, 404, 200)),
    ("GET /api/hands/{hand}", None, (404, 200, 404, 200)),
    ("GET /api/hands/{hand}/frames", None, (404, 200, 404, 200)),
    ("GET /api/hands/{hand}/reviews", None, (404, 200, 404, 200)),
    ("POST /api/hands/{hand}/reviews?key=guess", None, (404, 404, 404, 404)),
    ("GET /api/bots", None, ANYONE),
    ("GET /api/bots/Alpha/versions", None, ANYONE),
    ("GET /api/bots/Logger/versions", None, (404, 404, 404, 200)),
    ("GET /api/teams", None, ORGANISER),
    ("POST /api/teams", {"name": "Delta"}, (401, 403, 403, 201)),
    ("PATCH /api/teams/3", {"withdrawn": True}, ORGANISER),
    ("POST /api/teams/1/tokens", None, (401, 403, 403, 201)),
    ("DELETE /api/teams/3/tokens/4", None, (401, 403, 403, 204)),
    ("POST /api/submissions?filename=empty.py", None, (401, 400, 400, 403)),
    ("GET /api/submissions", None, (401, 200, 200, 200)),
    ("GET /api/submissions/1", None, (401, 200, 404, 200)),
    ("GET /api/submissions/1/archive", None, (401, 200, 404, 200)),
    ("GET /api/assignments", None, ANYONE),
    ("POST /api/assignments", {"title": "Two"}, (401, 403, 403, 201)),
    ("GET /api/assignments/2", None, ANYONE),
    ("PATCH /api/assignments/2", {"deadline": "2030-01-01 12:00"}, ORGANISER),
    ("PUT /api/assignments/2/extensions/1", {"deadline": "2030-01-02 12:00"}, (401, 403, 403, 204)),
    ("DELETE /api/assignments/2/extensions/1", None, (401, 403, 403, 204)),
    ("GET /api/assignments/2/marks", None, (401, 200, 200, 200)),
    ("GET /api/assignments/2/marks.csv", None, ORGANISER),
    ("DELETE /api/assignments/2", None, (401, 403, 403, 204)),
    ("POST /api/roster", None, (401, 403, 403, 400)),
    ("GET /api/members", None, (401, 200, 200, 200)),
    ("GET /api/challenge-limit", None, ANYONE),
    ("PUT /api/challenge-limit", {"a_day": 1, "hands": 20}, ORGANISER),
    ("POST /api/assignments/1/challenges", {"opponent": "Beta"}, (401, 201, 400, 403)),
    ("GET /api/assignments/1/challenges", None, (401, 200, 200, 200)),
    ("GET /api/tournaments/1/own-stats", None, (401, 200, 200, 403)),
    ("GET /api/assignments/1/similar-code", None, ORGANISER),
    ("GET /api/assignments/1/similar-code/1/2", None, ORGANISER),
    ("PUT /api/assignments/1/starter?filename=empty.py", None, (401, 403, 403, 400)),
    ("DELETE /api/assignments/1/starter", None, (401, 403, 403, 204)),
    # Each then sends its own table's token. A step of 0 is refused only once it has found that.
    ("GET /api/tables/current", None, (401, 401, 401, 401)),
    ("POST /api/tables", {"opponents": ["Beta"]}, (201, 201, 201, 201)),
    ("GET /api/tables/current", None, ANYONE),
    ("POST /api/tables/current/actions", {"step": 0, "kind": "fold"}, (409, 409, 409, 409)),
    ("POST /api/tables/current/hands", {"step": 0}, (409, 409, 409, 409)),
    ("DELETE /api/tables/current", None, ANYONE),
]


def test_every_route_answers_each_role_as_it_should_and_tells_no_secret(season):
    hand = hands_found(season, "Alpha", LADDER, opponent="caller")[0]["id"]
    seeds = [json.loads(each)["seed"] for (each,) in season.sql("SELECT settings FROM events")]
    seats = {}
    for route, body, statuses in ROUTES:
        method, path = route.format(hand=hand).split()
        for role, status in zip(ROLES, statuses, strict=True):
            token = season.tokens[role]
            sent = {"token": token or "guess"} if body == "its token" else body
            answer = season.server.request(method, path, token, seats.get(role, ()), json=sent)
            assert answer.status_code == status, (route, role, answer.text)
            if route == "POST /api/tables":
                seats[role] = {"X-Table-Token": answer.json()["token"]}
            secrets = [*seeds, *filter(None, season.tokens.values())]
            if role != "organiser":
                secrets += [str(season.folder), "arena-uploads", "learner.py"]
                secrets += [f"{team}-code" for team in {"Alpha", "Beta"} - {role}]
                if "/3" not in path:
                    others = {"Alpha", "Beta"} - {role}
                    secrets += [f"{team}-{what}" for team in others for what in ("output", "fault")]
            assert not [secret for secret in secrets if secret in answer.text], (route, role)


def test_no_route_is_left_out_above(season):
    asked = [route.partition("?")[0] for route, _, _ in ROUTES]
    for path, methods in season.server.get("/api/openapi.json")["paths"].items():
        for method in methods:
            pattern = f"{method.upper()} {re.sub(r'{.*?}', '[^/]+', path)}"
            assert any(re.fullmatch(pattern, route) for route in asked), pattern


def test_a_team_sees_the_review_of_its_own_seat_alone_until_the_hand_is_published(season):
    def reviewed_bots(role, hand):
        return {x["bot"] for x in season.ask(role, f"/api/hands/{hand}/reviews").json()}

    hidden, shown = (
        hands_found(season, "Alpha", event, bot="Alpha", opponent="Beta", showdown=True)[0]["id"]
        for event in (LADDER, PUBLISHED)
    )
    judged = [JudgedHand(hand, at, "v", "judge", []) for hand in (hidden, shown) for at in (0, 1)]
    with open_database(database_in(season.folder)) as database:
        save_reviews(database, [each.as_record() for each in judged])
    assert reviewed_bots("Alpha", hidden) == {"Alpha"}
    assert reviewed_bots("organiser", hidden) == reviewed_bots("public", shown) == {"Alpha", "Beta"}
    assert season.ask("Alpha", f"/sections/tournaments/{LADDER}/leaks?bot=Beta").status_code == 403


@pytest.mark.parametrize("event", [LADDER, FINAL])
def test_a_team_sees_each_deal_once_and_only_the_cards_that_its_bot_saw(season, event):
    seen, hidden, faults = {}, 0, set()
    for hand in hands_in(season, event):
        answer, frames = (season.ask("Alpha", f"/api/hands/{hand}{x}") for x in ("", "/frames"))
        assert answer.status_code == frames.status_code
        if answer.status_code == 404:
            continue
        told = answer.text + frames.text
        assert not re.search("Beta-(output|fault|code)", told)
        ((moves, showdown),) = season.sql("SELECT moves, showdown FROM hands WHERE id = ?", hand)
        folded = {
            position for _, position, kind, _ in described("holdem").unpack(moves) if kind == "fold"
        }
        query = "SELECT bot, cards FROM results WHERE hand_id = ? ORDER BY position"
        dealt = season.sql(query, hand)
        for position, (seat, (bot, cards)) in enumerate(
            zip(answer.json()["seats"], dealt, strict=True)
        ):
            known = bot == "Alpha" or (showdown and position not in folded)
            assert seat["cards"] == (cards if known else "????")
            assert known or not cards_in(told) & set(split_cards(cards))
            hidden += not known
            faults |= {(bot, "Alpha-fault" in fault["detail"]) for fault in seat["faults"]}
        seen[hand] = frozenset(cards for _, cards in dealt)
    # Each of its two ladder tables has 30 deals of its own. The final's tables share theirs.
    assert len(seen) == len(set(seen.values())) == (60 if event == LADDER else 30)
    assert hidden
    assert ("Alpha", True) in faults
    assert {row["id"] for row in hands_found(season, "Alpha", event)} == seen.keys()


def test_a_rotation_is_withheld_until_the_others_have_ended(season):
    hand = hands_found(season, "Alpha", LADDER)[0]["id"]
    ((other,),) = season.sql(
        "SELECT other.id FROM hands JOIN matches ON matches.id = match_id"
        " JOIN matches AS other USING (lineup_id, first_deal)"
        " WHERE hands.id = ? AND other.id != matches.id",
        hand,
    )
    season.sql("UPDATE matches SET first_deal = -1 WHERE id = ?", other)
    try:
        assert season.ask("Alpha", f"/api/hands/{hand}").status_code == 404
        assert len(hands_found(season, "Alpha", LADDER)) == 30
    finally:
        season.sql("UPDATE matches SET first_deal = 0 WHERE id = ?", other)


@pytest.mark.parametrize(
    "filters",
    [{"cards": "22+,A2+,K2+"}, {"fault": "any"}, {"sort": "result"}, {"opponent": "Beta"}],
)
def test_no_filter_describes_anothers_seat_or_reaches_another_rotation(season, filters):
    allowed = {row["id"] for row in hands_found(season, "Alpha", LADDER)}
    rows = hands_found(season, "Alpha", LADDER, **filters)
    as_organiser = hands_found(season, "organiser", LADDER, bot="Alpha", **filters)
    assert rows
    assert rows == [row for row in as_organiser if row["id"] in allowed]
    assert not hands_found(season, "Alpha", LADDER, opponent="Alpha")


def test_a_team_learns_no_more_of_another_by_playing_against_it(season):
    def ask(method, path, **body):
        answer = season.server.request(
            method, path, season.tokens["Alpha"], seat, json=body or None
        )
        assert answer.is_success, answer.text
        assert "Beta-" not in answer.text
        return answer.json()

    seat = {}
    opened = ask("POST", "/api/tables", opponents=["Beta"])
    seat, table = {"X-Table-Token": opened["token"]}, opened["table"]
    while table["status"] != "hand_over":
        if turn := table["turn"]:
            kind = "call" if turn["to_call"] else "check"
            table = ask("POST", "/api/tables/current/actions", step=table["step"], kind=kind)
        else:
            table = ask("GET", f"/api/tables/current?after={table['step']}")
    ask("DELETE", "/api/tables/current")
    (hand,) = hands_in(season, table["tournament"])
    for path in (
        f"hands/{hand}",
        f"hands/{hand}/frames",
        f"tournaments/{table['tournament']}/hands",
    ):
        statuses = [season.ask(role, f"/api/{path}").status_code for role in ROLES]
        assert statuses == [404, 404, 404, 200]


def test_spots_come_from_hidden_cards_and_so_wait_for_publication(season):
    path = f"/api/tournaments/{LADDER}/stats"
    whole = season.ask("organiser", path).json()["items"]
    assert any(row["spots"] for row in whole)
    for role in ("public", "Alpha"):
        assert season.ask(role, path).json()["items"] == [row | {"spots": []} for row in whole]


def test_each_spot_links_to_exactly_its_hands(season):
    role, event = "organiser", LADDER
    sections = (f"/sections/tournaments/{event}/profile?bot={bot}" for bot in ("Alpha", "Beta"))
    page = "".join(season.ask(role, section).text for section in sections)
    links = re.findall(r'<a href="([^"]*)">List all (\d+)</a>', page)
    assert links
    for link, times in links:
        found = season.ask(role, f"{unescape(link)}&limit=200").text
        assert len(set(re.findall(r'href="/hands/(\d+)', found))) == int(times)


def test_a_team_cannot_learn_a_rivals_cards_by_searching_for_holdings(season):
    own = {row["id"] for row in hands_found(season, "Alpha", FINAL)}
    for holding in ("weak hand", "no pair"):
        rows = hands_found(season, "Alpha", FINAL, holding=holding)
        whole = hands_found(season, "organiser", FINAL, holding=holding, bot="Alpha")
        assert rows == [row for row in whole if row["id"] in own] != []
        path = f"/api/tournaments/{FINAL}/hands"
        assert season.ask("Alpha", path, holding=holding, bot="Beta").status_code == 403
        assert season.ask("public", path, holding=holding).status_code == 403
    version = hands_found(season, "organiser", FINAL, bot="Beta")[0]["version"]
    assert not hands_found(season, "Alpha", FINAL, version=version, holding="weak hand")


def test_an_upload_is_replayed_from_the_ladder_and_only_in_the_sandbox(season):
    hand = hands_found(season, "organiser", LADDER, bot="Alpha", opponent="Beta")[25]["id"]
    options = {"db": database_in(season.folder), "seat": "Alpha", "isolation": "none"}
    replay = arena.replay(hand, **options)
    assert (replay.same, replay.earlier_differences) == (True, 0)
    assert replay.earlier_decisions > 5
    assert replay.seats[0].is_same_version
    crash = hands_found(season, "organiser", LADDER, bot="Alpha", fault="crash")[0]["id"]
    assert '"/bot/' in arena.replay(crash, **options).seats[0].faults[0]["detail"]
    with pytest.raises(arena.ArenaError, match="stays in the sandbox"):
        arena.replay(hand, pdb=True, **options)


def test_publishing_shows_cards_and_output_but_no_code_and_can_be_undone(season):
    hand = hands_found(season, "public", PUBLISHED, bot="Alpha", fault="crash")[0]["id"]
    text = season.ask("public", f"/api/hands/{hand}").text
    assert "Alpha-output" in text
    assert "Alpha-fault" in text
    assert "??" not in text
    assert "Alpha-code" not in text
    assert "Alpha-code" in season.ask("organiser", f"/api/hands/{hand}").text
    season.server.organise("PATCH", f"/api/tournaments/{PUBLISHED}", published=False)
    assert season.ask("public", f"/api/hands/{hand}").status_code == 404
    season.server.organise("PATCH", f"/api/tournaments/{PUBLISHED}", published=True)


def test_a_team_lists_and_downloads_its_own_uploads(season):
    listed = season.ask("Beta", "/api/submissions").json()["items"]
    assert [each["name"] for each in listed] == ["Beta"]
    archive = ZipFile(io.BytesIO(season.ask("Alpha", "/api/submissions/1/archive").content))
    assert archive.read("bot.py").decode() == TELLTALE.format(name="Alpha")


def test_pages_of_results_join_up(season):
    path, rows, page = f"/api/tournaments/{LADDER}/hands", [], 1
    while page:
        answer = season.ask("Alpha", path, limit=20, page=page).json()
        rows, page = rows + answer["items"], answer["next_page"]
        assert answer["items"]
    assert rows == hands_found(season, "Alpha", LADDER)
    first, second = (season.ask("organiser", "/api/teams", limit=2, page=x).json() for x in (1, 2))
    names = [team["name"] for team in first["items"] + second["items"]]
    assert names[:3] == ["Alpha", "Beta", "Gamma"]
    assert (first["next_page"], second["next_page"]) == (2, None)


def test_the_leaderboard_is_that_of_the_command_line(season):
    board = arena.read_leaderboard(database_in(season.folder), tournament=FINAL).as_json()
    answer = season.ask("public", f"/api/tournaments/{FINAL}/leaderboard")
    assert answer.json() == json.loads(json.dumps(board))


@pytest.mark.sqlite
def test_tokens_are_stored_only_as_digests(season):
    stored = b"".join(map(Path.read_bytes, season.folder.glob("arena.db*")))
    assert b"Alpha" in stored
    assert not [token for token in filter(None, season.tokens.values()) if token.encode() in stored]
