"""Checking bots outside a tournament, where one that forfeits would be of no use."""

from collections.abc import Sequence

from arena.engine.seats.isolation import Isolation
from arena.errors import ArenaError
from arena.plugins.spec import BotSpec, Profile
from arena.tournaments.field import check_suits
from arena.tournaments.settings import Settings


def check_opponents(
    specs: Sequence[BotSpec], settings: Settings, isolation: Isolation, may_pay: bool = False
) -> list[Profile]:
    """Check that bots can play. `may_pay` is for commands that ask a metered bot little."""
    profiles = []
    for spec, profile in zip(specs, isolation.profiles(specs), strict=True):
        if not isinstance(profile, Profile):
            raise ArenaError(f"{spec.label} cannot play: {profile}")
        if not profile.plays(settings.game):
            raise ArenaError(profile.refusal(spec.label, settings.game))
        if profile.metered and not may_pay:
            raise ArenaError(f"{spec.label} pays for its answers, and this would ask with no cap.")
        check_suits(spec, settings)
        profiles.append(profile)
    return profiles
