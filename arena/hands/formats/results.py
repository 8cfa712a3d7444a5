"""Who won what in an imported hand: the file's word, as far as the dealer can bear it out."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import accumulate
from operator import sub

from arena.hands.formats.history import BadHandError
from arena.hands.formats.replay import Replay
from arena.hands.formats.showdowns import best_cases, dealers_result, split_evenly, unranked
from storage.hands import UNKNOWN_STACK

# As shares of the pot. A greater shortfall is taken for a mistake.
MAX_RAKE = Decimal("0.1")
MAX_STATED_RAKE = Decimal("0.2")  # where `winnings` give it; a jackpot table takes about 15%
SPLIT_TOLERANCE = Decimal("0.02")  # a third of a chip may be recorded as 0.33 or 0.34

Chips = Sequence[Decimal | int]  # by position


def results_of(replay: Replay) -> Chips:
    """Work out net chips by `finishing_stacks`, or else by `winnings`, or else by the cards.

    The hand must be over. Raises `BadHandError` if these contradict each other.
    """
    history = replay.recorded
    by_stacks, readings = _by_stacks(replay), _by_winnings(replay)
    won: Chips
    if len(by_stacks) == len(history.setup.stacks):
        won = list(by_stacks.values())
        if not _is_possible(won, replay):
            raise _stacks_differ(replay, dealers_result(replay).won)
        # Winnings that leave a pot out are common, but they must not name another winner.
        if readings and max(map(sub, readings[-1], won)) > _most_rake(replay):
            raise BadHandError("its winnings and its finishing stacks name different winners")
        return won

    won = _first_possible(readings, replay) if readings else _by_cards(replay)
    if not _matches(by_stacks, won, history.chip) and (
        readings or not _is_dealt(by_stacks, replay)
    ):
        raise _stacks_differ(replay, won)
    return won


def with_dead_blind(replay: Replay) -> Replay:
    """Add a dead small blind to the hand, if only that explains its results.

    A player who comes back to the table posts one beside its late big blind, and PokerKit's
    converters lose it. It is kept as that player's ante.
    """
    history, setup = replay.recorded, replay.recorded.setup
    if not history.late_posts or not replay.is_over or _has_sound_results(replay):
        return replay
    for poster in history.late_posts:
        antes = list(setup.antes)
        antes[poster] += min(setup.blinds[:2])
        mended = history._replace(setup=setup._replace(antes=tuple(antes)), dead_antes=True)
        with suppress(BadHandError):
            if (other := Replay(mended)).is_over and _has_sound_results(other):
                return other
    return replay


def check_stacks_so_far(replay: Replay) -> None:
    """Compare a hand that stops early with the stacks that it records."""
    won = [-chips for chips in replay.hand.paid]
    if any(chips != won[position] for position, chips in _by_stacks(replay).items()):
        raise BadHandError(f"{_stacks_differ(replay, won)}, and the hand is not over")


def check_unraked(replay: Replay, won: Sequence[float]) -> None:
    """Refuse finishing stacks that are short by a rake, unless `winnings` bear the rake out."""
    if is_raked(won) and not replay.recorded.has_winnings:
        difference = _stacks_differ(replay, dealers_result(replay).won)
        raise BadHandError(f"{difference}. That may be a rake, so an import keeps the hand")


def is_raked(won: Iterable[float]) -> bool:
    """Say whether the house took a rake. Thirds of a chip that were rounded down are none."""
    return -sum(won) > float(SPLIT_TOLERANCE)


def pot_of(replay: Replay) -> int:
    everyone = range(len(replay.hand.stacks))  # if they all muck, no cards are needed
    return sum(pot.amount for pot in replay.hand.result(everyone).pots)


def _has_sound_results(replay: Replay) -> bool:
    try:
        results_of(replay)
    except BadHandError:
        return False
    return True


def _by_stacks(replay: Replay) -> dict[int, Decimal]:
    """The result of each position whose stack is known both before and after."""
    history = replay.recorded
    stacks = zip(history.setup.stacks, history.finishing_stacks or (), strict=False)
    return {
        position: end / history.chip - start
        for position, (start, end) in enumerate(stacks)
        if start != UNKNOWN_STACK and end.is_finite()
    }


def _by_winnings(replay: Replay) -> list[Chips]:
    """Return the results if `winnings` leave out an uncalled bet, and if they count it."""
    history = replay.recorded
    if not history.winnings or not history.has_winnings:
        return []
    return [
        [taken / history.chip - put for taken, put in zip(history.winnings, stakes, strict=True)]
        for stakes in (_called(replay), replay.hand.paid)
    ]


def _by_cards(replay: Replay) -> Chips:
    """Pay by the cards. Like PokerKit, give odd chips to one winner only if amounts are whole."""
    result = dealers_result(replay)
    return result.won if replay.recorded.chip == 1 else split_evenly(result)


def _first_possible(readings: Sequence[Chips], replay: Replay) -> Chips:
    for won in readings:
        if _is_possible(won, replay):
            return won
    history = replay.recorded
    dealt = zip(dealers_result(replay).won, _called(replay), strict=True)
    ours = _listed((won + put) * history.chip for won, put in dealt)
    raise BadHandError(
        f"the winnings are recorded as {_listed(history.winnings or ())} but the dealer has {ours}"
    )


def _called(replay: Replay) -> list[int]:
    """List the chips that each position has in the pot once an uncalled bet has gone back."""
    paid, antes = replay.hand.paid, replay.hand.setup.antes
    top = max(range(len(paid)), key=lambda each: (max(paid[each] - antes[each], 0), paid[each]))
    paid[top] -= sum(paid) - pot_of(replay)
    return paid


def _most_rake(replay: Replay) -> int:
    history = replay.recorded
    share = MAX_STATED_RAKE if history.has_winnings else MAX_RAKE
    return math.ceil(share * pot_of(replay)) if history.may_be_raked else 0


def _is_possible(won: Chips, replay: Replay) -> bool:
    """Whether the dealer pays this, or a rake or cards that were not seen could explain it."""
    is_open, rake = bool(unranked(replay)), -sum(won)
    if not is_open and _is_dealt(dict(enumerate(won)), replay):
        return True
    if not (-SPLIT_TOLERANCE if is_open else 0) < rake <= _most_rake(replay) + SPLIT_TOLERANCE:
        return False
    for chips, called, best in zip(won, _called(replay), best_cases(replay), strict=True):
        collected, most = chips + called, best + called
        # A winner may have had an odd chip that the dealer gives to another, but not nothing.
        if not 0 <= collected <= most + bool(most) or (most and not collected and not is_open):
            return False
    return True


def _is_dealt(won: Mapping[int, Decimal | int], replay: Replay) -> bool:
    """Whether these are the dealer's results, with odd chips shared out in any usual way."""
    result = dealers_result(replay)
    if all(chips == result.won[position] for position, chips in won.items()):
        return True
    evenly = split_evenly(result)
    if all(len(pot.winners) == 1 for pot in result.pots):
        return False
    if _matches(won, evenly, replay.recorded.chip):
        return True
    # A live dealer hands out the smallest chips in play, one each from the left of the button.
    if len(won) < len(evenly) or any(chips % 1 for chips in won.values()):
        return False
    smallest = math.gcd(*replay.hand.paid, *replay.hand.setup.blinds, *map(int, won.values()))
    extras = [chips - evenly[position] for position, chips in won.items()]
    in_order = min(accumulate(extras)) > -SPLIT_TOLERANCE
    return in_order and not sum(won.values()) and max(map(abs, extras)) < smallest


def _matches(won: Mapping[int, Decimal | int], expected: Chips, chip: Decimal) -> bool:
    """Whether they are the same, but for the rounding of a pot that does not divide."""
    has_fractions = any(chips % 1 for chips in expected)
    tolerance = min(SPLIT_TOLERANCE / chip, Decimal(1)) if has_fractions else Decimal(0)
    return all(abs(Decimal(chips) - expected[each]) <= tolerance for each, chips in won.items())


def _stacks_differ(replay: Replay, won: Chips) -> BadHandError:
    history = replay.recorded
    last = history.steps[-1].place if history.steps else "no action"
    ours = (
        Decimal("inf") if start == UNKNOWN_STACK else (start + chips) * history.chip
        for start, chips in zip(history.setup.stacks, won, strict=True)
    )
    return BadHandError(
        f"after {last}: the finishing stacks are recorded as "
        f"{_listed(history.finishing_stacks or ())} but the dealer has {_listed(ours)}"
    )


def _listed(amounts: Iterable[Decimal]) -> str:
    return f"[{', '.join(f'{amount:f}' for amount in amounts)}]"
