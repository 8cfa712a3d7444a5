"""Which of an event's bots are asked in batches, and making their matches long enough to pay."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from arena.engine.matches.job import Player, can_batch
from arena.plugins.interleaving import may_interleave
from arena.tournaments.field import Field
from arena.tournaments.settings import Settings

log = logging.getLogger("arena")

LONGEST_BATCHED_RUN = 20_000  # deals. In batches, 1,000 take less time than loading a net


def players_of(field: Field, settings: Settings) -> dict[str, Player]:
    """Say how each bot is to be asked, by its label. The players have no entry yet."""
    judged_as_adapting = settings.kind.compares_versions and settings.match_deals
    wanted = not judged_as_adapting and any(each.profile.batches for each in field.entrants)
    players = {}
    for spec, profile, failure in field.entrants:
        aivat, own_draws = settings.publishing(profile)
        interleaves = wanted and not aivat and (bool(failure) or may_interleave(spec, profile))
        abilities = (aivat, profile.batches, interleaves, profile.metered, own_draws)
        players[spec.label] = Player(0, spec, failure, *abilities)
    return players


def with_runs_for_batches(
    settings: Settings, field: Field, lineups: Sequence[Sequence[str]]
) -> Settings:
    """Lengthen the runs if every table plays in batches. Otherwise say who is in the way.

    All tables share the runs, and longer ones would change the hands of a table with no batches.
    """
    if settings.kind.stacks_carry_over or settings.match_deals:
        return settings
    players = players_of(field, settings)
    tables = [[players[label] for label in lineup] for lineup in lineups]
    if all(map(can_batch, tables)):
        return replace(settings, longest_run=LONGEST_BATCHED_RUN)
    beside_batches = [x for table in tables if any(x.batches for x in table) for x in table]
    if labels := sorted({x.spec.label for x in beside_batches if not x.interleaves}):
        log.warning(
            "act_many gets one view at a time at tables with %s, whose play could change with "
            "many hands in play.",
            ", ".join(labels),
        )
    return settings
