"""Poker sites' own histories are stored as they were played, or else are refused."""

import re
import subprocess
import sys
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

from arena import ArenaError, export_hands, import_hands
from arena.hands.formats.history import BadHandError
from arena.hands.formats.recognising import passages_in
from arena.hands.formats.recording import recording_of
from arena.hands.formats.replay import Replay
from tests.support.commands import sql
from tests.support.histories import SPLIT_POT, edited, write_hands
from tests.support.sites import ABSOLUTE, FULL_TILT, IPOKER, POKERSTARS, RESULTS, SITES

every_site = pytest.mark.parametrize("text", SITES.values(), ids=list(SITES))


def saved(text, encoding="utf-8"):
    Path("hands.txt").write_bytes(text.encode(encoding))
    return Path("hands.txt")


def read(text):
    (passage,) = passages_in(saved(text), None)
    return recording_of(Replay(passage.read()))


def results(recording):
    chip = float((recording.details or {}).get("chip", 1))
    won = [round(chips * chip, 2) for chips in recording.hand.won]
    return dict(zip(recording.labels, won, strict=True))


@every_site
def test_every_site_gives_the_same_hand(text):
    game, labels, hand, details = recording = read(text)
    assert results(recording) == RESULTS
    assert (game.name, labels, hand.seats) == ("holdem", ("Ann", "Bob", "Di", "Cy"), (0, 1, 3, 5))
    assert (hand.stacks, hand.pot, details["chip"]) == ((12000, 201, 1000, 1000), 449, "0.1")
    assert (hand.blinds, hand.antes, details["late_posts"]) == ((5, 10, 10, 0), (1, 1, 6, 1), [2])
    assert (hand.cards, hand.board) == (["KsKd", "AsAd", "????", "7c2d"], "Th9h2s3d4c")
    assert [move[1:] for move in game.unpack(hand.moves)] == [
        *((2, "raise", 40), (3, "fold", 0), (0, "raise", 11999), (1, "call", 200), (2, "fold", 0))
    ]
    assert details["tags"].items() >= {"year": "2021", "day": "4", "time": "05:06:07"}.items()


@every_site
@pytest.mark.parametrize(
    "names",
    [
        ("Bob folds", "Bob", "Bob: calls $1"),
        ("Total", "***", "Seat 9"),
        ("Zoë (1,000)", "<a & b>", "$5 [As Ks]"),
    ],
)
def test_odd_names(text, names):
    new = dict(zip(("Ann", "Bob", "Di"), names, strict=True))
    written = escape if text is IPOKER else str
    renamed = re.sub(r"\b(Ann|Bob|Di)\b", lambda name: written(new[name[0]]), text)
    renamed = renamed.replace(f"{new['Bob']}: {new['Ann']} folds\n", "")  # chat, or so it was
    assert results(read(renamed)) == {new.get(name, name): won for name, won in RESULTS.items()}


@every_site
def test_a_hand_that_is_cut_off_anywhere_is_never_misread(text):
    for length in [*range(len(text) - 150, len(text)), *range(400, len(text), 41)]:
        try:
            assert results(read(text[:length])) == RESULTS
        except BadHandError:
            continue


@pytest.mark.parametrize(
    "save",
    [
        lambda hands: "".join(hands),
        lambda hands: "".join(f"\ufeff{hand.strip()}" for hand in hands),
        lambda hands: "Your hands:\n\n" + "\n\n\n".join(hands).replace("\n", " \r\n"),
        lambda hands: "".join(hands).replace("\n", "\n\n\n  "),
        lambda hands: "".join(hands).replace("\n", "\r"),
        lambda hands: "".join(hands).replace(" ", "\xa0"),
    ],
)
def test_files_as_people_save_them(save):
    assert import_hands(saved("\n\n".join(SITES.values()))).kept == 6
    summary = import_hands(saved(save(SITES.values())))
    assert (summary.kept, summary.known, summary.refusals) == (0, 6, [])


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_gets_a_message(encoding):
    with pytest.raises(ArenaError, match="Save it as UTF-8"):
        import_hands(saved(POKERSTARS.replace("$", "€"), encoding))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (" Hold'em", " 6+ Hold'em", "its game is not"),
        (" Hold'em No", " 5 Card Omaha Pot", "its game is not"),
        (" Hold'em No", " Omaha Hi/Lo Pot", "its game is not"),
        ("\n*** RIVER", "\n*** FIRST RIVER", "it was run twice"),
        ("Bob collected", "Ann cashed out the hand for $3\nBob collected", "a player cashed out"),
        ("$43.40 from", "$42.40 from", "come to 44.90, but 42.40 is collected and 1.50 is raked"),
        ("Bob collected", "Ann collected", "but the dealer has"),
        ("Cy: folds\n", "", "'Ann: raises .*': it is p4's turn"),
        ("Di: posts small & big blinds", "Di: pays", "its bets come to 44.40"),
        ("Bob: posts big blind $1\n", "", "nobody posts a big blind"),
        ("Di ($100", "Di ($1.0.0", "cannot be read"),
        ("Seat 3: Eve", "Seat 3: Ann", "the same name"),
        ("Aces\n", "Aces\n" + POKERSTARS.partition("\n")[2], "it runs into another hand"),
    ],
)
def test_what_would_be_misread_is_refused(old, new, reason):
    with pytest.raises(BadHandError, match=reason):
        read(edited((old, new), text=POKERSTARS))


def test_a_refused_hand_is_named_and_the_rest_are_kept(cli):
    saved(FULL_TILT + POKERSTARS[:-400])
    assert cli("import", "hands.txt", status=1).stdout.splitlines()[:2] == [
        "hands.txt: line 34: it is cut off, or does not say who won what",
        "Kept 1 hand as tournament 1, skipped 0 already stored, and refused 1.",
    ]


def test_a_mucked_hand_is_known_but_not_shown():
    mucks = ("Ann: shows [Ks Kd] (a pair of Kings)", "Ann: mucks hand")
    recording = read(edited(mucks, ("showed [Ks Kd] and lost", "mucked [Ks Kd]"), text=POKERSTARS))
    assert (recording.hand.cards[0], recording.details["mucked"]) == ("KsKd", [0])


def test_a_cap_is_the_most_that_is_in_play():
    cap = ("$1.00 USD", "$1.00 - $30 Cap -  USD"), ("$1,195.90 to $1,199.90", "$25.90 to $29.90")
    assert read(edited(*cap, text=POKERSTARS)).hand.stacks == (300, 201, 300, 300)


def test_a_raise_that_nobody_can_answer_is_a_call():
    shallow = ("Bob ($20.10", "Bob ($2,000"), ("Bob: calls $19", "Bob: raises $800 to $1,999.90")
    won = ("collected $43.40", "collected $2,403.20")
    recording = read(edited(*shallow, won, text=POKERSTARS))
    assert recording.game.unpack(recording.hand.moves)[3] == ("preflop", 1, "call", 11999)
    assert results(recording) == RESULTS | {"Ann": -1200, "Bob": 1203.2}


def test_a_walk_whose_pot_counts_the_uncalled_blind():
    heading = "".join(ABSOLUTE.splitlines(keepends=True)[:5])
    play = "Ann - Posts small blind $0.50\nBob - Posts big blind $1\nCy - Folds\nAnn - Folds\n"
    walk = f"{heading}{play}Bob Collects $1.50 from main pot\nTotal Pot($1.50)\n"
    assert results(read(walk)) == {"Ann": -0.5, "Bob": 0.5, "Cy": 0}


def test_older_ipoker_winnings_count_an_uncalled_bet():
    old = ("<client_version>22.1</client_version>", ""), ('win="0€" bet="1 ', 'win="1.179,90€" x="')
    assert results(read(edited(*old, text=IPOKER))) == RESULTS


def test_a_tournament_hand_with_a_blind_that_is_short():
    text = """PokerStars Hand #7: Tournament #8, $1+$0.10 USD Hold'em No Limit - Level V (75/150)
        Table '8 1' 9-max Seat #2 is the button
        Seat 2: Ann (2,500 in chips, $1 bounty)
        Seat 5: Bob (100 in chips, $1 bounty)
        Ann: posts small blind 75
        Bob: posts big blind 100 and is all-in
        Ann: folds
        Bob collected 150 from pot
        Total pot 150 | Rake 0"""
    recording = read(text)
    assert (recording.hand.big_blind, results(recording)) == (150, {"Ann": -75, "Bob": 75})


def test_a_sites_hand_keeps_its_number_and_time_through_an_export():
    import_hands(saved(POKERSTARS + FULL_TILT))
    for form in ("pokerstars", "phh"):
        export_hands("out.txt", format=form)
        assert import_hands("out.txt").known == 2
    assert sql("SELECT deal FROM hands") == [(1001,), (1002,)]


def test_without_pokerkit_only_sites_need_it():
    program = """if True:
        import sys
        sys.modules["pokerkit"] = None
        import arena
        summary = arena.import_hands(["a.phhs", "hands.txt"])
        arena.export_hands("out.txt", format="pokerstars")
        print(summary.kept, summary.refusals[0].reason)"""
    write_hands("a.phhs", SPLIT_POT), saved(POKERSTARS)
    said = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert re.fullmatch(r'1 hands.txt .* needs PokerKit.* pip install "\.\[sites\]"\n', said)
