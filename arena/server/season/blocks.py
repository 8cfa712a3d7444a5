"""A block of the index of hands: what a search can ask about the seats of some matches."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.analysis.tracker.batch import Play
from arena.analysis.tracker.parsing import Integers, numbers_in
from arena.games.game import Game
from arena.games.spot_words import HOLDINGS, facing_in
from arena.hands.search.holdings import holdings_by_street
from storage.batches import read_batch
from storage.database import Database
from storage.filters import HandFilter
from storage.indexing import read_endings
from storage.spans import spans_of

Array = NDArray[Any]


class Column(NamedTuple):
    """A fact about each seat. Seats share few values, so a test is put to the values alone."""

    values: Array  # the distinct ones, in order
    codes: Array  # for each seat, an index into them


class Decisions(NamedTuple):
    """The kinds of decision that were made, with the seats that made each."""

    kinds: Array  # records of street, kind, facing, holding and in_position, as a `Sieve` has them
    firsts: Array  # [kinds + 1]: where each kind's seats begin
    seats: Array


class Block(NamedTuple):
    game: Game
    last_match: int
    columns: dict[str, Column]  # `_facts` names them. Seats are in order of hand, then position
    decisions: Decisions
    nbytes: int


def read_block(database: Database, game: Game, matches: Sequence[int]) -> Block:
    facts, kinds, actors, seats = [], [], [], 0
    for play, endings in _plays(database, game, matches):
        facts.append(_facts(play, endings))
        kinds.append(_kinds_of_decision(play, game))
        actors.append(seats + play.decisions["seat"])
        seats += len(play.hand)
    columns = {name: _column(np.concatenate([each[name] for each in facts])) for name in facts[0]}
    decisions = _decisions(game, np.concatenate(kinds), np.concatenate(actors))
    nbytes = sum(array.nbytes for arrays in (*columns.values(), decisions) for array in arrays)
    return Block(game, matches[-1], columns, decisions, nbytes)


def _plays(
    database: Database, game: Game, matches: Sequence[int]
) -> Iterator[tuple[Play, dict[str, Integers]]]:
    with database.browsing() as browser:
        for span in spans_of(browser, HandFilter(matches=frozenset(matches))):
            if batch := read_batch(browser, HandFilter(), span):
                play, endings = Play(batch, game), read_endings(browser, span, tuple(game.streets))
                hands = len(play.hands.id)
                yield play, {name: numbers_in(column, hands) for name, column in endings.items()}


def _facts(play: Play, endings: dict[str, Integers]) -> dict[str, Array]:
    hands, seats, hand = play.hands, play.seats, play.hand
    street, showdown = endings["street"][hand], hands.showdown[hand] == 1
    gave_up = play.folded & (seats.won <= 0)
    first, second = seats.hole.T
    return {
        "match": endings["match_id"][hand],
        "hand": hands.id[hand],
        "all_in": endings["all_in"][hand] == 1,
        "street": street,
        "showdown": showdown,
        "pot": hands.pot[hand] / play.big_blind,
        "entry": seats.entry,
        "place": 10 * play.table_size + seats.position,
        "cards": np.where(np.minimum(first, second) < 0, -1, 52 * first + second),
        "own_street": np.where(gave_up, np.minimum(play.last_street, street), street),
        "own_showdown": showdown & ~gave_up,
        "result": play.won_bb,
        "won_most": _first_with_most(play, seats.won),
        "lost_most": _first_with_most(play, -seats.won),
    }


def _first_with_most(play: Play, chips: Array) -> Array:
    """Flag one seat in each hand."""
    flags = np.zeros(len(chips), bool)
    flags[np.lexsort([-chips, play.hand])[play.first_seats[:-1]]] = True
    return flags


def _column(facts: Array) -> Column:
    values, codes = np.unique(facts, return_inverse=True)
    return Column(values, _narrowed(codes))


def _narrowed(indexes: Array) -> Array:
    return indexes.astype(np.min_scalar_type(indexes.max(initial=0)))


def _shape(game: Game) -> tuple[int, ...]:
    """How many there can be of raises, streets, kinds of move, holdings and places."""
    return 2**32, len(game.streets), len(game.move_kinds), len(HOLDINGS), 2


def _kinds_of_decision(play: Play, game: Game) -> Array:
    moves = play.decisions.view(np.recarray)
    holdings = holdings_by_street(play.seats.hole, play.hands.board, play.hand, play.last_street)
    held = holdings[moves.seat, moves.street]
    parts = (moves.raises, moves.street, moves.kind, held, moves.in_position)
    kinds: Array = np.ravel_multi_index(parts, _shape(game))
    return kinds


def _decisions(game: Game, kinds: Array, actors: Array) -> Decisions:
    distinct, codes = _column(kinds)
    raises, streets, moves, holdings, in_position = np.unravel_index(distinct, _shape(game))
    streets = np.array([*game.streets])[streets]
    fields = {
        "street": streets,
        "kind": np.array(game.move_kinds)[moves],
        "facing": [facing_in(game, *each) for each in zip(streets, raises.tolist(), strict=True)],
        "holding": np.array([name or "" for name in HOLDINGS])[holdings],
        "in_position": in_position == 1,
    }
    columns = {name: np.array(values) for name, values in fields.items()}
    return Decisions(
        np.rec.fromarrays([*columns.values()], [(name, x.dtype) for name, x in columns.items()]),
        np.append(0, np.cumsum(np.bincount(codes))),
        _narrowed(actors[np.argsort(codes, kind="stable")]),
    )
