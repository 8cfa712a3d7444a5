"""From the command line and PyPokerGUI's YAML file to a table that is ready for a person."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from arena._support.database import Location, database_files
from arena._support.kinds import FREEZEOUT, ROUND_ROBIN
from arena.errors import ArenaError
from arena.human.opponents import fill_seats
from arena.human.session import SessionTable
from arena.options import values
from arena.options.option import Given
from arena.options.playing import HOLDEM_GAMES, MAX_SESSION_HANDS, GuiOptions
from arena.plugins.finding import find_bots, with_distinct_labels
from arena.plugins.spec import BotSpec
from arena.plugins.versions import with_version
from arena.tournaments.config import read_config
from arena.tournaments.settings import Settings

MAX_GUI_BOTS = 8


class GuiSettings(NamedTuple):
    table: SessionTable
    hands: int  # in one game, unless it is lost or won sooner

    def table_for(self, game: int) -> SessionTable:
        """Seed the table for one game, from 1. Each has new cards, as the person saw the last's."""
        settings = self.table.settings
        seed = settings.seed if game == 1 else f"{settings.seed}/{game}"
        return self.table._replace(settings=replace(settings, seed=seed))


def agree_terms(
    bots: Sequence[str], config: str | None, db: Location, given: Mapping[str, Any]
) -> GuiSettings:
    named, from_file = _read(config) if config is not None else ([], {})
    named = with_distinct_labels(named + find_bots(bots))
    if len(named) > MAX_GUI_BOTS:
        raise ArenaError(f"The table seats you and at most {MAX_GUI_BOTS} bots, not {len(named)}.")
    typed = Given(GuiOptions, given)
    options = {"hands": typed["hands"]} | from_file | {"seats": max(len(named), 1) + 1} | typed
    lengths = range(1, MAX_SESSION_HANDS + 1)
    hands = values.whole_number("hands (max_round)", options.pop("hands"), lengths)
    settings = _settings(named, hands, options)
    secrets = database_files(db)
    opponents = [with_version(spec, secrets) for spec in fill_seats(named, settings)]
    return GuiSettings(SessionTable.checked(opponents, settings, secrets), hands)


def _read(config: str) -> tuple[list[BotSpec], dict[str, Any]]:
    if Path(config).suffix.lower() not in (".yaml", ".yml"):
        raise ArenaError(f"--config takes PyPokerGUI's file, ending in .yaml or .yml: {config}")
    return read_config(Path(config))


def _settings(named: Sequence[BotSpec], hands: int, options: dict[str, Any]) -> Settings:
    if (game := options.get("game", "holdem")) not in HOLDEM_GAMES:
        raise ArenaError(
            f"PyPokerGUI shows only holdem and limit, not {game!r}. `arena play` has every game."
        )
    if options.pop("fresh_stacks", False):
        if options.get("levels"):
            raise ArenaError("With --fresh-stacks the blinds stay put: remove blind_structure.")
        return Settings.new(options | {"format": ROUND_ROBIN.name})
    for spec in named:
        if spec.kind == "command":
            raise ArenaError(
                f"{spec.label} speaks ACPC, in which stacks cannot carry over. Add --fresh-stacks."
            )
    return Settings.new({"format": FREEZEOUT.name, "hands": hands, "levels": []} | options)
