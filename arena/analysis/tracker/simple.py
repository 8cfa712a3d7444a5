"""Simple rates, for games to which a hold'em tracker's figures do not apply."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from arena.analysis.tracker.style import Rate, Style
from arena.analysis.tracker.totals import Samples, winnings_by_player
from arena.engine.matches.description import description_of
from arena.games.blackjack import blackjack_total
from arena.games.cards import split_cards
from arena.games.game import Game
from storage.batches import BatchEntry, SeatRow, Snapshot
from storage.filters import HandFilter
from storage.records import GameRecord

_NO_TRACKER = "There are no tracker statistics for {}, only these simple rates."


def simple_styles(
    game: Game, entrants: Sequence[BatchEntry], snapshot: Snapshot, where: HandFilter
) -> Iterator[Style]:
    """Yield how often each player wins and, if the game has betting, how it bets."""
    rates_of = _betting if game.betting else lambda *_: {}
    count_play = partial(_bets, description_of(game))
    return _styles(game, entrants, snapshot.seats(where), count_play, rates_of)


def blackjack_styles(
    game: Game, entrants: Sequence[BatchEntry], snapshot: Snapshot, where: HandFilter
) -> Iterator[Style]:
    """Yield how often each player wins, hits and busts."""
    return _styles(game, entrants, snapshot.seats(where), _draws, _drawing)


def _styles(
    game: Game,
    entrants: Sequence[BatchEntry],
    batches: Iterable[Sequence[SeatRow]],
    count_play: Callable[[SeatRow, Counter[str]], None],
    rates_of: Callable[[Counter[str], int], dict[str, Rate]],
) -> Iterator[Style]:
    """Yield the style of each player: a label at one version, in however many events."""
    players = list(dict.fromkeys((each.label, each.version) for each in entrants))
    numbers = {player: number for number, player in enumerate(players)}
    player_of = {each.entry: numbers[each.label, each.version] for each in entrants}
    counts, samples = defaultdict[int, Counter[str]](Counter), Samples()
    names = ("all", *game.positions)
    lacking = "" if game.tracker else _NO_TRACKER.format(game.title)
    for seats in batches:
        for seat in seats:
            count = counts[player_of[seat.entry]]
            count["won" if seat.won_bb > 0 else "lost" if seat.won_bb else "pushed"] += 1
            count_play(seat, count)
        keys = np.array([player_of[seat.entry] for seat in seats]) * len(names)
        deals, positions, won = map(
            np.array, zip(*((x.deal, x.position, x.won_bb) for x in seats), strict=True)
        )
        samples.add(keys, deals, won)
        if game.positions:
            samples.add(keys + 1 + positions, deals, won)
    for player, parts in winnings_by_player(samples, names).items():
        whole, count = parts.pop("all"), counts[player]
        rates = {name: Rate(count[name], whole.hands) for name in ("won", "pushed", "lost")}
        rates |= rates_of(count, whole.hands)
        yield Style(
            *players[player], game.name, rates, whole, parts, {}, {}, [], [np.zeros(0)], lacking
        )


def _draws(seat: SeatRow, count: Counter[str]) -> None:
    total = blackjack_total(cards := split_cards(seat.cards))
    count["bust"] += total > 21
    count["hit"] += len(cards) - 2
    count["stand"] += total < 21  # nobody is asked at 21


def _drawing(count: Counter[str], hands: int) -> dict[str, Rate]:
    decisions = count["hit"] + count["stand"]
    return {"bust": Rate(count["bust"], hands), "hit": Rate(count["hit"], decisions)}


def _bets(description: GameRecord, seat: SeatRow, count: Counter[str]) -> None:
    for _, position, kind, _ in description.unpack(seat.moves):
        count[kind] += position == seat.position


def _betting(count: Counter[str], hands: int) -> dict[str, Rate]:
    faced = count["fold"] + count["call"] + count["raise"]
    return {
        "bet": Rate(count["bet"], count["bet"] + count["check"]),
        "fold_to_bet": Rate(count["fold"], faced),
        "raise_a_bet": Rate(count["raise"], faced),
    }
