"""From what the user asked for to a review: playing what is missing, and judging what is new."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from math import ceil
from typing import Any

from arena._support.database import database_files, db_flag, open_database
from arena._support.words import counted
from arena.analysis.reviews.leaks import Review, review_of
from arena.engine.workers.local import all_cores
from arena.engine.workers.pool import Pool, Workers, pool_of
from arena.errors import ArenaError
from arena.games import GAMES
from arena.hands.search.filters import hand_filter
from arena.lab.review import playing
from arena.lab.review.jobs import judge_hands, play_and_judge
from arena.lab.review.judge import Judge, find_judge
from arena.options.hands import Filters, HandFilters
from arena.options.lab import ReviewOptions
from arena.options.option import Given
from arena.options.shared import GameOption, IsolationOption, LimitOptions, SeedOption, StakeOptions
from arena.plugins.given import BotLike
from arena.tournaments.settings import Settings
from arena.tournaments.tournament import Tournament, check_workers
from storage.database import Database
from storage.events import finish_event
from storage.games import read_games
from storage.hands import hands_by_id
from storage.records import StoredHand
from storage.reviews import count_seats, first_hand_of, save_reviews, seats_to_review

FIRST_JOB = 8  # hands, before the judge's pace is known
NAMES_LISTED = 8


class Reviewing:
    """A review that is checked and ready. With an `event`, its missing hands are played first."""

    def __init__(
        self,
        database: Database,
        judge: Judge,
        filters: Mapping[str, Any],
        hands: int,
        options: Given,
        event: Tournament | None = None,
    ) -> None:
        self._database, self._judge, self._filters, self._event = database, judge, filters, event
        self._where = hand_filter(database, filters)
        self._workers, self._db = options["workers"], options["db"]
        self.hands, self.skipped = hands, Counter[str]()
        self.done = sum(self._seats().values())

    def run(self, on_hands: Callable[[int], object] = id) -> Review:
        """Review the hands, and call `on_hands` with how many are done."""
        is_metered = bool(self._event and self._event.is_metered)
        try:
            with pool_of(self._usable_workers(), threaded=is_metered) as pool:
                if self._event:
                    self._play(self._event, pool, on_hands)
                seats = self._seats()
                self._judge_stored([seat for seat in seats if not seats[seat]], pool, on_hands)
        except BaseException as error:
            error.add_note(self._how_to_go_on())
            raise
        version, label = self._judge.spec.version, self._judge.spec.label
        review = review_of(self._database, self._filters, version, max(seats)[0])
        if review is None:
            reasons = "; ".join(f"{reason} ({n:,})" for reason, n in self.skipped.most_common())
            raise ArenaError(f"{label} can judge none of these hands: {reasons}.")
        seed = self._event.settings.seed if self._event else None
        return replace(review, judge=label, skipped=dict(self.skipped.most_common()), seed=seed)

    def _usable_workers(self) -> Workers:
        """Choose the cluster, or else no more processes than there are jobs."""
        if isinstance(self._workers, str):
            return self._workers
        usual = 1 if self._judge.isolation.level == "none" else all_cores()
        jobs = max(1, ceil((self.hands - self.done) / FIRST_JOB))
        return min(self._workers or usual, jobs)

    def _seats(self) -> dict[tuple[int, int], bool]:
        return seats_to_review(self._database, self._where, self._judge.spec.version, self.hands)

    def _play(self, event: Tournament, pool: Pool, on_hands: Callable[[int], object]) -> None:
        if event.is_metered:  # its hands are played in flights, and judged afterwards
            for _ in event.play_missing(pool):
                pass
        (entry,) = (key for key, x in event.players.items() if x.spec.label == self._where.bot)
        play = partial(play_and_judge, self._judge, entry)
        for match, reviews in pool(play, event.missing_jobs()):
            event.store(match)
            first = first_hand_of(self._database, match.key)
            save_reviews(self._database, [x._replace(hand_id=first + x.hand_id) for x in reviews])
            self.done += len(reviews)
            on_hands(self.done)
        finish_event(self._database, event.id)

    def _judge_stored(
        self, seats: list[tuple[int, int]], pool: Pool, on_hands: Callable[[int], object]
    ) -> None:
        waiting, size = iter(seats), FIRST_JOB

        def jobs() -> Iterator[list[tuple[StoredHand, int]]]:
            while some := list(islice(waiting, size)):
                hands = {x.id: x for x in hands_by_id(self._database, (hand for hand, _ in some))}
                yield [(hands[hand], position) for hand, position in some]

        for judged, suggested in pool(partial(judge_hands, self._judge), jobs()):
            save_reviews(self._database, judged.reviews)
            self.skipped.update(judged.skipped)
            self.done, size = self.done + len(judged.reviews) + len(judged.skipped), suggested
            on_hands(self.done)

    def _how_to_go_on(self) -> str:
        again = "run the same again"
        if self._event:
            again = playing.how_to_go_on(self._event, db_flag(self._db))
        return f"Whatever was judged is stored. To review the rest: {again}"


@contextmanager
def prepared(
    player: BotLike | None, resume: bool | int, given: Mapping[str, Any]
) -> Iterator[Reviewing]:
    """Yield a review that is checked, with no hand dealt or judged."""
    options = Given(ReviewOptions, given, "A review has no option")
    options.update(Given(GameOption, options.among(GameOption)))  # which may be a file
    options["workers"] = check_workers(options["workers"], options["scheduler"])
    if player is None and resume is False:
        _refuse(options.among(StakeOptions, SeedOption), "Stored hands are played already")
        if not options.among(Filters):
            raise ArenaError("Name a bot to review, or choose stored hands, as with --bot NAME.")
        with open_database(options["db"]) as database:
            yield _of_stored_hands(database, options)
        return
    filters = options.among(HandFilters if resume else Filters).keys() - {"game"}
    _refuse(dict.fromkeys(filters), "Filters are for stored hands, and BOT plays new ones")
    with playing.prepared(player, resume, options) as (database, event, judge):
        settings = event.settings
        chosen = {"tournament": event.id, "game": settings.game, "bot": settings.challenger}
        yield Reviewing(database, judge, chosen, settings.hands or 0, options, event)


def _refuse(given: Mapping[str, Any], why: str) -> None:
    if given:
        raise ArenaError(f"{why}: leave out --{min(given).replace('_', '-')}.")


def _of_stored_hands(database: Database, options: Given) -> Reviewing:
    """Settle on one player, and on the game with a judge of which it has most hands."""
    filters = options.among(Filters)
    where = hand_filter(database, filters)
    games = filter(where.allows, read_games(database))
    counts = {game: count_seats(database, where._replace(game=game)) for game in games}
    labels = sorted({label for by_label in counts.values() for label in by_label})
    if not labels:
        raise ArenaError(f"There are no such hands in {database.name}. See `arena hands`.")
    if len(labels) > 1:
        listed = ", ".join(labels[:NAMES_LISTED]) + ", ..." * (len(labels) > NAMES_LISTED)
        players = counted(len(labels), "player")
        raise ArenaError(f"These hands have {players}. Choose one with --bot: {listed}.")
    hands = {game: sum(by_label.values()) for game, by_label in counts.items() if by_label}
    game = max(hands, key=lambda x: ("judge" in options or bool(GAMES[x].usual_judge), hands[x]))
    table = {"game": game, "seats": GAMES.to_play(game).table_sizes[0]}
    settings = Settings.new(options.among(IsolationOption, LimitOptions) | table)
    judge = find_judge(options["judge"], settings, database_files(options["db"]))
    wanted = min(hands.pop(game), options.get("hands", float("inf")))
    reviewing = Reviewing(
        database, judge, filters | {"game": game, "bot": labels[0]}, wanted, options
    )
    reviewing.skipped.update({f"they are of {other}": count for other, count in hands.items()})
    return reviewing
