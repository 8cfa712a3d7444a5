"""What the database keeps of a game, so that its hands can be read without it."""

from arena.games import GAMES
from arena.games.actions import BETTING_MOVES
from arena.games.game import Game
from arena.games.positions import TABLE_SIZES
from storage.records import GameRecord


def description_of(game: Game) -> GameRecord:
    """Describe a game for the database."""
    # Freezeouts shrink their tables, and an imported hand may have more players than we seat.
    sizes = (
        range(min(game.table_sizes[0], 2), len(game.positions) + 1)
        if game.positions
        else TABLE_SIZES
    )
    return GameRecord(
        name=game.name,
        title=game.title,
        unit=game.unit,
        is_banked=game.is_banked,
        streets=tuple(game.streets),
        kinds=tuple(dict.fromkeys((*BETTING_MOVES, *game.move_kinds))),
        positions={players: game.position_names(players) for players in sizes},
        details=GAMES.details_of(game),
    )
