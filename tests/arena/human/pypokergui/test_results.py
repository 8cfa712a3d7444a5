"""What PyPokerGUI's templates come to say, in whole games with no server."""

import html
import re
from collections import defaultdict
from types import SimpleNamespace

import pytest

from arena._support.database import open_database
from arena.games.actions import CALL, FOLD, raise_to
from arena.human.session import Session
from tests.support.bots import native
from tests.support.commands import sql
from tests.support.programs import needs_pypokergui

pytestmark = needs_pypokergui

SHOVE = """
    if view.hole[0][0] not in "AKQ":
        return FOLD
    return raise_to(view.max_raise_to) if view.can_raise else CALL
"""


def shove(view):
    return raise_to(view.max_raise_to) if view.can_raise else CALL


def play(bots, answer, **options):
    """The markup of each scene, listed by the type of its message."""
    from pypokergui.server.message_manager import _gen_game_update_message

    from arena.human.pypokergui.patches import PatchingLoader
    from arena.human.pypokergui.seat import BrowserSeat
    from arena.human.pypokergui.settings import agree_terms

    def render(name, **data):
        return loader.load(name).generate(static_url=str, **data)

    def show(scene):
        handler = SimpleNamespace(render_string=render)
        content = _gen_game_update_message(handler, {"message": scene.message})["content"]
        scenes[content["update_type"]].append(content.get("table_html", "") + content["event_html"])
        return scene.question and answer(scene.question)

    loader, scenes = PatchingLoader(), defaultdict(list)
    terms = agree_terms(bots, None, None, {"seed": "1", "isolation": "none"} | options)
    with open_database(None, create=True) as database:
        session = Session(database, terms.table, terms.hands)
        BrowserSeat(SimpleNamespace(show=show, ask=show), session, terms.hands, "instant").play()
    return scenes


def words(markup):
    return " ".join(html.unescape(re.sub(r"(?s)<!--.*?-->|<[^>]*>", " ", markup)).split())


def standings(scenes):
    rows = re.findall(r"(\S+) ([-+]?\d+)", words(scenes["game_result_message"][0]))
    return [(name, int(chips)) for name, chips in rows]


@pytest.mark.parametrize("seed", "123")
def test_those_who_bust_are_listed_by_how_long_they_lasted(seed):
    bots = [f"{name}=random" for name in "abcde"]
    result = standings(play(bots, lambda _: FOLD, stack="30bb", hands=30, seed=seed))
    last_hands = dict(sql("SELECT bot, max(hand_id) FROM results GROUP BY bot"))
    assert dict(result) == dict(sql("SELECT bot, 300 + sum(won) FROM results GROUP BY bot"))
    ranks = [(stack, last_hands[name]) for name, stack in result]
    assert len({hand for stack, hand in ranks if not stack}) > 1
    assert ranks == sorted(ranks, reverse=True)
    placed = sql("SELECT DISTINCT match_id FROM match_seats WHERE place IS NOT NULL")
    assert placed == sql("SELECT max(id) FROM matches")


def test_with_fresh_stacks_the_result_is_what_each_won():
    scenes = play(["caller", "caller"], shove, fresh_stacks=True, hands=12)
    totals = dict(sql("SELECT bot, sum(won) FROM results GROUP BY bot"))
    assert min(totals.values()) < -1000
    assert dict(standings(scenes)) == totals
    assert [won for _, won in standings(scenes)] == sorted(totals.values(), reverse=True)
    assert "type name won" in words(scenes["game_result_message"][0])


@pytest.mark.slow
@pytest.mark.parametrize("ante", [0, 3])
def test_the_pots_are_those_that_are_stored_and_nothing_reads_like_python(ante):
    bots = [f"{name}={native('shover.py', SHOVE)}" for name in "abcd"]
    scenes = play(bots, lambda _: FOLD, ante=ante, hands=25)
    results = list(map(words, scenes["round_result_message"]))
    pots = [
        re.search(r"Pot((?: \$\d+)+?)(?= \$\d+ goes| [^$])", x)[1].split(" $")[1:] for x in results
    ]
    assert [(sum(map(int, each)),) for each in pots] == sql("SELECT pot FROM hands ORDER BY id")
    assert {"SHOWDOWN" in told for told in results if "uncalled" in told} == {True, False}
    everything = " ".join(words(markup) for each in scenes.values() for markup in each)
    assert not re.findall(r"[][{}']|None|-1\b|ONEPAIR|HIGHCARD|hole-", everything)
    assert "Next to act: you" in everything
