"""How a hold'em hand stands once the antes and blinds are in."""

from functools import lru_cache
from typing import NamedTuple

from arena.games.views import Setup


class Posted(NamedTuple):
    stacks: tuple[int, ...]
    antes: tuple[int, ...]  # as paid, which a short stack may not have done in full
    bets: tuple[int, ...]
    pot: int
    top_bet: int
    able: tuple[int, ...]  # the positions with chips left
    waiting: tuple[int, ...]  # those that are to act, in turn


@lru_cache(maxsize=64)  # a match has only one setup for each place of the button
def posted(setup: Setup, late_posts: tuple[int, ...] = ()) -> Posted:
    """Post the antes and blinds. `late_posts` post one to join, which buys no last word."""
    antes = tuple(map(min, setup.antes, setup.stacks))
    chips = [stack - ante for stack, ante in zip(setup.stacks, antes, strict=True)]
    bets = tuple(map(min, setup.blinds, chips))
    stacks = tuple(had - bet for had, bet in zip(chips, bets, strict=True))
    positions = range(len(stacks))
    able = tuple(position for position in positions if stacks[position])

    def is_contested(position: int) -> bool:
        return any(chips[other] > bets[position] for other in positions if other != position)

    signed = [-bet if each in late_posts else bet for each, bet in enumerate(bets)]
    _, last_blind = max(zip(signed, positions, strict=True))
    in_turn = sorted(able, key=lambda position: position <= last_blind)
    waiting = tuple(each for each in in_turn if not bets[each] or is_contested(each))
    if len(waiting) == 1 and bets[waiting[0]] == max(bets):
        waiting = ()  # its blind already covers every all-in
    return Posted(stacks, antes, bets, sum(antes) + sum(bets), max(bets), able, waiting)
