"""A spot as people type it. Reading a board loads no solver, so mistakes are reported at once."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from arena.errors import ArenaError
from arena.games.cards import CARD_NUMBERS, Cards, split_cards
from arena.games.ranges import Combo, parse_weights
from arena.options import values
from arena.options.lab import SOLVER_TARGETS, SolveOptions, StoredSpotOptions
from arena.options.option import Given

PLAYERS = ("oop", "ip")  # out of position, who acts first, and in position
CHIPS = range(1, 10**9 + 1)
MAX_SIZES = 9  # each is a digit in the grid
LARGEST_BARE_SIZE = 10  # in pots. A larger number was surely meant as a percentage

_NUMBER = r"(\d{1,6}(?:\.\d*)?|\.\d+)"


class SolverProblem(NamedTuple):
    board: Cards
    ranges: tuple[dict[Combo, float], ...]
    pot: int
    stack: int  # the smaller one
    sizes: tuple[tuple[float, ...], ...]  # in pots: of a round's first bet, and of its first raise
    after: list[str]
    target: float
    iterations: int


def read_problem(board: object, given: Mapping[str, Any]) -> SolverProblem:
    options = Given(SolveOptions, given, "solve has no option")
    if "hand" in options:
        from arena.lab.solve.from_hand import spot_in_hand

        if board:
            raise ArenaError("Give a board or --hand, not both.")
        board, settled = spot_in_hand(options)
        options = Given(SolveOptions, settled | options)
    elif stray := options.among(StoredSpotOptions):
        raise ArenaError(f"--{min(stray)} goes with --hand.")
    cards = _board(board)
    oop, ip = (_range(player, options[player], cards) for player in PLAYERS)
    if not any({*ours}.isdisjoint(theirs) for ours in oop for theirs in ip):
        raise ArenaError("The ranges cannot meet: every two of their hands share a card.")
    pot = options["pot"]
    stack = 4 * pot if options["stack"] is None else _smaller_stack(options["stack"])
    sizes = _sizes("bets", options["bets"]), _sizes("raises", options["raises"])
    after = [move for move in map(str.strip, _joined(options["after"]).split(",")) if move]
    target = _target(options.get("target", SOLVER_TARGETS[len(cards)]))
    return SolverProblem(cards, (oop, ip), pot, stack, sizes, after, target, options["iterations"])


def _joined(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def _board(value: object) -> Cards:
    text = re.sub(r"[\s,]", "", _joined(value)).replace("10", "T")
    cards = tuple(card.capitalize() for card in split_cards(text))
    if not cards:
        raise ArenaError("Give a board of 4 or 5 cards, like 'Ks 9d 7d 2c', or a stored --hand.")
    for card in cards:
        if card not in CARD_NUMBERS:
            raise ArenaError(f"{card!r} is not a card. Write the board like 'Ks 9d 7d 2c'.")
        if cards.count(card) > 1:
            raise ArenaError(f"{card} is on the board twice.")
    if len(cards) not in SOLVER_TARGETS:
        raise ArenaError(f"The board must be a turn or a river, of 4 or 5 cards, not {len(cards)}.")
    return cards


def _range(player: str, value: object, board: Cards) -> dict[Combo, float]:
    try:
        weights = parse_weights(_joined(value))
    except ArenaError as error:
        raise ArenaError(f"In the {player} range: {error}") from None
    if possible := {hand: weight for hand, weight in weights.items() if not {*hand} & {*board}}:
        return possible
    raise ArenaError(f"The {player} range has no hand that can be held on this board.")


def _smaller_stack(value: object) -> int:
    stacks = _joined(value).split("/") if isinstance(value, str) else _joined(value).split(",")
    if len(stacks) > 2:
        raise ArenaError("stack is one amount, or two as in 400/650.")
    return min(values.whole_number("stack", stack, CHIPS) for stack in stacks)


def _sizes(name: str, value: object) -> tuple[float, ...]:
    parts = _joined(value).lower().replace(",", " ").split()
    sizes = set() if parts == ["none"] else {_size(name, part) for part in parts}
    if len(sizes) > MAX_SIZES:
        raise ArenaError(f"{name} may have at most {MAX_SIZES} sizes.")
    return tuple(sorted(sizes))


def _size(name: str, text: str) -> float:
    if found := re.fullmatch(rf"{_NUMBER}(?:(%)|/([1-9]\d?))?", text):
        size = float(found[1]) / (100 if found[2] else int(found[3] or 1))
        if size and (found[2] or size <= LARGEST_BARE_SIZE):
            return size
    raise ArenaError(f"{name} are parts of the pot, as in 0.5, 1/2 or 50%, not {text!r}.")


def _target(value: object) -> float:
    if found := re.fullmatch(rf"{_NUMBER}%?", str(value).strip()):
        return float(found[1])
    raise ArenaError(f"target is a percentage of the pot, such as 0.5, not {value!r}.")
