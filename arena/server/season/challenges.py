"""Challenges: a team's bot against one other on fresh deals, for that team to study."""

from dataclasses import replace
from datetime import timedelta
from math import ceil
from threading import Lock
from typing import NamedTuple

import numpy as np

from arena._support.kinds import CHALLENGE
from arena._support.student import errors_in_a_margin
from arena._support.words import counted
from arena.analysis.tracker.style import Interval, interval, rounded
from arena.engine.seats.seat import Limits
from arena.errors import ArenaError
from arena.games import GAMES
from arena.options.stored import rules_of
from arena.server.season.ladder import MATCH_DEALS
from arena.server.season.overview import Overview
from arena.server.season.refusals import NotNowError, TooOftenError
from arena.server.season.season import Season
from arena.tournaments.budget import Cost
from arena.tournaments.field import Entrant, check_suits, store_event
from arena.tournaments.settings import Settings
from storage.challenges import ChallengeLimit, read_challenge_limit, read_challenges
from storage.database import Database
from storage.events import now
from storage.matches import read_totals
from storage.records import NewJob
from storage.submissions import current_submissions

MOST_A_DAY, FEWEST_HANDS, MOST_HANDS = 1000, 20, 20_000  # that the organiser can set
HOUSE_SECONDS = 60  # of a core; a slow house bot plays fewer hands, and holds up nobody for long

_DAY = timedelta(days=1)
_FROM_THE_ASSIGNMENT = ("seats", "stack", "blinds", "ante", *Limits._fields)
_starting = Lock()  # so that two requests at once cannot both pass the limit


class Result(NamedTuple):
    """The challenger's plain winnings so far. To allow for luck would take the hidden cards."""

    hands: int
    bb_per_100: float | None
    ci95: Interval


def start(season: Season, assignment: int, team: str, opponent: str) -> int:
    """Store a challenge between current bots. At a larger table, the opponent fills every seat."""
    database, usual = season.database, season.settings(assignment)
    if opponent == team:
        raise ArenaError("Choose an opponent other than your own bot.")
    if reason := why_not(season, assignment, team):
        raise NotNowError(reason)
    specs = season.bots.specs_of([team, opponent], usual.game, assignment)
    fresh = Settings.new({"game": usual.game})  # whose seed is nobody else's
    settings = replace(fresh, **{name: getattr(usual, name) for name in _FROM_THE_ASSIGNMENT})
    settings = replace(settings, format=CHALLENGE.name, challenger=team, match_deals=MATCH_DEALS)
    limit = read_challenge_limit(database)
    settings = replace(settings, hands=_hands(limit, settings, season.bots.entrant(specs[1])))
    for spec in specs:
        check_suits(spec, settings)
    table = [team, *[opponent] * (settings.seats - 1)]
    with _starting:
        _check_limit(database, team, limit)
        job = NewJob(CHALLENGE.name, f"{team} against {opponent}", assignment)
        return store_event(database, settings, specs, [table], job)


def why_not(season: Season, assignment: int, team: str) -> str | None:
    """Say why a team can challenge nobody in this assignment, however long it waits."""
    if not read_challenge_limit(season.database).a_day:
        return "The organiser has turned challenges off."
    if (game := GAMES[season.settings(assignment).game]).is_banked:
        return f"In {game.title} bots play the house, so there is nobody to challenge."
    if team not in {upload.name for upload in current_submissions(season.database, assignment)}:
        return "You have no bot to challenge with yet. Upload one first."
    return season.bots.without_sandbox


def left_today(database: Database, team: str, limit: ChallengeLimit) -> int:
    latest = read_challenges(database, team, limit.a_day)
    return limit.a_day - sum(each.started_at > now() - _DAY for each in latest)


def result_of(database: Database, overview: Overview) -> Result:
    challenger = min(overview.entries, default=0)
    if overview.entries.get(challenger) != overview.event.settings["challenger"]:
        return Result(0, None, None)  # its team has been withdrawn
    seats = (seat for _, seats in read_totals(database, overview.id) for seat in seats)
    chips = [won for seat in seats if seat.entry == challenger for won in seat.won]
    if len(chips) < 2:
        return Result(len(chips), None, None)
    rates = np.array(chips) * 100 / rules_of(overview.event).big_blind
    margin = errors_in_a_margin(len(rates)) * rates.std(ddof=1) / len(rates) ** 0.5
    return Result(len(rates), rounded(rates.mean()), interval(rates.mean(), float(margin)))


def _hands(limit: ChallengeLimit, settings: Settings, opponent: Entrant) -> int:
    seconds_a_hand = (settings.seats - 1) * Cost(opponent.cost(settings)).of_match(1)
    affordable = max(int(HOUSE_SECONDS / seconds_a_hand), FEWEST_HANDS)
    return limit.hands if opponent.spec.upload else min(limit.hands, affordable)


def _check_limit(database: Database, team: str, limit: ChallengeLimit) -> None:
    latest = read_challenges(database, team, limit.a_day)
    if latest and latest[0].is_running:
        raise TooOftenError("Your last challenge is still being played.")
    if len(latest) == limit.a_day and (wait := latest[-1].started_at + _DAY - now()) > timedelta():
        minutes = ceil(wait / timedelta(minutes=1))
        told = counted(minutes, "minute") if minutes < 120 else counted(ceil(minutes / 60), "hour")
        raise TooOftenError(f"A team has {counted(limit.a_day, 'challenge')} a day. Wait {told}.")
