"""What the cards of a recorded hand say about its winners."""

from collections.abc import Sequence
from decimal import Decimal

from arena.games.cards import UNKNOWN, Cards
from arena.games.game import Deal, Result
from arena.games.showdown import UnknownCardsError
from arena.hands.formats.history import BadHandError
from arena.hands.formats.replay import Replay


class UndecidedError(BadHandError):
    """A hand whose actions are legal, but do not say who won."""

    def __init__(self) -> None:
        super().__init__("the showdown depends on cards that it does not give")


def cards_that_play(replay: Replay) -> list[Cards]:
    """List each position's hole cards that count at the showdown: from none to all.

    They are those that were shown, as in PokerKit. The dealt cards stand in where the record has no
    showdown, or has lost it: PokerKit's iPoker converter writes every show as `????` and all
    winnings as 0.
    """
    winnings, holes = replay.recorded.winnings, replay.hand.deal.holes
    is_lost = winnings is not None and not any(winnings) and not any(replay.shown.values())
    if is_lost or not replay.shown:
        return [tuple(card for card in hole if card != UNKNOWN) for hole in holes]
    return [replay.shown.get(position, ()) for position in range(len(holes))]


def unranked(replay: Replay) -> list[int]:
    """The positions in a showdown whose whole hands were not seen."""
    contenders, cards = replay.contenders, cards_that_play(replay)
    if len(contenders) < 2:
        return []
    whole = replay.game.hole_cards
    return [each for each in contenders if len(cards[each]) < whole or UNKNOWN in replay.board]


def dealers_result(replay: Replay) -> Result:
    """Pay each pot to the best cards that play. In hold'em, one who shows none plays the board."""
    hand, holes = replay.hand, replay.hand.deal.holes
    if not unranked(replay):
        return hand.result(replay.mucked)
    if not replay.shown:
        raise UndecidedError
    # A pot is not split on the board among players of whom no card at all is known.
    glimpsed = tuple(tuple(filter(UNKNOWN.__ne__, hole)) or hole for hole in holes)
    try:
        _result_with(glimpsed, replay)
        return _result_with(cards_that_play(replay), replay)
    except UnknownCardsError:
        raise UndecidedError from None


def _result_with(holes: Sequence[Cards], replay: Replay) -> Result:
    """Settle with these cards. Too few to make a hand, as one is in Omaha, count as unseen."""
    board = replay.hand.deal.runout
    playing = (
        hole if UNKNOWN in hole + board or replay.game.rank(hole, board) else (UNKNOWN,)
        for hole in holes
    )
    return replay.hand.result(replay.mucked, Deal(tuple(playing), board))


def best_cases(replay: Replay) -> list[int]:
    """List the most that each position could have won, whatever the cards that were not seen."""
    hand, unseen = replay.hand, unranked(replay)
    best = list(hand.result([*replay.mucked, *unseen]).won)
    for position in unseen:
        # When everyone mucks, the last to do so takes the pot.
        others = [each for each in range(len(best)) if each != position]
        best[position] = hand.result([*others, position]).won[position]
    return best


def split_evenly(result: Result) -> Sequence[Decimal]:
    """Return net chips by position, with odd chips divided into fractions."""
    won = list(map(Decimal, result.won))
    for amount, winners in result.pots:
        odd_chips = Decimal(amount % len(winners))
        won[winners[0]] -= odd_chips
        for position in winners:
            won[position] += odd_chips / len(winners)
    return won
