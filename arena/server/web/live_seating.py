"""From the terms that a visitor asks for to a session with its bots checked."""

import logging
from collections.abc import Sequence
from itertools import count

from pydantic import Field

from arena.engine.seats.seat import HostError
from arena.errors import ArenaError
from arena.human.person import YOU
from arena.human.session import Session, SessionTable
from arena.options.shared import DealerOption, StakeOptions
from arena.plugins.spec import BotSpec
from arena.server.season.season import Season
from arena.server.web.live_links import lock_for
from arena.server.web.live_table import MAX_TABLE_HANDS
from arena.server.web.models import Asked, with_options
from arena.tournaments.field import check_suits
from arena.tournaments.settings import Settings

DEEPEST_STACK = 500  # big blinds: two bots that always raise make a frame for each one

_log = logging.getLogger("arena")


@with_options(StakeOptions, DealerOption)
class TableTerms(Asked):
    """The table that you want. A game with fixed stakes takes no stack, blinds or ante."""

    game: str = Field(
        Settings.game, description="The name of a game that the page at /play offers."
    )
    opponents: list[str] = Field(
        max_length=8, description="A bot's name for each other seat, clockwise. Names may repeat."
    )

    def settings(self) -> Settings:
        given = self.model_dump(exclude={"opponents"}, exclude_none=True)
        settings = Settings.new(given | {"seats": 1 + len(self.opponents)})
        if settings.stack > DEEPEST_STACK * settings.rules.big_blind:
            raise ArenaError(f"A stack here is at most {DEEPEST_STACK} big blinds.")
        return settings


def seat_bots(season: Season, names: Sequence[str], settings: Settings, key: str = "") -> Session:
    """Begin a session against these bots. The `key`, if there is one, will open its hands."""
    opponents = _numbered(season.bots.specs_of(names, settings.game))
    for spec in opponents:
        check_suits(spec, settings)
    try:
        table = SessionTable.checked(opponents, settings, season.secrets)
    except HostError:
        raise  # which is no fault of the bots
    except ArenaError as error:
        _log.warning("%s", error)  # it may quote a team's code, or name the server's files
        raise ArenaError("One of those bots cannot play at this table.") from None
    return Session(
        season.database, table, MAX_TABLE_HANDS, also_stored=lock_for(key) if key else None
    )


def _numbered(specs: Sequence[BotSpec]) -> list[BotSpec]:
    """Label a bot's second seat `name-2`. Labels come from names alone, which hide paths."""
    labelled = {YOU.label: YOU}
    for spec in specs:
        labels = (f"{spec.label}-{use}" if use > 1 else spec.label for use in count(1))
        label = next(label for label in labels if label not in labelled)
        labelled[label] = spec._replace(label=label)
    return list(labelled.values())[1:]
