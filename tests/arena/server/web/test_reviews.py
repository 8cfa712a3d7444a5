"""Reviews on the site: who sees them, how they wait their turn, and the leaks on the pages."""

import re
from concurrent.futures import Future
from contextlib import closing
from html import unescape

import pytest
from markupsafe import Markup

import arena
from arena._support.listening import LOOPBACK, Address, listen
from arena.analysis.reviews.judged import read_judged
from arena.server.season import contests, reviews, runner
from arena.server.season.reading import Reader
from arena.server.season.reviews import ReviewQueue
from arena.server.season.season import open_season
from arena.server.season.teams import create_team, issue_token
from arena.server.web.access import Server
from storage.hands import hands_by_id
from tests.arena.server.web.test_tables import Seat, client_of
from tests.support.bots import write
from tests.support.commands import sql
from tests.support.databases import database_in

STATION = """
    from arena import CALL, Bot

    class Station(Bot):
        games = ("leduc",)

        def act(self, view):
            return CALL
"""


class HeldPool:
    """Workers that do a job only when the test says so, and in this process."""

    def __init__(self, size=1):
        self.size, self.jobs = size, []

    def submit(self, work, *arguments):
        self.jobs.append((future := Future(), work, arguments))
        return future

    def finish_one(self):
        future, work, arguments = self.jobs.pop(0)
        future.set_result(work(*arguments))
        return work.__name__


@pytest.fixture
def site(tmp_path):
    with (
        listen(LOOPBACK, 0) as listener,
        open_season(database_in(tmp_path)) as season,
        closing(Reader(season.database)) as reader,
    ):
        yield Server(season, reader, Address(listener, LOOPBACK), "anyone", 20, ReviewQueue(season))


@pytest.fixture
def client(site):
    with client_of(site) as client:
        yield client


def lane_of(site, pool):
    lane = runner._Matches(site.season, 1, 1, {}, site.reviews, for_marks=0)
    lane.pool = pool
    return lane


def bearer(site, team=None):
    number = team and create_team(site.database, team, ()).id
    return {"Authorization": f"Bearer {issue_token(site.database, number).token}"}


def played(seat, hands=1, liked=("check", "call", "stand")):
    """The address of each hand's reviews, with the session's key."""
    paths = []
    for _ in range(hands):
        if seat.state["status"] == "hand_over":
            seat.answer("/hands")
        assert (seat.state["hand_id"] is None) == (seat.state["status"] == "your_turn")
        seat.finish_hand(liked)
        key = seat.state["hands_url"].partition("?")[2]
        paths.append(f"/api/hands/{seat.state['hand_id']}/reviews?{key}")
    return paths


@pytest.mark.slow
def test_a_person_gets_the_review_of_their_own_seat_from_a_judge_that_sees_no_other(site, client):
    seat = Seat(client, game="leduc", opponents=["cfr"])
    lane = lane_of(site, pool := HeldPool())
    while True:  # until it folds a hand, so that the bot's card is never shown
        (path,) = played(seat, liked=("fold", "bet", "check"))
        (stored,) = hands_by_id(site.database, [seat.state["hand_id"]])
        if not stored.hand.showdown:
            break
    own, before = stored.labels.index("you"), seat.request("GET").json()
    assert client.get(path).json() == []
    assert client.post(path).json() == {
        "status": "waiting",
        "ahead": 0,
        "reason": "",
        "reviews": [],
    }
    lane.step()
    assert client.post(path).json()["status"] == "judging"
    ((_, _, (_, [(given, position)])),) = pool.jobs
    assert (position, given.hand.cards[1 - own]) == (own, "??")
    pool.finish_one()
    lane.step()
    (review,) = client.post(path).json()["reviews"]
    assert seat.request("GET").json() == before

    (judged,) = read_judged(site.database, stored.id)
    card = stored.hand.cards[own]
    assert (review["bot"], review["judge"], review["cards"]) == ("you", "cfr", [card])
    assert review["cost"] == pytest.approx(judged.cost_bb, abs=1e-5)
    assert review["caveats"] == [
        "That is cfr's opinion, against an opponent who plays like cfr.",
        f"The floor is {review['floor']:.2f} chips, which cfr's own play scores at the same turns.",
    ]
    made = [(n, kind) for n, (_, at, kind, _) in enumerate(stored.moves) if at == own]
    assert [(x["number"], x["candidates"][x["taken"]]["kind"]) for x in review["moves"]] == made
    for move in review["moves"]:
        (row,) = move["range"]
        assert [(x["name"], x["is_held"]) for x in row] == [(x, x == card[0]) for x in "JQK"]
        assert min(each["cost"] for each in move["candidates"]) == 0

    # The organiser has the bot's seat judged too, which the person's link must not show.
    arena.review(db=site.database.location, tournament=stored.event, bot="cfr", workers=1)
    keyless = path.partition("?")[0]
    assert len(client.get(keyless, headers=bearer(site)).json()) == 2
    assert client.get(path).json() == client.post(path).json()["reviews"] == [review]
    assert client.get(path, headers=bearer(site)).json() == [review]
    assert client.get(keyless).status_code == 404
    for ask in (client.get, client.post):
        assert ask(f"{keyless}?key=guess").status_code == 404


@pytest.mark.slow
def test_reviews_run_one_at_a_time_and_take_turns_with_matches(site, client):
    paths = played(Seat(client, game="kuhn", opponents=["cfr"]), 3)
    contests.start(site.season, "tournament", "", ["caller", "random", "bluffer"], {"hands": 2})
    lane = lane_of(site, pool := HeldPool())
    lane.step()
    assert [client.post(path).json()["ahead"] for path in paths] == [0, 1, 2]
    order = []
    for _ in range(6):
        lane.step()
        assert len(pool.jobs) == 1
        order.append(pool.finish_one())
    assert order == ["play_flight", "judge_hands"] * 3

    pool.size = 8
    for path in played(Seat(client, game="kuhn", opponents=["cfr"]), 3):
        client.post(path)
    lane.step()
    assert [work.__name__ for _, work, _ in pool.jobs].count("judge_hands") == 1


def test_the_queue_has_a_limit_for_each_client_and_one_for_all(site, client, monkeypatch):
    monkeypatch.setattr(reviews, "MOST_REVIEWS", 5)
    *first, fifth, sixth = played(Seat(client, game="kuhn", opponents=["cfr"]), 6)
    assert [client.post(path).status_code for path in first * 2] == [200] * 8
    refusal = client.post(fifth)
    assert (refusal.status_code, "You have 4 reviews waiting" in refusal.text) == (429, True)
    team = bearer(site, "red")
    assert client.post(fifth, headers=team).json()["ahead"] == 4
    refusal = client.post(sixth, headers=team)
    assert (refusal.status_code, "Too many reviews" in refusal.text) == (429, True)
    for play, status in (("off", 403), ("teams", 401)):
        with client_of(site, play=play) as other:
            assert other.post(first[0]).status_code == status


def test_a_game_with_no_judge_says_so_and_a_judge_that_fails_tells_only_the_log(
    site, client, caplog
):
    (path,) = played(Seat(client, game="limit"))
    assert client.post(path).json()["detail"] == "There is no judge for fixed-limit hold'em."
    assert "ask-review" not in client.get(path.replace("/api", "").replace("/reviews", "")).text

    failing, following = played(Seat(client, game="kuhn", opponents=["cfr"]), 2)
    client.post(failing), client.post(following)
    (lane := lane_of(site, pool := HeldPool())).step()
    pool.jobs.pop()[0].set_exception(RuntimeError("/private/folder"))
    lane.step()
    assert client.post(failing).json()["reason"] == "The review failed. The server's log says why."
    assert "/private/folder" in caplog.text
    assert client.post(following).json()["status"] == "judging"


def text_of(page):
    return " ".join(Markup(page).striptags().split())


@pytest.mark.slow
def test_the_leaks_are_on_the_bots_page_and_in_the_report_once_its_hands_may_be_seen(
    site, client, tmp_path
):
    db, organiser = site.database.location, bearer(site)
    bot = write(tmp_path / "station.py", STATION)
    arena.run_tournament([bot, "cfr"], game="leduc", hands=80, db=db, workers=1, isolation="none")
    (label,) = {x for (x,) in sql("SELECT label FROM entries", db=db)} - {"cfr"}
    page, section = f"/bots/{label}", f"/sections/tournaments/1/leaks?bot={label}"
    assert 'id="leaks"' not in client.get(page, headers=organiser).text
    for hands in (30, 80):  # the second must not get the figures that were kept from the first
        review = arena.review(db=db, bot=label, hands=hands, workers=1)
        shown = client.get(section, headers=organiser).text
        margin = review.ci95[1] - review.loss_bb_per_100
        assert f"{review.loss_bb_per_100:.1f} ±{margin:.1f} chips/100 in {hands} hands" in shown
    assert section in client.get(page, headers=organiser).text

    report = arena.write_report(tmp_path / "report.html", db=db).read_text()
    report = re.search(r'<section id="leaks">.*?</section>', report, re.DOTALL)[0]
    for text in map(text_of, (shown, report)):
        assert "That is cfr's opinion, against an opponent who plays like cfr. The floor" in text
        for leak in review.leaks:
            assert f"It {leak.description} {leak.loss_bb_per_100:.1f} ±" in text
            assert f"{leak.better_move} was worth {leak.example_cost_bb:.2f} chips more" in text
    assert report.count("arena hands --tournament 1") == len(review.leaks) > 1
    assert "href" not in report

    links = [*map(unescape, re.findall(r'href="(.*?)"', shown))]
    for leak, listing, example in zip(review.leaks, links[::2], links[1::2], strict=True):
        found = client.get(f"/api{listing}", headers=organiser).json()["items"]
        assert leak.example in {row["id"] for row in found}
        assert example == f"/hands/{leak.example}?move={leak.example_number}&judge=cfr"
        (judged,) = client.get(f"/api/hands/{leak.example}/reviews", headers=organiser).json()
        (move,) = (x for x in judged["moves"] if x["number"] == leak.example_number)
        cost = move["candidates"][move["taken"]]["cost"]  # a difference of two rounded values
        assert cost == pytest.approx(leak.example_cost_bb, abs=2e-6)

    example = f"/api/hands/{review.leaks[0].example}/reviews"
    for headers in ({}, bearer(site, "red")):
        assert 'id="leaks"' not in client.get(page, headers=headers).text
        assert client.get(section, headers=headers).status_code == 403
        assert client.get(example, headers=headers).status_code == 404
    client.patch("/api/tournaments/1", json={"published": True}, headers=organiser)
    assert section in client.get(page).text
    assert client.get(section).text == shown
    assert len(client.get(example).json()) == 1
