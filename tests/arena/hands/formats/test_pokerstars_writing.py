"""Exported PokerStars text has the site's form, and PokerKit and the arena read it back."""

import io
import re
from pathlib import Path
from random import Random

import pytest
from pokerkit import HandHistory
from pokerkit.notation import PokerStarsParser

from arena import ArenaError, export_hands, import_hands, run_tournament
from arena.games import GAMES
from arena.games.hand_names import name_hand
from arena.games.rules import Rules
from arena.hands.formats.pokerstars_writing import _in_their_words, write_pokerstars
from tests.support.commands import sql
from tests.support.hands import as_stored, awkward_hand, described, play_out
from tests.support.histories import heads_up, stored_hands, write_hands

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pokerkit")

SIDE_POTS = """
variant = 'NT'
ante_trimming_status = true
antes = [1, 1, 1, 1, 1]
blinds_or_straddles = [5, 10, 0, 0, 0]
min_bet = 10
starting_stacks = [200, 101, 41, 300, 150]
seats = [4, 6, 1, 2, 3]
players = ['ann', 'bob', 'cy', 'di', 'ed']
actions = [
  'd dh p1 KsKd', 'd dh p2 QsQd', 'd dh p3 AsAd', 'd dh p4 5c4c', 'd dh p5 7h2d',
  'p3 cbr 40', 'p4 cc', 'p5 f', 'p1 cc', 'p2 cbr 100', 'p4 cc', 'p1 cc',
  'd db 2c2h9s', 'p1 cc', 'p4 cbr 199', 'p1 cc', 'd db Td', 'd db 3s',
]
"""
SIDE_POTS_TEXT = """\
PokerStars Hand #1:  Hold'em No Limit ($5/$10 USD) - 2020/01/01 0:00:01 ET
Table 'Arena 1' 6-max Seat #3 is the button
Seat 1: cy ($41 in chips)
Seat 2: di ($300 in chips)
Seat 3: ed ($150 in chips)
Seat 4: ann ($200 in chips)
Seat 6: bob ($101 in chips)
cy: posts the ante $1
di: posts the ante $1
ed: posts the ante $1
ann: posts the ante $1
bob: posts the ante $1
ann: posts small blind $5
bob: posts big blind $10
*** HOLE CARDS ***
Dealt to cy [As Ad]
Dealt to di [5c 4c]
Dealt to ed [7h 2d]
Dealt to ann [Ks Kd]
Dealt to bob [Qs Qd]
cy: raises $30 to $40 and is all-in
di: calls $40
ed: folds
ann: calls $35
bob: raises $60 to $100 and is all-in
di: calls $60
ann: calls $60
*** FLOP *** [2c 2h 9s]
ann: checks
di: bets $199 and is all-in
ann: calls $99 and is all-in
Uncalled bet ($100) returned to di
*** TURN *** [2c 2h 9s] [Td]
*** RIVER *** [2c 2h 9s Td] [3s]
*** SHOW DOWN ***
di: shows [5c 4c] (a pair of Deuces)
ann: shows [Ks Kd] (two pair, Kings and Deuces)
ann collected $198 from side pot-2
bob: shows [Qs Qd] (two pair, Queens and Deuces)
ann collected $180 from side pot-1
cy: shows [As Ad] (two pair, Aces and Deuces)
cy collected $165 from main pot
*** SUMMARY ***
Total pot $543 Main pot $165. Side pot-1 $180. Side pot-2 $198. | Rake $0
Board [2c 2h 9s Td 3s]
Seat 1: cy showed [As Ad] and won ($165) with two pair, Aces and Deuces
Seat 2: di showed [5c 4c] and lost with a pair of Deuces
Seat 3: ed (button) folded before Flop (didn't bet)
Seat 4: ann (small blind) showed [Ks Kd] and won ($378) with two pair, Kings and Deuces
Seat 6: bob (big blind) showed [Qs Qd] and lost with two pair, Queens and Deuces



"""


class WithAntes(PokerStarsParser):
    """PokerKit's parser leaves its pattern for this site's antes unset. This sets only that."""

    ANTE_POSTING = re.compile(r"(?P<player>.+): posts the ante \$(?P<ante>[0-9.]+)")


def text_of(*hands):
    write_pokerstars(file := io.StringIO(), hands)
    return file.getvalue()


def exported():
    export_hands("out.txt", format="pokerstars")
    return Path("out.txt").read_text("utf-8")


def played(rng, hand):
    play_out(rng, hand)
    return as_stored(hand)


def test_a_hand_line_for_line():
    import_hands(write_hands("a.phhs", SIDE_POTS))
    assert exported() == SIDE_POTS_TEXT


def test_a_raked_hand_in_cents_with_no_showdown():
    actions = "d dh p1 ????, d dh p2 AsKs, p2 cbr 22.5, p1 cc, d db 2c3d4h, p1 cbr 30, p2 f"
    import_hands(write_hands("a.phhs", heads_up(actions, winnings=[43.1, 0])))
    assert exported().strip().splitlines()[4:] == [
        "p2: posts small blind $5",
        "p1: posts big blind $10",
        "*** HOLE CARDS ***",
        "Dealt to p2 [As Ks]",
        "p2: raises $12.50 to $22.50",
        "p1: calls $12.50",
        "*** FLOP *** [2c 3d 4h]",
        "p1: bets $30",
        "p2: folds",
        "Uncalled bet ($30) returned to p1",
        "p1 collected $43.10 from pot",
        "p1: doesn't show hand",
        "*** SUMMARY ***",
        "Total pot $45 | Rake $1.90",
        "Board [2c 3d 4h]",
        "Seat 1: p1 (big blind) collected ($43.10)",
        "Seat 2: p2 (button) (small blind) folded on the Flop",
    ]


@pytest.mark.parametrize(
    ("cards", "words"),
    [
        ("As Kd 9c 7h 2d", "high card Ace"),
        ("3s 3d 3c 7h 2d", "three of a kind, Threes"),
        ("As 2d 3c 4h 5d", "a straight, Ace to Five"),
        ("9s 7s 5s 4s 2s", "a flush, Nine high"),
        ("6s 6d 6c 2h 2d", "a full house, Sixes full of Deuces"),
        ("4s 4d 4c 4h 2d", "four of a kind, Fours"),
        ("9s 8s 7s 6s 5s", "a straight flush, Five to Nine"),
        ("As Ks Qs Js Ts", "a Royal Flush"),
    ],
)
def test_names_of_hands(cards, words):
    assert _in_their_words(name_hand(tuple(cards.split()), ())) == words


@pytest.mark.slow
@pytest.mark.usefixtures("quick_pokerkit")
@pytest.mark.parametrize("ante", [0, 2])
def test_pokerkit_reaches_the_same_stacks(ante):
    rng, game, texts = Random(ante), GAMES["holdem"], []
    for seats in [*range(2, 10)] * 12:
        stacks = tuple(rng.randint(3, rng.choice([60, 300])) for _ in range(seats))
        setup = Rules("holdem", seats, 100, 5, 10, ante).setup(tuple(range(seats)), stacks)
        stored = played(rng, game.start(setup, game.shuffle(rng.getrandbits(512), seats)))
        texts.append(text := text_of(stored))
        parse = WithAntes() if ante else HandHistory.from_pokerstars
        (history,) = parse(text, error_status=True)
        assert history.players == stored.labels
        won = stored.hand.won
        assert list(history)[-1].stacks == [*map(sum, zip(stacks, won, strict=True))], text
    for sign in ("from side pot-2", "from main pot", "Uncalled bet", "from pot"):
        assert sum(sign in text for text in texts) > 10


def test_pokerkit_skips_antes_without_the_pattern_that_the_manual_gives():
    import_hands(write_hands("a.phhs", heads_up("p2 f").replace("[0, 0]", "[1, 1]")))
    (usual,), (mended,) = HandHistory.from_pokerstars(exported()), WithAntes()(exported())
    assert [list(each)[-1].payoffs for each in (usual, mended)] == [[5, -5], [6, -6]]


@pytest.mark.parametrize("game", ["holdem", "limit", "omaha"])
def test_the_arena_reads_back_the_same_hands(game):
    rng = Random(1)
    hands = [played(rng, awkward_hand(rng, game))._replace(id=number) for number in range(120)]
    Path("out.txt").write_text(text := text_of(*hands))
    assert import_hands("out.txt").refusals == []
    columns = "stack, cards, won, moves, pot"
    assert sql(f"SELECT {columns} FROM hands JOIN seats ON hand_id = id ORDER BY id, position") == [
        (*seat, hand.moves, hand.pot)
        for hand in (each.hand for each in hands)
        for seat in zip(hand.stacks, hand.cards, hand.won, strict=True)
    ]
    assert re.search(r"posts big blind \S+ and is all-in", text)


def test_labels_stay_text():
    labels = [
        *("same", "same", "same_2", "same 2", "Total", "***", "Seat 1", "Dealt to same [As Ks]"),
        *("same: folds", "x ($5 in chips)", "same collected $9 from pot", 'a said, "b"', "Zoë $5"),
        *("PokerStars Hand #1: x", "*** FLOP *** [2c 3c 4c]", "Total pot $1 | Rake $1"),
    ]
    rng, game = Random(2), GAMES["holdem"]
    setup = Rules("holdem", 8, 100, 5, 10, 0).setup(tuple(range(8)))
    for number, some in enumerate((labels[:8], labels[8:], labels[::2])):
        hand = game.start(setup, game.shuffle(rng.getrandbits(512), 8))
        stored = played(rng, hand)._replace(labels=some)
        Path("out.txt").write_text(text := text_of(stored), "utf-8")
        (history,) = HandHistory.from_pokerstars(text, error_status=True)
        assert list(history)[-1].stacks == [100 + won for won in stored.hand.won]
        assert import_hands("out.txt", db=(db := f"{number}.db")).refusals == []
        seats = "SELECT label, won FROM seats JOIN entries ON id = entry_id ORDER BY position"
        assert sql(seats, db=db) == list(zip(history.players, stored.hand.won, strict=True))
    assert history.players[:3] == ["same", "same_2", "Total"]


@pytest.mark.slow
def test_a_tournament_goes_out_and_comes_back(cli):
    options = {"seed": 1, "workers": 1, "isolation": "none"}
    run_tournament(["random", "caller", "a=random"], seats=3, hands=12, ante=1, **options)
    cli("export", "--format", "pokerstars", "--out", "out.txt")
    assert import_hands("out.txt", db="new.db").refusals == []

    def without_numbers(db=None):
        return sorted(row[:1] + row[2:] for row in stored_hands(db))

    assert without_numbers("new.db") == without_numbers()
    export_hands("again.txt", db="new.db", format="pokerstars")
    assert Path("again.txt").read_text() == Path("out.txt").read_text()


@pytest.mark.parametrize("game", ["leduc", "short-deck", "blackjack"])
def test_a_game_that_the_format_lacks(game):
    stored = played(rng := Random(0), awkward_hand(rng))._replace(description=described(game))
    with pytest.raises(
        ArenaError, match=f"cannot express hand .*: its game is {game}. Use --format"
    ):
        text_of(stored)


def test_unknown_stacks_cannot_be_written():
    import_hands(write_hands("a.phhs", heads_up("p2 f", "inf, inf")))
    with pytest.raises(ArenaError, match="its stacks are unknown"):
        exported()
