"""The kind of a decision: the action taken, the bet faced, the holding and the place."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.actions import BETTING_MOVES
from arena.games.spot_words import FACINGS, HOLDINGS, facing_in
from arena.games.views import View
from storage.filters import Sieve
from storage.records import GameRecord

_RAISES = ("bet", "raise")


def facing_of(view: View) -> str:
    """Name the bet that a player faces, as the filter `facing` does."""
    raises = sum(move.street == view.street and move.kind in _RAISES for move in view.history)
    return facing_in(GAMES[view.setup.game], view.street, raises)


def holding_of(view: View) -> str | None:
    """Class a player's cards as the filter `holding` does, if they are known and hold'em's."""
    from arena.games.compiled import has_holdems_cards  # both import numba
    from arena.hands.search.holdings import holding_with

    if not has_holdems_cards(GAMES[view.setup.game]):
        return None
    return holding_with("".join(view.hole), "".join(view.board))


class Situation(NamedTuple):
    """What the filters ask of one decision. None lets everything through."""

    action: str | None
    facing: str | None
    holding: str | None
    in_position: bool | None

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Situation | None":
        """Read the filters that describe a decision, if there are any."""
        action, facing, holding, in_position = map(given.get, cls._fields)
        wanted = cls(
            None if action is None else str(action).lower(),
            None if facing is None else _facing(facing),
            None if holding is None else _phrase("holding", holding, HOLDINGS[1:]),
            in_position,
        )
        return wanted if any(each is not None for each in wanted) else None

    def sieve(self, record: GameRecord, street: str | None) -> Sieve:
        """Make the test of a stored seat. Raise `ArenaError` if this game has no such decision."""
        game = GAMES[record.name]
        if self.action is not None and self.action not in game.move_kinds:
            kinds = ", ".join(game.move_kinds)
            raise ArenaError(f"There is no action {self.action!r} in {game.name}. It has {kinds}.")
        if not game.betting and (self.facing or self.in_position is not None):
            raise ArenaError(f"Nobody bets in {game.name}, so it has no facing or in_position.")
        if self.holding:
            from arena.games.compiled import has_holdems_cards
            from arena.hands.search.holdings import holding_with

            if not has_holdems_cards(game):
                raise ArenaError(f"Holdings are hold'em's. In {game.name}, filter by cards.")
        facing = cache(lambda on, raises: facing_in(game, on, raises))

        def streets_that_fit(moves: str, position: int, last_position: int) -> Iterator[str]:
            raised_on, behind = list[str](), set(range(position + 1, last_position + 1))
            for on, actor, kind, _ in record.unpack(moves):
                if (
                    actor == position
                    and street in (None, on)
                    and (kind == self.action if self.action else kind in BETTING_MOVES)
                    and self.facing in (None, facing(on, raised_on.count(on)))
                    and self.in_position in (None, not behind)
                ):
                    yield on
                if kind in _RAISES:
                    raised_on.append(on)
                elif kind == "fold":
                    behind.discard(actor)

        streets_of = lru_cache(2**12)(lambda *seat: {*streets_that_fit(*seat)})  # short hands recur

        def passes(moves: str, position: int, last_position: int, cards: str, board: str) -> bool:
            for on in streets_of(moves, position, last_position):
                dealt = board[: 2 * game.streets[on]]
                if not self.holding or holding_with(cards, dealt) == self.holding:
                    return True
            return False

        return Sieve(self.action, self.facing, self.holding, self.in_position, passes)


def _facing(typed: object) -> str:
    if found := re.fullmatch(r"([3-9]|[1-9]\d{1,3}) bet", _plain(typed)):
        return f"a {found[1]}-bet"
    return _phrase("facing", typed, FACINGS)


def _phrase(what: str, typed: object, phrases: tuple[Any, ...]) -> str:
    """Find the one phrase that begins with the words typed, as `top-pair` and `draw` do."""
    meant = [each for each in phrases if f"{_plain(each)} ".startswith(f"{_plain(typed)} ")]
    if len(meant) != 1:
        raise ArenaError(f"There is no {what} {typed!r}. Choose from: {', '.join(phrases)}.")
    return str(meant[0])


def _plain(words: object) -> str:
    spaced = re.sub(r"(?<=\d)(?=bet)|[-_]", " ", str(words).lower())
    return " ".join(spaced.split()).removeprefix("a ")
