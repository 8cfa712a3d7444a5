"""Turning a checked history into the record that is stored, and knowing it when it comes again."""

import hashlib
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from arena.engine.matches.description import description_of
from arena.games import GAMES
from arena.games.cards import UNKNOWN
from arena.games.holdem import BOARD_SIZES
from arena.hands.formats.history import BadHandError
from arena.hands.formats.replay import Replay
from arena.hands.formats.results import pot_of, results_of, with_dead_blind
from arena.hands.formats.showdowns import cards_that_play
from arena.plugins.syntax import fits_a_label
from storage.records import GameRecord, HandRecord

MAX_NAME_LENGTH = 200
MAX_CHIPS = 10**15  # in a hand: results are stored as doubles, and moves in 64 bits


class Recording(NamedTuple):
    game: GameRecord
    labels: Sequence[str]  # by position
    hand: HandRecord
    details: dict[str, Any] | None

    def identity(self) -> bytes:
        """Hash what happened, leaving out seats and results, since formats differ on them."""
        hand, details = self.hand, self.details or {}
        names = map(_plain, self.labels)
        facts = (
            (self.game.name, hand.deal, hand.board, hand.moves),
            [*zip(names, hand.stacks, hand.blinds, hand.antes, hand.cards, strict=True)],
            (details.get("chip"), details.get("tags")),
        )
        return hashlib.blake2b(ascii(facts).encode(), digest_size=12).digest()


def recording_of(replay: Replay) -> Recording:
    """Build a hand's record. Raises `BadHandError` unless the dealer can play it to its end."""
    replay = with_dead_blind(replay)
    history, hand, setup = replay.recorded, replay.hand, replay.hand.setup
    if not replay.is_over:
        raise BadHandError("it stops before the hand is over")
    if hand.pot >= MAX_CHIPS:
        raise BadHandError(f"it is played for {MAX_CHIPS:,} chips of {history.chip} or more")
    # Less is dealt than is due when an all-in player mucks at once.
    street = [street for street, size in BOARD_SIZES.items() if size <= len(replay.board)][-1]
    big_blind = max(setup.blinds[:2]) or setup.big_blind
    showdown = hand.folded.count(False) > 1
    game = _description(setup.game)
    record = HandRecord(
        deal=history.number,
        big_blind=big_blind,
        board="".join(replay.board[: BOARD_SIZES[street]]),
        street=street,
        pot=pot_of(replay),
        showdown=showdown,
        all_in=hand.has_all_in,
        moves=game.pack(replay.moves),
        seats=setup.seats,
        stacks=setup.stacks,
        blinds=setup.blinds,
        antes=setup.antes,
        cards=list(map("".join, hand.deal.holes)),
        won=[int(won) if won == int(won) else round(float(won), 6) for won in results_of(replay)],
    )
    has_fixed_limits = GAMES[setup.game].betting == "fixed-limit"
    has_odd_big_bet = has_fixed_limits and history.big_bet != 2 * setup.big_blind
    details = {
        "chip": history.chip != 1 and str(history.chip),
        "min_bet": setup.big_blind != big_blind and setup.big_blind,
        "big_bet": has_odd_big_bet and history.big_bet,
        "dead_antes": history.dead_antes and any(setup.antes),
        "mucked": showdown and replay.mucked,
        "shown": showdown and _partly_shown(replay),
        "late_posts": list(history.late_posts),
        "tags": history.tags,
    }
    labels = tuple(_label(name) or f"p{number}" for number, name in enumerate(history.names, 1))
    unusual = {name: value for name, value in details.items() if value}
    return Recording(game, labels, record, unusual or None)


@cache
def _description(game: str) -> GameRecord:
    return description_of(GAMES[game])


def _partly_shown(replay: Replay) -> list[str] | None:
    """List the cards that each position showed, if a showdown left a known card face down."""
    holes = list(replay.hand.deal.holes)
    playing = cards_that_play(replay)
    contenders = replay.contenders
    for position in contenders if len(contenders) > 1 else ():
        holes[position] = tuple(
            card if card in playing[position] else UNKNOWN for card in holes[position]
        )
    return list(map("".join, holes)) if tuple(holes) != replay.hand.deal.holes else None


@lru_cache(maxsize=2**10)
def _label(name: str) -> str:
    """Turn a name into a label, which is the same however its accents were encoded."""
    if len(name) > MAX_NAME_LENGTH:
        raise BadHandError(f"a player's name has more than {MAX_NAME_LENGTH} characters")
    return _escaped(name, fits_a_label)


@lru_cache(maxsize=2**10)
def _plain(label: str) -> str:
    """Spell a label as stored fingerprints have it, with only ordinary spaces and no joiners."""
    return _escaped(label, str.isprintable)


def _escaped(name: str, fits: Callable[[str], bool]) -> str:
    return "".join(
        each if fits(each) else " " if each.isspace() else ascii(each)[1:-1]
        for each in unicodedata.normalize("NFC", name).strip()
    )
