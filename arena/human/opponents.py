"""The bots at a person's table."""

from itertools import cycle, islice

from arena.errors import ArenaError
from arena.games import GAMES
from arena.human.person import YOU
from arena.plugins.finding import find_bots, with_distinct_labels
from arena.plugins.spec import BotSpec
from arena.tournaments.settings import Settings


def fill_seats(named: list[BotSpec], settings: Settings) -> list[BotSpec]:
    """Choose the bots for every seat except the person's, using them again if they are few."""
    free = settings.seats - 1
    if len(named) > free:
        raise ArenaError(f"With you, that takes {len(named) + 1} seats, not {settings.seats}.")
    specs = named or find_bots(GAMES[settings.game].usual_opponents[:free])
    again = [
        spec._replace(label_is_given=False) for spec in islice(cycle(specs), free - len(specs))
    ]
    return with_distinct_labels([YOU, *specs, *again])[1:]
