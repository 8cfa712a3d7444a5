"""The hands that a bot plays to be reviewed: a gauntlet in which the judge is its one opponent."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from arena._support.database import database_files, open_database
from arena._support.kinds import GAUNTLET, kind_of
from arena.engine.matches.job import shuffled
from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.views import fallback
from arena.lab.review.judge import Judge, name_judge
from arena.options.option import Given
from arena.options.shared import GameOption, IsolationOption, LimitOptions, SeedOption, StakeOptions
from arena.plugins.finding import find_bot, with_distinct_labels
from arena.plugins.given import BotLike
from arena.tournaments import resuming
from arena.tournaments.field import Field, admit_all, spec_of, store_event
from arena.tournaments.objects import how_to_resume
from arena.tournaments.seating import MAX_RUN
from arena.tournaments.settings import Settings
from arena.tournaments.tournament import Tournament
from storage.catalog import read_events
from storage.database import Database
from storage.events import read_field

_SETTINGS = (GameOption, StakeOptions, SeedOption, IsolationOption, LimitOptions)

USUAL_SECONDS, USUAL_HANDS = 200, (100, 10_000)  # on one core, and the fewest and most that is
MATCH_SECONDS, FEWEST_DEALS = 10, 10  # matches are short, since an unfinished one is lost
ADAPTING_DEALS = 200  # but a bot that adapts needs the time to
DECISIONS = 3  # by the bot in a hand. A tournament's `Cost` would leave out the judge's reviewing
SOLVES = 7  # as costly as a decision of the judge's, to play a hand and review it


@contextmanager
def prepared(
    player: BotLike | None, resume: bool | int, options: Given
) -> Iterator[tuple[Database, Tournament, Judge]]:
    """Yield a new tournament that is checked and stored, or the one to resume, and its judge."""
    secrets = database_files(options["db"])
    running = options["in_flight"], options["token_cap"]
    if player is not None and resume is False:
        settings, field = _plan(player, options, secrets)
        judge = _judge_in(field, settings)
        with open_database(options["db"], create=True) as database:
            number = store_event(database, settings, field.specs, [field.labels])
            yield database, Tournament(database, number, settings, field, *running), judge
        return
    with open_database(options["db"]) as database:
        number = _to_resume(database, options["tournament"] if resume is True else resume)
        event = resuming.to_resume(
            database, number, [], options.among(*_SETTINGS) | _hands(options)
        )
        known = {spec_of(entry).identity for entry in read_field(database, number)[0].values()}
        named = [find_bot(bot) for bot in (player, options["judge"]) if bot is not None]
        if strangers := [spec.label for spec in named if spec.identity not in known]:
            raise ArenaError(f"{strangers[0]} has no part in the review in tournament {number}.")
        objects = [spec for spec in named if spec.kind == "object"]
        settings, field = resuming.resume(database, event, objects, (), secrets)
        tournament = Tournament(database, number, settings, field, *running)
        yield database, tournament, _judge_in(field, settings)


def how_to_go_on(event: Tournament, in_db: str) -> str:
    specs = (player.spec for player in event.players.values())
    return how_to_resume("review", f"--resume --tournament {event.id}{in_db}", event.id, specs)


def _hands(options: Given) -> dict[str, int]:
    return {"hands": options["hands"]} if "hands" in options else {}


def _plan(player: BotLike, options: Given, secrets: Collection[Path]) -> tuple[Settings, Field]:
    settings = Settings.new(options.among(*_SETTINGS) | _hands(options))
    bot, judge = with_distinct_labels(
        [find_bot(player), name_judge(options["judge"], settings.game)]
    )
    field = admit_all([bot, judge], settings, secrets, to="review")
    costs = {each.spec.label: each.cost(settings) for each in field.entrants}
    seconds = DECISIONS * costs[bot.label] + SOLVES * costs[judge.label] or 1e-9  # a hand
    fewest, most = USUAL_HANDS
    hands = settings.hands or min(max(100 * round(USUAL_SECONDS / seconds / 100), fewest), most)
    adapts = any(each.profile.adapts for each in field.entrants)
    run = min(
        max(round(MATCH_SECONDS / seconds), ADAPTING_DEALS if adapts else FEWEST_DEALS), MAX_RUN
    )
    gauntlet = replace(settings, format=GAUNTLET.name, challenger=bot.label)
    return replace(gauntlet, hands=hands, short_run=run), field


def _judge_in(field: Field, settings: Settings) -> Judge:
    """Find the judge, and ask it about a first move, so that no hands are played in vain."""
    (spec,), rules = (x for x in field.specs if x.label != settings.challenger), settings.rules
    hand = GAMES[rules.game].start(rules.setup((0, 1)), shuffled("", rules.game, 2, 0))
    if hand.actor is None:
        raise ArenaError("With these stacks nobody has a move to make.")
    with (judge := Judge(spec, rules, field.isolation)).seated() as seated:
        if isinstance(refusal := seated.opinion(hand.view(), fallback(hand.view())), str):
            raise ArenaError(f"{spec.label} cannot judge these hands: {refusal}.")
    return judge


def _to_resume(database: Database, number: int | None) -> int:
    """Choose the review with this number, or else the latest, an unfinished one first."""
    gauntlets = (
        x for x in read_events(database) if kind_of(x) is GAUNTLET and number in (None, x.id)
    )
    if not (meant := [x for x in gauntlets if len(read_field(database, x.id)[0]) == 2]):
        which = "review" if number is None else f"review in tournament {number}"
        raise ArenaError(f"There is no {which} to resume in {database.name}.")
    return max(meant, key=lambda event: (not event.finished, event.id)).id
