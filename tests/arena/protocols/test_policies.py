"""A `--policy-out` file is a bot, wherever a bot is named."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import arena
from arena import ArenaError
from arena.cli import main
from arena.protocols.policies import read_policy
from tests.support.commands import by_label, hands_of, sql
from tests.support.programs import needs_bubblewrap

# Kuhn's equilibrium in which the first player never bets (Kuhn, 1950).
KUHN = {
    **{f"{rank}:": [0, 1, 0] for rank in "JQK"},
    "J:c": [0, 2 / 3, 1 / 3],
    "Q:c": [0, 1, 0],
    "K:c": [0, 0, 1],
    "J:r": [1, 0, 0],
    "Q:r": [2 / 3, 1 / 3, 0],
    "K:r": [0, 1, 0],
    "J:cr": [1, 0, 0],
    "Q:cr": [2 / 3, 1 / 3, 0],
    "K:cr": [0, 1, 0],
}
QUICK = {"game": "kuhn", "hands": 60, "seed": 1, "workers": 1}


def saved(table=KUHN, name="nash.json", encoding="utf-8"):
    Path(name).write_text(table if isinstance(table, str) else json.dumps(table), encoding)
    return name


def test_a_known_equilibrium_cannot_be_exploited():
    result = arena.exploit(saved(), game="kuhn", isolation="none")
    assert (result.bot, result.exact) == ("nash", True)
    assert result.exploitability == pytest.approx(0, abs=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("game", ["kuhn", "leduc"])
@pytest.mark.parametrize("bot", ["cfr", "random"])
def test_the_file_of_a_bot_is_that_bot(game, bot):
    first = arena.exploit(bot, game=game, policy_out="a.json")
    again = arena.exploit("a.json", game=game, policy_out="b.json", isolation="none")
    assert again.exploitability == pytest.approx(first.exploitability, abs=1e-9)
    written = [json.loads(Path(name).read_text()) for name in ("a.json", "b.json")]
    assert written[1] == {key: pytest.approx(row, abs=1e-9) for key, row in written[0].items()}


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ["process", pytest.param("sandbox", marks=needs_bubblewrap)])
def test_it_plays_the_same_hands_in_isolation_and_replays(isolation):
    arena.run_tournament([saved(), "random"], isolation="none", db="plain.db", **QUICK)
    arena.run_tournament([saved(), "random"], isolation=isolation, **QUICK)
    assert hands_of() == hands_of("plain.db")
    assert sql("SELECT count(*) FROM faults") == [(0,)]
    assert {decision.same for decision in arena.replay(40).decisions} == {True}


@pytest.mark.slow
def test_a_tournament_resumes_with_it_and_an_edit_is_a_new_version():
    first = arena.run_tournament([saved(), "random"], isolation="none", **QUICK)
    joined = arena.run_tournament(["caller"], resume=True, workers=1)
    assert by_label(joined)["nash"].version == by_label(first)["nash"].version
    assert by_label(joined)["nash"].hands == 2 * QUICK["hands"]
    edited = arena.run_tournament([saved(KUHN | {"K:": [0, 0, 1]})], resume=True, workers=1)
    assert by_label(edited)["nash"].version != by_label(first)["nash"].version


@pytest.mark.slow
def test_it_is_checked_compared_reviewed_and_played_against():
    quick = QUICK | {"isolation": "none"}
    report = arena.check_bot(saved(), isolation="none")
    assert (list(report.games), report.problems) == (["kuhn"], [])
    assert not arena.compare("nash.json", "random", aivat=True, **quick).faults
    assert arena.review("nash.json", **quick).loss_bb_per_100 == pytest.approx(0, abs=0.5)
    arguments = ["play", "nash.json", "--game=kuhn", "--hands=3"]
    assert "After 3 hands" in CliRunner().invoke(main, arguments, input="c\n" * 9).output
    assert sql("SELECT count(*) FROM faults") == [(0,)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_rounded_chances_and_suits_are_read_as_windows_saves_them(encoding):
    table = KUHN | {"J:c": [0, 0.66, 0.33], "Ks:": [0, 0.5, 0.5]}
    bot = read_policy(Path(saved(json.dumps(table, indent=2), encoding=encoding)))
    mix = bot.strategy(arena.spot("Js", "check", game="kuhn"), [("Js",)])
    assert [*mix.values()] == [pytest.approx([2 / 3]), pytest.approx([1 / 3])]
    assert bot.strategy(arena.spot("Ks", game="kuhn"), [("Ks",), ("Qs",)])[arena.CALL] == [0.5, 1]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "not valid JSON: Expecting value: line 1"),
        ("[" * 100_000, "not valid JSON"),
        (" " * 2**20 + "{}", "over the limit of 1 MB"),
        ("[]", "must be a JSON object"),
        ('{"K:": [0, 1, 0], "K:": [0, 0, 1]}', "'K:' more than once"),
        ({"standings": []}, "'standings' is no spot"),
        ({"K:": [0, 1, 0]}, "no chances for 'J:', which is a spot of kuhn"),
        (KUHN | {"KJ:cc/": [0, 1, 0]}, "which is a spot of leduc"),
        (KUHN | {"K:": [0.5, 0.5]}, "not three chances"),
        (KUHN | {"K:": [0, "1", 0]}, "not three chances"),
        (KUHN | {"K:": [0, 25, 75]}, "not three chances from 0 to 1"),
        (KUHN | {"K:": [0, float("nan"), 1]}, "not three chances"),
        (KUHN | {"K:": [0, 0.5, 0.4]}, "add up to 0.9"),
        (KUHN | {"K:": [0.5, 0.5, 0]}, "cannot fold there"),
        (KUHN | {"K:r": [0, 0, 1]}, "cannot raise there"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_bad_file_is_refused_before_anything_is_stored(table, message):
    with pytest.raises(ArenaError, match=f"nash.json is .*{message}"):
        arena.run_tournament([saved(table), "random"], **QUICK)
    assert not Path("arena.db").exists()


@pytest.mark.parametrize(
    ("bot", "game", "message"),
    [
        ("nash.json", "leduc", "nash does not play leduc. It plays kuhn"),
        ("nash.json:Tight", "kuhn", "is a policy, so it has no class"),
        ("nash.json,size=1", "kuhn", "has no option 'size'"),
        ("gone.json", "kuhn", "There is no file or folder gone.json"),
    ],
)
def test_a_file_that_is_named_wrongly_is_refused(bot, game, message):
    saved()
    with pytest.raises(ArenaError, match=message):
        arena.exploit(bot, game=game, isolation="none")
