"""What a database remembers of a game, and the stand-in that is made from that when it is gone."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from arena.errors import ArenaError
from arena.games.game import FixedStakes, Game

_AS_THEY_ARE = ("title", "summary", "hole_cards", "face_up", "betting", "most_wagered")
_TUPLES = ("deck", "move_kinds", "positions", "dealers")


def describe(game: Game) -> dict[str, Any]:
    """Everything about a game that is data and not code, as JSON."""
    fields = (*_AS_THEY_ARE, *_TUPLES, "narrator", "tracker")
    return {field: getattr(game, field) for field in fields} | {
        "table_sizes": [game.table_sizes[0], game.table_sizes[-1]],
        "streets": list(game.streets.items()),
        "fixed_stakes": game.fixed_stakes,
        "has_luck_terms": game.has_luck_terms,
    }


def stand_in(name: str, description: Mapping[str, Any], why: str, ours: Sequence[Game]) -> Game:
    """Make a game that is enough to rank, list and export its hands. Its rules say `why` not.

    A narrator or a tracker is kept if it is among `ours`: a database must not name code to run.
    """

    def refuse(*_: object) -> NoReturn:
        raise ArenaError(why)

    def kept(field: str) -> str | None:
        named: str | None = description[field]
        return named if any(getattr(game, field) == named for game in ours) else None

    data = {field: description[field] for field in _AS_THEY_ARE}
    data |= {field: tuple(description[field]) for field in _TUPLES}
    fewest, most = description["table_sizes"]
    stakes = description["fixed_stakes"]
    return Game(
        name=name,
        start=refuse,
        rank=refuse,
        narrator=kept("narrator") or f"{__name__}:refuse_to_narrate",
        tracker=kept("tracker"),
        table_sizes=range(fewest, most + 1),
        streets=dict(description["streets"]),
        fixed_stakes=FixedStakes(*stakes) if stakes else None,
        luck="" if description["has_luck_terms"] else None,  # the terms are stored with the hands
        **data,
    )


def refuse_to_narrate(game: Game, _seen: object) -> object:
    """Stand in for a narrator that went with its plugin, and refuse as the game's rules do."""
    return game.rank((), ())
