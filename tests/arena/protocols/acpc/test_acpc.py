import json
import shutil
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest
from pokerkit import HandHistory

from arena import CALL, FOLD, ArenaError, check_bot, raise_to, run_tournament
from arena.games import GAMES
from arena.games.rules import Rules
from arena.hands.formats.phh_writing import phh_text
from arena.protocols.acpc.games import definition_of, read_definition
from arena.protocols.acpc.states import action_from, parse_state, states_of
from tests.support.bots import native, write
from tests.support.commands import by_label, notes_of, sql
from tests.support.hands import as_stored, play_out
from tests.support.programs import needs_bubblewrap


def program(style):
    shutil.copy(Path(__file__).parents[3] / "support/acpc_player.py", "player.py")
    return f"acpc:{sys.executable} player.py {style}"


@pytest.mark.slow
@pytest.mark.parametrize(("game", "seats"), [("holdem", 2), ("holdem", 6), ("limit", 3)])
def test_states_equal_pokerkits_and_read_back(game, seats):
    rules, compared = Rules(game, seats, 1000, 5, 10, 0), 0
    for seed in range(100):
        rng = Random(seed)
        cards = GAMES[game].shuffle(rng.getrandbits(512), seats)
        hand = GAMES[game].start(rules.setup(tuple(range(seats))), cards)
        if any(action.kind == "fold" and not view.to_call for view, action in play_out(rng, hand)):
            continue
        position = seed % seats
        ours = list(states_of(hand.outcome(position, hand.result()), 7, start=0))
        history = HandHistory.loads(phh_text(as_stored(hand)))
        theirs = [
            text.strip() for way, text in history.to_acpc_protocol(position, 7) if way == "S->"
        ]
        assert ours == theirs
        assert parse_state(ours[-1], rules).hand.result() == hand.result()
        compared += 1
    assert compared > 60


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ["auto", pytest.param("sandbox", marks=needs_bubblewrap)])
def test_a_program_plays_and_hears_every_state(isolation):
    board = run_tournament([program("c"), "bluffer"], hands=20, isolation=isolation, workers=1)
    assert [(row.faults, row.bb_per_100) for row in board.standings] == [(0, 0)] * 2
    assert ":r20c/cr30c/cr40c/cr50:" in "".join(notes_of("outputs", "player"))


@pytest.mark.slow
def test_the_others_keep_to_what_the_protocol_can_carry():
    bots = [program("r"), "bluffer", native("folder.py", "return FOLD")]
    run_tournament(bots, game="limit", hands=4, workers=1)
    query = "SELECT max(amount) FROM actions JOIN results USING (hand_id) WHERE street = 'preflop'"
    assert sql(f"{query} AND bot = 'player'") == [(40,)]  # three raises
    run_tournament([program("c"), "folder.py"], hands=4, workers=1, db="free.db")
    assert sql("SELECT DISTINCT street FROM actions WHERE kind = 'fold'", db="free.db") == [
        ("preflop",)
    ]
    assert sql("SELECT count(*) FROM hands WHERE showdown", db="free.db") == [(2,)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("style", "kind"), [("quit", "crash"), ("x", "illegal"), ("r1", "resized")]
)
def test_a_programs_faults_are_its_own(style, kind):
    board = by_label(run_tournament([program(style), "caller"], hands=4, workers=1))
    assert (list(board["player"].fault_counts), board["caller"].faults) == ([kind], 0)


@pytest.mark.parametrize(
    ("tokens", "action"),
    [
        (["c", "C", "k", "K", "c0", "c100", "check", "Call", "c:thinking"], CALL),
        (["f", "F", "f0", "fold"], FOLD),
        (
            ["r300", "R300", "b300", "B300", "r 300", "r+300", "r300.0", "r300 # value"],
            raise_to(300),
        ),
    ],
)
def test_answers_are_read_as_the_reference_dealer_reads_them(tokens, action):
    view = parse_state("MATCHSTATE:1:0::|Td9s", Rules("holdem", 2, 20_000, 50, 100, 0)).hand.view()
    assert [action_from(token, view) for token in tokens] == [action] * len(tokens)


@pytest.mark.slow
@pytest.mark.parametrize(("style", "kinds"), [("K:why", {"call", "check"}), ("bet", {"raise"})])
def test_a_program_may_spell_its_answers_in_other_ways(style, kinds):
    board = run_tournament([program(style), "caller"], game="limit", hands=2, seed=1, workers=1)
    assert by_label(board)["player"].faults == 0
    query = "SELECT kind FROM actions JOIN results USING (hand_id, position) WHERE bot = 'player'"
    assert {kind for (kind,) in sql(f"{query} AND actions.street = 'preflop'")} == kinds


@pytest.mark.parametrize("options", [{"ante": 1}, {"format": "freezeout"}])
def test_games_that_the_protocol_cannot_describe_are_refused(options):
    with pytest.raises(ArenaError, match="player speaks ACPC"):
        run_tournament([program("c"), "caller"], **options)


def scripted_dealer(listener, states):
    with listener.accept()[0] as connection:
        connection.sendall("".join(f"{state}\r\n" for state in states).encode())
        connection.shutdown(socket.SHUT_WR)
        return connection.makefile().read().split()


def test_our_bot_sits_at_a_dealer(cli):
    states = [
        "MATCHSTATE:0:0::Td9s|",
        "MATCHSTATE:0:0:r250:Td9s|",
        "MATCHSTATE:0:0:r250r400:Td9s|",
        "MATCHSTATE:0:0:r250r400c/:Td9s|/2c8c3h",
        "MATCHSTATE:0:0:r250r400c/r500:Td9s|/2c8c3h",
        "MATCHSTATE:0:0:r250r400c/r500r20000:Td9s|/2c8c3h",
        "MATCHSTATE:0:0:r250r400c/r500r20000c//:Td9s|7d7h/2c8c3h/9c/Kh",
    ]
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as threads:
        heard = threads.submit(scripted_dealer, listener, states)
        score = json.loads(cli("acpc", "bluffer", *listener.getsockname(), "--json").stdout)
    answers = [f"{states[1]}:r400", f"{states[3]}:r500", f"{states[5]}:c"]
    assert heard.result() == ["VERSION:2.0.0", *answers]
    assert score == {"bot": "bluffer", "hands": 1, "won": 20_000, "faults": 0}


def test_a_dealer_of_another_game_is_explained(cli):
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as threads:
        threads.submit(scripted_dealer, listener, ["MATCHSTATE:0:0:r:Td9s|"])
        assert "--game-file" in cli("acpc", "caller", *listener.getsockname(), status=2).stderr


@pytest.mark.parametrize(
    "rules", [Rules("holdem", 3, 400, 1, 2, 0), Rules("limit", 2, 1000, 5, 10, 0)]
)
def test_game_definitions(rules):
    text = definition_of(rules)
    assert read_definition(Path(write("a.game", f"\ufeff# ours\n\n{text.upper()}"))) == rules
    with pytest.raises(ArenaError, match="numRanks must be 13"):
        read_definition(Path(write("b.game", text.replace("13", "3"))))


@pytest.mark.slow
def test_check_deals_a_program_only_what_the_protocol_can_carry():
    strict = write(
        "strict.py",
        """
        import socket, sys
        dealer = socket.create_connection((sys.argv[1], int(sys.argv[2])))
        dealer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        dealer.sendall(b"VERSION:2.0.0\\r\\n")
        for state in dealer.makefile():
            assert state.split(":")[3].split("/")[0].count("r") <= 3
            dealer.sendall(f"{state.strip()}:c\\r\\n".encode())
        """,
    )
    assert check_bot(f"acpc:{sys.executable} {strict}", game="limit").problems == []
