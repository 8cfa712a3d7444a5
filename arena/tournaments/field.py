"""The bots in a tournament: admitting them, storing them, and bringing them back."""

import logging
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from arena.engine.matches.description import description_of
from arena.engine.seats.isolation import Isolation
from arena.engine.seats.seat import FaultError
from arena.errors import ArenaError
from arena.games import GAMES
from arena.plugins.finding import installed_bots
from arena.plugins.repositories import withheld_from, withholding_in_words
from arena.plugins.spec import BotSpec, Profile
from arena.plugins.versions import with_version
from arena.protocols.acpc.games import check_playable
from arena.tournaments.budget import Cost, seat_cost
from arena.tournaments.seating import SHORTEST_RUN, run_for_waiting
from arena.tournaments.settings import Settings
from storage.database import Database
from storage.events import Lineup, create_event
from storage.records import EntryRecord, NewJob

log = logging.getLogger("arena")

MAX_BOTS = 200
PUBLISHING_COST = 0.01  # seconds

_LAUNCH = ("kind", "target", "attribute", "root", "options", "label_is_given", "is_submission")


class Entrant(NamedTuple):
    spec: BotSpec
    profile: Profile = Profile((), {}, "")
    failure: tuple[str, str] | None = None  # the fault and its detail, if it does not load

    def cost(self, settings: Settings) -> float:
        """Estimate the seconds that a decision takes."""
        asked_about_every_hand = settings.aivat and self.profile.publishes
        return self.profile.cost_in(settings.game) + PUBLISHING_COST * asked_about_every_hand


class Field(NamedTuple):
    entrants: list[Entrant]  # by version, so neither labels nor the order typed change the hands
    isolation: Isolation

    @property
    def specs(self) -> list[BotSpec]:
        return [entrant.spec for entrant in self.entrants]

    @property
    def labels(self) -> list[str]:
        return [entrant.spec.label for entrant in self.entrants]

    @property
    def waiting(self) -> set[str]:
        """The labels of the bots whose matches may share a core.

        A sandbox has no network to wait for, and its bot is not trusted to leave the core idle.
        Without isolation, bots share this process's folder and output.
        """
        return {
            spec.label
            for spec, profile, _ in self.entrants
            if profile.waits
            and not self.isolation.confines(spec)
            and (self.isolation.level != "none" or spec.kind == "bundled")
        }

    @property
    def is_metered(self) -> bool:
        return any(entrant.profile.metered for entrant in self.entrants)

    def costs_for_default(self, settings: Settings) -> dict[str, Cost]:
        """Each bot's cost, by label, for sizing an event.

        A bundled bot's leaves out its seat, so that a seed gives their hands at any isolation.
        """
        return {
            each.spec.label: Cost(each.cost(settings))
            if each.spec.kind == "bundled"
            else seat_cost(each.spec, each.cost(settings), self.isolation)
            for each in self.entrants
        }


def cut_for_waiting(settings: Settings, field: Field, lineups: Iterable[Lineup]) -> Settings:
    """Shorten a tournament's matches so that many can be in flight, unless a bot would learn less.

    This changes the bots' random numbers, so it goes by what they declare, and by no option.
    """
    waiting = {spec.label for spec, profile, _ in field.entrants if profile.waits}
    tables = sum(1 for lineup in lineups if waiting.intersection(lineup))
    if not tables or settings.games or any(each.profile.adapts for each in field.entrants):
        return settings
    assert settings.hands
    if field.is_metered:  # Ctrl-C loses the matches in flight, which are paid for
        return replace(settings, short_run=SHORTEST_RUN)
    run = run_for_waiting(settings.hands // settings.seats, tables * settings.seats)
    return replace(settings, short_run=run)


def admit_all(
    specs: Sequence[BotSpec], settings: Settings, secrets: Collection[Path], to: str = "compare"
) -> Field:
    """Admit bots of which none can be spared. `to` says what for, in the refusal."""
    field = admit(specs, settings, secrets)
    if broken := [entrant.spec.label for entrant in field.entrants if entrant.failure]:
        raise ArenaError(f"{broken[0]} does not load, so there is nothing to {to}.")
    return field


def admit(named: Sequence[BotSpec], settings: Settings, secrets: Collection[Path]) -> Field:
    """Admit the named bots, or else every installed one that loads and plays the game for free."""
    check_field_size(named)
    game = GAMES[settings.game]
    for spec in named:
        check_suits(spec, settings)
    specs = [with_version(spec, secrets) for spec in named or installed_bots().values()]
    isolation = settings.isolation_policy(hidden=[*secrets, *(spec.home for spec in specs)])
    for spec in specs:
        if settings.isolation == "sandbox" and (files := withheld_from(spec, isolation.hidden)):
            log.warning("%s", withholding_in_words(spec, files[0]))
    judge = _named_entrant if named else _installed_entrant
    entrants = [
        entrant
        for spec, profile in zip(specs, isolation.profiles(specs, listing=not named), strict=True)
        if (entrant := judge(spec, profile, settings.game))
    ]
    if len(entrants) < 2 and not game.is_banked:
        raise ArenaError("A tournament needs at least two bots. `arena bots` lists opponents.")
    if all(entrant.failure for entrant in entrants):
        raise ArenaError("None of the bots can play.")
    if settings.aivat and not any(entrant.profile.publishes for entrant in entrants):
        log.warning("None of the bots publishes its strategy, so --aivat changes nothing.")
    return Field(sorted(entrants, key=lambda each: seating_key(each.spec)), isolation)


def check_suits(spec: BotSpec, settings: Settings) -> None:
    """Refuse stakes that a bot's protocol cannot carry. Its profile tells which games it plays."""
    if spec.kind == "command" and not GAMES[settings.game].fixed_stakes:
        if settings.kind.stacks_carry_over:
            raise ArenaError(f"{spec.label} speaks ACPC, in which stacks cannot carry over.")
        check_playable(settings.rules, spec.label)


def check_field_size(specs: Collection[BotSpec]) -> None:
    if len(specs) > MAX_BOTS:
        raise ArenaError(f"A tournament takes at most {MAX_BOTS} bots, not {len(specs)}.")


def seating_key(spec: BotSpec) -> tuple[str, str]:
    """Order a field in a way that does not depend on the order in which its bots were named."""
    return spec.version, spec.label


def store_event(
    database: Database,
    settings: Settings,
    specs: Iterable[BotSpec],
    lineups: Iterable[Lineup],
    job: NewJob | None = None,
) -> int:
    """Store a new tournament or comparison, and return its id. A `job` is for the server."""
    family, entries = settings.kind.family, list(map(entry_of, specs))
    game = description_of(GAMES[settings.game])
    return create_event(database, family, game, settings.as_json(), entries, lineups, job)


def _named_entrant(spec: BotSpec, profile: Profile | FaultError | ArenaError, game: str) -> Entrant:
    """Enter a named bot. The user's own mistake stops everything, but a broken bot forfeits."""
    if isinstance(profile, Profile):
        if profile.plays(game):
            return Entrant(spec, profile)
        profile = ArenaError(profile.refusal(spec.label, game))
    if isinstance(profile, ArenaError):
        if not spec.is_submission:
            raise profile
        profile = FaultError("crash", str(profile))
    log.warning("%s cannot play, and forfeits:%s", spec.label, _set_off(profile.detail))
    return Entrant(spec, failure=(profile.kind, profile.detail))


def _installed_entrant(
    spec: BotSpec, profile: Profile | FaultError | ArenaError, game: str
) -> Entrant | None:
    if isinstance(profile, Profile):
        return Entrant(spec, profile) if profile.plays(game) and not profile.metered else None
    reason = _set_off(str(profile))
    log.warning("The plugin %s does not load, and is left out:%s", spec.label, reason)
    return None


def _set_off(reason: str) -> str:
    """Put a reason of one line after a colon, and a longer one beneath."""
    return "\n" + indent(reason, "  ") if "\n" in reason else f" {reason}"


def entry_of(spec: BotSpec) -> EntryRecord:
    launch = {name: getattr(spec.as_found, name) for name in _LAUNCH}
    launch |= {"depth": spec.depth} if spec.depth else {}
    source = spec.source.encode(errors="replace").decode()  # a file's name need not be UTF-8
    return EntryRecord(spec.label, spec.version, source, dict(spec.options), launch, spec.upload)


def spec_of(entry: EntryRecord) -> BotSpec:
    options = tuple((name, value) for name, value in entry.launch["options"])
    return BotSpec(entry.label, upload=entry.submission, **entry.launch)._replace(options=options)
