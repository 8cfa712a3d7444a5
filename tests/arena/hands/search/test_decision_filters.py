import json
import re
import shlex
from collections import defaultdict
from html import unescape

import pytest

import arena
from arena import ArenaError, find_hands
from arena.hands.search.situations import facing_of, holding_of
from tests.support.databases import working_in
from tests.support.histories import SPLIT_POT, write_hands

HERE = {"seed": 1, "isolation": "none", "workers": 1}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with working_in(folder := tmp_path_factory.mktemp("decisions")):
        arena.run_tournament(["bluffer", "caller", "random"], seats=3, hands=450, **HERE)
        arena.run_tournament({"random": "caller", "bluffer": "bluffer"}, hands=300, **HERE)
        arena.run_tournament(["bluffer", "random"], game="leduc", hands=40, **HERE)
        arena.run_tournament(["flat17"], game="blackjack", seats=1, hands=20, **HERE)
        arena.import_hands(write_hands("one.phhs", SPLIT_POT))
    return folder


@pytest.fixture(autouse=True)
def _in_the_folder(folder, _in_an_empty_folder):
    with working_in(folder):
        yield


def seats(**filters):
    return {(row.id, row.bot) for row in find_hands(**filters)}


@pytest.mark.parametrize("tournament", [1, 3])
def test_the_filters_find_the_decisions_that_the_dealer_gives(tournament):
    expected = defaultdict(set)
    last = find_hands(tournament=tournament, limit=100)[-1].id
    for row in find_hands(tournament=tournament, limit=100):
        moves = arena.run_sql(
            "SELECT kind FROM actions WHERE hand_id = ? ORDER BY number", [row.id]
        )
        for (bot, view, _), move in zip(arena.read_decisions(row.id), moves, strict=True):
            last_to_act = all(view.folded[view.position + 1 :])
            for filters in (
                {"street": view.street, "action": move["kind"], "facing": facing_of(view)},
                {"holding": holding_of(view), "in_position": last_to_act},
            ):
                expected[tuple(filters.items())].add((row.id, bot))
    assert len(expected) >= 8
    for filters, wanted in expected.items():
        found = seats(tournament=tournament, **dict(filters))
        assert {each for each in found if each[0] <= last} == wanted, filters


def test_a_bet_is_named_as_players_name_it():
    lines = ["", "raise", "raise, raise", "raise, raise, raise, raise, raise"]
    named = [facing_of(arena.spot("AsKd", line)) for line in lines]
    assert named == ["no raise", "a raise", "a 3-bet", "a 6-bet"]
    named = [facing_of(arena.spot("Ks", line, game="leduc")) for line in lines[:3]]
    assert named == ["no bet", "a bet", "a raise"]


@pytest.mark.parametrize("flags", ["", "--tournament 2 --opponent bluffer --max-pot 150"])
def test_each_spot_gives_the_command_that_lists_exactly_its_hands(cli, flags):
    rows = json.loads(cli("stats", *flags.split(), "--json").stdout)
    spots = [spot for row in rows for spot in row["spots"]]
    commands = re.findall(r"^  arena (.*)", cli("stats", *flags.split()).stderr, re.MULTILINE)
    assert len(spots) >= (1 if flags else 10)
    assert flags or "SB only" in str(commands)
    for spot, command in zip(spots, commands, strict=True):
        listed = json.loads(cli(*shlex.split(command), "--json", "--limit", 1000).stdout)
        assert len(listed) == len(find_hands(**spot["filters"])) == spot["times"]
        assert spot["example"] in [row["id"] for row in listed]


def test_a_spot_has_no_filters_where_they_would_list_other_hands():
    spots = [spot for row in arena.read_stats(street="river") for spot in row["spots"]]
    assert spots
    assert not any(spot["filters"] for spot in spots)


@pytest.mark.slow
def test_the_report_gives_the_commands(cli, tmp_path):
    page = arena.write_report(tmp_path / "report.html", tournament=1).read_text("utf-8")
    found = re.findall(r'List all (\d+) with <code class="command">arena (.*?)</code>', page)
    assert len(found) > 5
    for times, command in found:
        listed = cli(*shlex.split(unescape(command)), "--json", "--limit", 1000).stdout
        assert len(json.loads(listed)) == int(times)


def test_statistics_exports_and_every_order_have_the_same_hands(tmp_path):
    for filters in (
        {"street": "flop", "action": "call", "holding": "no-pair"},
        {"game": "leduc", "facing": "bet"},
        {"action": "hit"},
    ):
        rows = find_hands(**filters)
        assert sum(row["hands"] for row in arena.read_stats(**filters)) == len(rows) > 3
        assert arena.export_hands(tmp_path / "out.jsonl", **filters) == len({x.id for x in rows})
        worst = find_hands(**filters, sort="result", reverse=True, limit=3)
        assert [x.won_bb for x in worst] == sorted(x.won_bb for x in rows)[:3]


def test_a_version_tells_apart_the_bots_of_one_label():
    rows = arena.read_stats(bot="random", game="holdem")
    counts = [len(seats(bot="random", game="holdem", version=x["version"][:6])) for x in rows]
    assert counts == [450, 300]
    assert {bot for _, bot in seats(version="imported")} == {"Zoë", "José", "Łukasz"}


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"action": "shove"}, "There is no action 'shove'. Choose from: fold"),
        ({"action": "fold", "game": "blackjack"}, "no action 'fold' in blackjack. It has hit"),
        ({"facing": "bet", "game": "blackjack"}, "Nobody bets in blackjack"),
        ({"facing": "no"}, "There is no facing 'no'. Choose from: no bet, no raise"),
        ({"holding": "weak"}, "There is no holding 'weak'"),
        ({"holding": "draw", "game": "leduc"}, "In leduc, filter by cards"),
        ({"version": "%", "bot": "caller"}, "No version of caller begins with '%'"),
    ],
)
def test_a_filter_that_means_nothing_is_refused(filters, message):
    with pytest.raises(ArenaError, match=message):
        find_hands(**filters)
