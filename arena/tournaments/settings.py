"""A tournament's settings: what the user may give, and what they come to with the defaults."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import count
from typing import Any

from arena._support.kinds import FREEZEOUT, KINDS, Kind
from arena.analysis.leaderboards.seat_orders import seat_orders
from arena.engine.matches.job import Job, Player
from arena.engine.seats.isolation import Isolation
from arena.engine.seats.seat import Limits
from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.rules import Level, Rules
from arena.options import values
from arena.options.events import FREEZEOUT_HANDS, SettingOptions
from arena.options.option import Given, without_nones
from arena.plugins.spec import Profile
from arena.tournaments.seating import (
    FIRST_LOOK,
    MAX_RUN,
    MIN_RUN,
    WAITING_MATCHES,
    growing_rounds,
    growing_runs,
    run_for_waiting,
    runs_of,
)
from storage.records import MatchKey

MAX_FREEZEOUT_HANDS = 100_000  # a game is one match, held in memory until it ends

_USUAL = Given(SettingOptions)


@dataclass(frozen=True)
class Settings:
    """An event's options, settled. They are stored as JSON, so a new field needs a default."""

    format: str = _USUAL["format"]
    game: str = _USUAL["game"]
    seats: int = _USUAL["seats"]
    hands: int | None = None  # for a table, all rotations together; or at most, for a freezeout
    stack: int = 0
    blinds: tuple[int, int] = _USUAL["blinds"]
    ante: int = _USUAL["ante"]
    dealer: str | None = None  # in blackjack
    seed: str = ""
    isolation: str = _USUAL["isolation"]
    time_limit: float = _USUAL["time_limit"]
    time_bank: float | None = None
    load_time: float = _USUAL["load_time"]
    memory_limit: int = _USUAL["memory_limit"]
    challenger: str | None = None  # the label of the bot that runs a gauntlet
    games: int | None = None  # freezeouts for a table, all rotations together
    level_hands: int | None = None  # the blinds double this often
    levels: tuple[Level, ...] | None = None  # or they follow this schedule
    aivat: bool = _USUAL["aivat"]  # whether bots that publish their strategies play by them
    free_aivat: bool | None = None  # or only those whose strategies cost nothing
    rank_by: str | None = None  # by default, real winnings
    until_sure: bool = False  # then `hands` is the most that a table plays
    sure_places: int | None = None  # by default, just the first
    match_deals: int | None = None  # on a ladder, or where bots adapt and play may stop early
    short_run: int | None = None  # deals in a match, if cut short for a bot that waits
    longest_run: int | None = None  # deals in a match, if lengthened for batches
    first_deal: int | None = None  # of one stage of a tuning run, which is never stored
    margin: float | None = None  # in a comparison
    pass_marks: list[float] | None = None  # in a grading, for each table
    token_cap: int | None = None  # which `Spending` sets and reads, since it may be raised
    game_origin: str | None = None  # the file or module of a game that is not bundled
    game_version: str | None = None  # and a hash of its code

    @classmethod
    def new(cls, options: Mapping[str, Any]) -> "Settings":
        """Settle a new event's options. `game` is a name: they may be a stranger's, so no file."""
        game = GAMES.to_play(values.text("game", options.get("game", _USUAL["game"])))
        defaults: dict[str, Any] = {"stack": _USUAL["stack"], "seed": secrets.token_hex(16)}
        if options.get("format") == FREEZEOUT.name:
            defaults |= {"hands": FREEZEOUT_HANDS}
            defaults |= {} if "levels" in options else {"level_hands": _USUAL["level_hands"]}
        if game.fixed_stakes:
            fixed = {
                "stack": game.fixed_stakes.stack,
                "blinds": (1, 1),
                "ante": game.fixed_stakes.ante,
            }
            if name := min(options.keys() & fixed, default=None):
                raise ArenaError(f"{game.name} takes no {name}: its stakes are fixed.")
            defaults |= fixed | ({"dealer": game.dealers[0]} if game.is_banked else {})
        settings = cls().updated(defaults | dict(options))
        if plugin := GAMES.plugin(game.name):
            origin, version = str(plugin.source), plugin.source.version
            return replace(settings, game_origin=origin, game_version=version)
        return settings

    @classmethod
    def stored(cls, stored: Mapping[str, Any]) -> "Settings":
        settings = cls(**stored)
        levels = settings.levels and tuple(Level(*level) for level in settings.levels)
        return replace(settings, blinds=values.blinds(settings.blinds), levels=levels or None)

    def updated(self, options: Mapping[str, Any]) -> "Settings":
        """These settings with `options`, which may be written as people type them, laid over."""
        given = Given(SettingOptions, options, "There is no setting")
        settings = replace(self, **given)
        stack = values.chips(settings.stack, settings.blinds[1])
        settings = replace(settings, stack=stack, levels=settings.levels or None)
        settings.rules.check()
        settings._check_game()
        settings._check_format()
        settings._check_stopping()
        name = "games" if settings.kind.stacks_carry_over else "hands"
        if amount := getattr(settings, name):  # every deal is played in every rotation
            settings = replace(settings, **{name: amount + -amount % settings.seats})
        return settings

    def as_json(self) -> dict[str, Any]:
        return without_nones(asdict(self))

    @property
    def kind(self) -> Kind:
        return KINDS[self.format]

    @property
    def rules(self) -> Rules:
        return Rules(self.game, self.seats, self.stack, *self.blinds, self.ante, self.dealer or "")

    @property
    def rotations(self) -> int:
        """How many times a table plays each deal."""
        return self.seats if self.kind.is_duplicate else 1

    @property
    def takes_strategies(self) -> bool:
        """Whether a published strategy can take any luck out of these hands."""
        from arena.engine.matches.meter import takes_published_strategies  # it imports numba

        return not self.kind.stacks_carry_over and takes_published_strategies(GAMES[self.game])

    def publishing(self, profile: Profile) -> tuple[bool, bool]:
        """Say whether the arena draws from a bot's strategy, and whether with the bot's numbers."""
        unasked = bool(self.free_aivat) and profile.publishes_freely
        return unasked or (self.aivat and profile.publishes), unasked

    def runs(self) -> list[range]:
        """The deals of each match that a table plays in one rotation."""
        assert self.hands
        if self.games:
            starts = range(0, self.games // self.seats * self.hands, self.hands)
            return [range(start, start + self.hands) for start in starts]
        first, runs = self.first_deal or 0, self.runs_for(self.hands // self.rotations)
        return [range(first + run.start, first + run.stop) for run in runs]

    def runs_for(self, deals: int) -> list[range]:
        longest = self.match_deals or self.longest_run or MAX_RUN
        if self.until_sure:
            return [run for each in self.rounds_for(deals) for run in self._runs_in(each, longest)]
        if not self.kind.compares_versions:
            return runs_of(deals, self.seats, self.short_run or longest)
        if self.short_run:
            return growing_runs(deals, self.short_run, longest, WAITING_MATCHES // self.seats)
        looks_early = self.kind.stops_at_verdict and not self.match_deals
        return growing_runs(deals, FIRST_LOOK if looks_early else longest, longest)

    def rounds(self) -> list[range]:
        """The deals of each round, after which a tournament that plays until it is sure looks."""
        assert self.hands
        return self.rounds_for(self.hands // self.seats)

    def rounds_for(self, deals: int) -> list[range]:
        """Cut deals into rounds that each have every seat order equally often."""
        orders = len(seat_orders(self.seats))
        if self.match_deals:  # each match is a sample, so none may be shorter
            unit = orders * self.match_deals
            return growing_rounds(deals - deals % unit or deals, unit)
        return growing_rounds(deals, max(orders * MIN_RUN, FIRST_LOOK))

    def _runs_in(self, deals: range, longest: int) -> list[range]:
        if self.match_deals:
            return [range(start, start + longest) for start in deals[::longest]]
        if self.short_run:  # even one table that is left should fill the flights
            longest = run_for_waiting(len(deals), self.seats)
        return [deals[run.start : run.stop] for run in runs_of(len(deals), self.seats, longest)]

    def job(
        self,
        key: MatchKey,
        players: Iterable[Player],
        deals: range,
        isolation: Isolation,
        versions: Sequence[str] = (),
    ) -> Job:
        """Describe one match. `players` are by seat, and `versions` in the order of the table."""
        # On a ladder no deal comes twice, even if a table's number is used again.
        own = "" if self.kind.tables_share_deals else f" {key.table} {list(versions)}"
        conditions = (isolation, self.blind_levels(), self.kind.compares_versions)
        return Job(key, self.rules, tuple(players), deals, self.seed + own, *conditions)

    def blind_levels(self) -> tuple[Level, ...] | None:
        if not self.kind.stacks_carry_over:
            return None
        levels = list(self.levels or ())
        for doublings in count(1) if self.level_hands else ():
            small, big, ante = (chips << doublings for chips in (*self.blinds, self.ante))
            levels.append(Level(1 + doublings * (self.level_hands or 0), small, big, ante))
            if big >= self.stack * self.seats:
                break
        return tuple(levels)

    def isolation_policy(self, hidden: Iterable[object] = ()) -> Isolation:
        """How to seat bots for this event. It is refused if the game has changed or gone."""
        limits = Limits(self.time_limit, self.time_bank, self.load_time, self.memory_limit)
        paths = tuple(sorted({str(each) for each in hidden if each}))
        if self.game_origin and self.game_version:
            GAMES.as_it_was(self.game, self.game_origin, self.game_version)
        return Isolation(self.isolation, limits, paths, GAMES.plugin(self.game))

    def _check_game(self) -> None:
        game = GAMES[self.game]
        if game.fixed_stakes and self.kind.stacks_carry_over:
            raise ArenaError(f"{game.name} has no freezeouts: its stakes are fixed.")
        if not game.has_luck_terms and (self.aivat or self.rank_by == "adjusted"):
            asked = "aivat" if self.aivat else "rank_by adjusted"
            raise ArenaError(f"Luck is not measured in {game.name}, so it takes no {asked}.")
        if game.is_banked and self.rank_by == "head-to-head":
            raise ArenaError(
                f"In {game.name} bots play the house, so there is no head-to-head rank."
            )
        if self.aivat and not self.kind.stacks_carry_over and not self.takes_strategies:
            raise ArenaError(f"Strategies are not published in {game.name}, so it takes no aivat.")
        if self.seats == 1 and self.kind.has_challenger:
            raise ArenaError("A gauntlet needs two seats. At one, play a round-robin.")

    def _check_stopping(self) -> None:
        if self.sure_places and not self.until_sure:
            raise ArenaError("sure_places goes with until_sure.")
        if self.until_sure and self.kind.stacks_carry_over:
            raise ArenaError("until_sure spends hands, so it cannot play freezeouts. Set --games.")
        if self.sure_places and self.kind.has_challenger:
            raise ArenaError(
                "A gauntlet takes no sure_places: it plays until each table's result is sure."
            )

    def _check_format(self) -> None:
        if not self.kind.stacks_carry_over:
            for name in ("games", "level_hands", "levels"):
                if getattr(self, name):
                    raise ArenaError(f"{name} is a setting of --format freezeout only.")
        elif self.aivat or self.rank_by in ("winnings", "adjusted"):
            raise ArenaError(
                "Freezeouts are ranked by place, so they take no aivat, "
                "and no rank_by but head-to-head."
            )
        elif self.levels and self.level_hands:
            raise ArenaError("Give either levels or level_hands, not both.")
        elif self.hands and self.hands > MAX_FREEZEOUT_HANDS:
            raise ArenaError(f"One freezeout lasts at most {MAX_FREEZEOUT_HANDS:,} hands.")
        if self.challenger and not self.kind.has_challenger:
            raise ArenaError("challenger is a setting of --format gauntlet only.")
