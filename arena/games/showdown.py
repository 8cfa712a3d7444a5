"""Who gets the pots at the end of a hand of a flop game."""

from collections.abc import Sequence
from operator import neg, sub

from pypokerengine.engine.game_evaluator import GameEvaluator
from pypokerengine.engine.pay_info import PayInfo
from pypokerengine.engine.player import Player

from arena.games.cards import UNKNOWN
from arena.games.game import Deal, Pot, Result
from arena.games.rankings import Rank

_record = tuple.__new__  # builds a NamedTuple in half the time of its constructor


class UnknownCardsError(Exception):
    """The winner depends on cards that were never seen."""


def settle(
    paid: list[int],
    stacks: Sequence[int],
    folded: Sequence[bool],
    deal: Deal,
    rank: Rank,
    dead_antes: Sequence[int],
    mucked: Sequence[int],
) -> Result:
    """Pay out the pots. `paid` includes any `dead_antes`, which go to the main pot."""
    wagers = list(map(sub, paid, dead_antes)) if dead_antes else paid
    called, top = sorted(wagers)[-2:]
    won = [*map(neg, paid)]
    won[wagers.index(top)] += top - called  # what nobody matched goes back

    if folded.count(False) == 1:
        winner, amount = folded.index(False), -sum(won)
        won[winner] += amount
        return _record(Result, (tuple(won), (_record(Pot, (amount, (winner,))),), False))

    live = [position for position, out in enumerate(folded) if not out]
    if min(map(wagers.__getitem__, live)) >= called:
        pots = [_record(Pot, (-sum(won), _best_of(live, deal, rank, mucked)))]
    else:
        players = list(map(_player, wagers, stacks, folded))
        pots = _side_pots(players, top - called, sum(dead_antes), deal, rank, mucked)

    for amount, winners in pots:
        share, odd_chips = divmod(amount, len(winners))
        won[winners[0]] += odd_chips
        for position in winners:
            won[position] += share
    return _record(Result, (tuple(won), tuple(pots), True))


def _player(wager: int, stack: int, folded: bool) -> Player:
    player = Player(None, stack)
    status = PayInfo.FOLDED if folded else PayInfo.PAY_TILL_END if stack else PayInfo.ALLIN
    player.pay_info = PayInfo(wager, status)
    return player


def _side_pots(
    players: list[Player],
    uncalled: int,
    dead_money: int,
    deal: Deal,
    rank: Rank,
    mucked: Sequence[int],
) -> list[Pot]:
    layers = GameEvaluator.create_pot(players)
    next(layer for layer in reversed(layers) if layer["amount"])["amount"] -= uncalled
    layers[0]["amount"] += dead_money
    pots: list[Pot] = []
    for layer in layers:
        if amount := layer["amount"]:
            contenders = [players.index(each) for each in layer["eligibles"] if each.is_active()]
            winners = _best_of(contenders, deal, rank, mucked) if contenders else pots[-1].winners
            if pots and pots[-1].winners == winners:
                amount += pots.pop().amount  # split once, so odd chips are counted once
            pots.append(Pot(amount, winners))
    return pots


def _best_of(
    contenders: list[int], deal: Deal, rank: Rank, mucked: Sequence[int]
) -> tuple[int, ...]:
    if mucked:
        staying = [position for position in contenders if position not in mucked]
        contenders = staying or [max(contenders, key=mucked.index)]
    if len(contenders) == 1:
        return (contenders[0],)
    holes, board = deal
    best = 0
    winners: list[int] = []
    for position in () if UNKNOWN in board else contenders:
        if UNKNOWN not in holes[position]:  # a hand that is not shown cannot win
            strength = rank(holes[position], board)
            if strength > best or not winners:
                best, winners = strength, [position]
            elif strength == best:
                winners.append(position)
    if not winners:
        raise UnknownCardsError
    return tuple(winners)
