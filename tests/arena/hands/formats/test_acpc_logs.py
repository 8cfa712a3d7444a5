"""PokerKit is the oracle in both directions."""

import re
from pathlib import Path

import pytest
from pokerkit import FixedLimitTexasHoldem, HandHistory, NoLimitTexasHoldem

from arena import ArenaError, run_tournament
from arena.games.rules import Rules
from arena.hands.formats.exporting import export_hands
from arena.hands.formats.importing import import_hands
from arena.protocols.acpc.games import definition_of
from tests.support.commands import sql
from tests.support.histories import PLURIBUS, edited, stored_hands, write_hands

NO_LIMIT = """\
# name/game/hands/seed final holdem.nolimit.2p.reverse_blinds.game 3 0
#--t_response 600000
STATE:0:r250c/cr750c/r1750f:AsKd|7h7c/Ah9d2c/4s:750|-750:Ann|Bob
STATE:1:r300r20000c///:QsQd|AcKc/2d5h9s/Jd/3c:20000|-20000:Bob|Ann
STATE:2:f:|:50|-50:Ann|Bob
SCORE:-19200|19200:Ann|Bob
"""


def write(text, name="match.log"):
    Path(name).write_bytes(text.encode())
    return name


def states(text):
    return re.findall("^STATE:.*", text, re.MULTILINE)


def test_the_competitions_no_limit_game_needs_no_options(cli):
    cli("import", write(NO_LIMIT))
    assert sql("SELECT bot, sum(won) FROM results GROUP BY bot") == [
        ("Ann", -19200),
        ("Bob", 19200),
    ]
    bets = sql("SELECT street, amount FROM actions WHERE hand_id = 1 AND kind IN ('bet', 'raise')")
    assert bets == [("preflop", 250), ("flop", 500), ("turn", 1000)]
    assert sql("SELECT cards FROM seats WHERE hand_id = 3") == [("????",), ("????",)]
    assert cli("export", "--format", "acpc").stdout.splitlines() == [
        "# arena: holdem, 2 seats, blinds 50/100, stacks 20000",
        *NO_LIMIT.splitlines()[2:],
    ]
    assert (
        import_hands(
            write("\ufeff" + NO_LIMIT.split("600000\n")[1].replace("\n", " \r\n\r\n"))
        ).known
        == 3
    )


@pytest.mark.parametrize(
    ("line", "game", "won"),
    [
        ("f:AsKd|7h7c:5|-5:a|b", "limit", [5, -5]),
        ("rrc/crc/rc/crf:AsKd|7h7c/Ah9d2c/4s/5s:-60|60:a|b", "limit", [-60, 60]),
        ("cfc/cc/cc/cc:7c2d|AsKd|AhKc/Ad9h8s/4c/3d:-5|2.5|2.5:a|b|c", "limit", [-5, 2.5, 2.5]),
        (
            "r201cffcc/cccc/cccc/cccc:AsKd|7c2d|AhKc|AcKs|2h2s|5h5s/Ad9h8s/4c/Qd:"
            "67|-201|67|67|0|0:a|b|c|d|e|f",
            "holdem",
            [67, -201, 67, 67, 0, 0],
        ),
        (
            "ccffcc/cccc/cccc/cccc:AsKd|7c2d|AhKc|AcKs|2h2s|5h5s/Ad9h8s/4c/Qd:"
            "33.333333|-100|33.333333|33.333333|0|0:a|b|c|d|e|f",
            "holdem",
            [33.333333, -100, 33.333333, 33.333333, 0, 0],
        ),
    ],
)
def test_the_game_is_told_from_the_log_and_splits_stay_as_logged(cli, line, game, won):
    summary = import_hands(write(f"STATE:0:{line}\n"))
    assert (summary.kept, summary.raked, summary.refusals) == (1, 0, [])
    assert sql("SELECT game FROM matches") == [(game,)]
    assert [each for (each,) in sql("SELECT won FROM seats")] == won
    assert states(cli("export", "--format", "acpc").stdout) == [f"STATE:0:{line}"]


def test_a_log_may_spell_actions_and_cards_as_the_reference_code_reads_them():
    import_hands(write(NO_LIMIT))
    respelt = edited(("r250c/cr750c/r1750f:AsKd", "R250C/kb750c/B1750F:aSKD"), text=NO_LIMIT)
    assert import_hands(write(respelt)).known == 3


def test_other_stakes_are_refused_whole_until_the_game_is_given(cli):
    write(2 * NO_LIMIT.replace("20000", "5000"))
    message = cli("import", "match.log", status=2).stderr
    assert "a stack of 5000" in message
    assert "--game-file" in message
    assert not Path("arena.db").exists()
    write(definition_of(Rules("holdem", 2, 5000, 50, 100, 0)), "short.game")
    assert "Kept 6 hands" in cli("import", "match.log", "--game-file", "short.game").stdout
    with pytest.raises(ArenaError, match="a blind of 1,"):
        import_hands(write(2 * "STATE:2:f:|:1|-1:Ann|Bob\n"))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("r250c", "r150c", "action 1 'r150': the legal actions are"),
        ("r250c", "rc", "action 1 'r': this is not an action in this game"),
        ("r1750f", "r1750", "it stops before the hand is over"),
        ("c/cr750", "cc/r750", "the flop is due"),
        ("/4s", "", "different numbers of streets"),
        ("/4s", "/As", "As is dealt twice"),
        ("7h7c", "7h1c", "'1c' is not a card"),
        ("750|-750", "700|-700", "the dealer has"),
        ("750|-750", "740|-750", "the dealer has"),
        ("750|-750", "750|lost", "the result 'lost' is not an amount"),
        ("-750:Ann|Bob", "-750:Ann", "it has names for 1 players, not 2"),
        (":750|-750:Ann|Bob", "", "it is not STATE:hand:betting:cards:results:names"),
    ],
)
def test_a_bad_line_is_named_and_the_rest_are_kept(old, new, reason):
    summary = import_hands(write(edited((old, new), text=NO_LIMIT)))
    (refusal,) = summary.refusals
    assert (summary.kept, refusal.file, refusal.place) == (2, "match.log", "line 3")
    assert reason in refusal.reason


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "seats", "stack"), [("holdem", 2, 200), ("holdem", 6, 47), ("limit", 3, 95)]
)
def test_exported_logs_replay_in_pokerkit_and_import_back(game, seats, stack):
    bots = ["Zoë|1=random", "bluffer"]
    board = run_tournament(bots, game=game, seats=seats, hands=30, stack=stack, seed=1, workers=1)
    export_hands("out.log")
    assert import_hands("out.log").known == board.hands
    assert import_hands("out.log", "other.db").kept == board.hands
    assert stored_hands("other.db") == stored_hands()

    kind, sizes = (
        (NoLimitTexasHoldem, [10]) if game == "holdem" else (FixedLimitTexasHoldem, [10, 20])
    )
    table = kind((), True, 0, (5, 10), *sizes)
    text = Path("out.log").read_text("utf-8")
    histories = list(HandHistory.from_acpc_protocol(table, stack, text, error_status=True))
    assert len(histories) == board.hands
    for history in histories:
        *_, end = history
        assert end.payoffs == history.user_defined_fields["_results"]


@pytest.mark.skipif(not PLURIBUS.exists(), reason="the Pluribus hands are not beside the checkout")
def test_pluribus_logs_are_the_same_hands_as_their_phh(cli):
    text = PLURIBUS.read_text().partition("[151]")[0]
    lines = [history.to_pluribus_protocol() for history in HandHistory.loads_all(text)]
    assert import_hands(write(text, "some.phhs")).kept == 150
    assert import_hands(write("\n".join(lines))).known == 150
    assert states(cli("export", "--format", "acpc").stdout) == [
        re.sub(r"\.0\b", "", line) for line in lines
    ]


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        ([("[0, 0, 0]", "[1, 1, 1]"), ("95, 103, 102", "94, 103, 103")], "it has antes"),
        ([("[100,", "[200,"), ("[95,", "[195,")], "its stacks are unequal"),
        ([("103, 102", "101, 101")], "it was raked"),
        ([("p3 sm AhKc", "p3 sm"), ("103, 102", "125, 80")], "it was decided by a muck"),
    ],
)
def test_a_hand_that_a_log_cannot_express_stops_the_export(cli, edits, reason):
    import_hands(write_hands("a.phhs", edited(*edits)))
    write("precious", "out.log")
    assert (
        f"hand 1, of tournament 1: {reason}" in cli("export", "--out", "out.log", status=2).stderr
    )
    assert Path("out.log").read_text() == "precious"
