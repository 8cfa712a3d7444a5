"""Writing stored hands as the ACPC dealer logs them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import IO
from urllib.parse import quote

from arena.errors import ArenaError
from arena.games.actions import Move
from arena.games.cards import UNKNOWN, split_cards
from arena.games.holdem import FIXED_LIMIT, NO_LIMIT
from arena.games.rules import Rules
from arena.games.views import Outcome
from arena.hands.formats.acpc_reading import parse_line
from arena.hands.formats.acpc_stakes import comment_of
from arena.hands.formats.history import BadHandError
from arena.hands.formats.phh_writing import PHH_VARIANTS
from arena.hands.formats.recording import recording_of
from arena.hands.formats.replay import Replay
from arena.hands.formats.results import is_raked
from arena.protocols.acpc.states import states_of
from storage.hands import UNKNOWN_STACK
from storage.records import StoredHand

_GAMES = (NO_LIMIT.name, FIXED_LIMIT.name)
# The marks that separate a line's fields, and a percent sign that would be taken for their escapes.
_UNSAFE = re.compile(r"[:|]|%(?=(25)*(3A|7C))")


def write_acpc(file: IO[str], hands: Iterable[StoredHand]) -> None:
    """Write hands as a log. Raises `ArenaError` at a hand that a log cannot express."""
    stated = None
    scores: dict[str, float] = defaultdict(float)
    for count, stored in enumerate(hands):
        try:
            rules = _rules_of(stored)
            line = _line(stored, rules, count)
            if stored.details and stored.details.keys() & {"mucked", "shown"}:
                _check_without_mucks(line, rules)
        except BadHandError as error:
            other = "phh" if stored.game in PHH_VARIANTS else "csv"
            raise ArenaError(
                f"An ACPC log cannot express hand {stored.id}, of tournament {stored.event}: "
                f"{error}. Use --format {other}, or choose other hands with --tournament."
            ) from None
        if rules != stated:
            file.write(f"{comment_of(stated := rules)}\n")
        file.write(f"{line}\n")
        for label, won in zip(stored.labels, stored.hand.won, strict=True):
            scores[label] += won
    if scores:
        file.write(f"SCORE:{_results_and_names(scores.values(), scores)}\n")


def _rules_of(stored: StoredHand) -> Rules:
    if stored.game not in _GAMES:
        raise BadHandError(f"its game is {stored.game}")
    hand, details = stored.hand, stored.details or {}
    small_blind, big_blind = sorted(hand.blinds[:2])
    rules = Rules(stored.game, len(hand.seats), hand.stacks[0], small_blind, big_blind, 0)
    problems = {
        "it has antes": any(hand.antes),
        "its stacks are unknown": UNKNOWN_STACK in hand.stacks,
        "its stacks are unequal": len(set(hand.stacks)) > 1,
        "its blinds are unusual": rules.setup(tuple(hand.seats)).blinds != tuple(hand.blinds),
        "it has a late post": "late_posts" in details,
        "its bet sizes are unusual": "min_bet" in details or "big_bet" in details,
        "it is not played in whole chips": "chip" in details,
        "it was raked": is_raked(hand.won),
    }
    for problem, applies in problems.items():
        if applies:
            raise BadHandError(problem)
    try:
        rules.check()
    except ArenaError as error:
        raise BadHandError(str(error).rstrip(".")) from None
    return rules


def _line(stored: StoredHand, rules: Rules, count: int) -> str:
    """Write a hand as the last state of a player who sees every card, with results and names."""
    hand = stored.hand
    holes = tuple(() if cards == 2 * UNKNOWN else split_cards(cards) for cards in hand.cards)
    history = tuple(map(Move._make, stored.moves))
    setup = rules.setup(tuple(hand.seats))
    outcome = Outcome(setup, 0, holes[0], split_cards(hand.board), history, holes, (), ())
    (state,) = states_of(outcome, count if hand.deal is None else hand.deal, len(history))
    return f"STATE:{state.split(':', 2)[2]}:{_results_and_names(hand.won, stored.labels)}"


def _check_without_mucks(line: str, rules: Rules) -> None:
    try:
        recording_of(Replay(parse_line(line, rules)))
    except BadHandError:
        raise BadHandError("it was decided by a muck") from None


def _results_and_names(results: Iterable[float], labels: Iterable[str]) -> str:
    amounts = (f"{won:.6f}".rstrip("0").rstrip(".") for won in results)
    names = (_UNSAFE.sub(lambda mark: quote(mark[0]), label) for label in labels)
    return f"{'|'.join(amounts)}:{'|'.join(names)}"
