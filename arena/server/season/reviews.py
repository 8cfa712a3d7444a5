"""The reviews that people have asked for, which wait for a turn at the server's workers.

Like the tables at which they were asked for, they are forgotten when the server stops.
"""

import logging
from concurrent.futures import Future
from threading import Lock
from typing import Literal, NamedTuple

from cachetools import TTLCache

from arena.engine.workers.local import WorkerPool
from arena.errors import ArenaError
from arena.games import GAMES
from arena.lab.review.jobs import Judged, judge_hands
from arena.lab.review.judge import Judge, name_judge
from arena.plugins.versions import with_version
from arena.server.season.refusals import TooOftenError
from arena.server.season.season import Season
from arena.tournaments.settings import Settings
from storage.records import StoredHand
from storage.reviews import save_reviews

REVIEWS_FOR_A_CLIENT, MOST_REVIEWS = 4, 40  # in the queue at once
ENDINGS_KEPT, ENDING_SECONDS = 1000, 60  # so that whoever asked is told, and may later try again

Status = Literal["waiting", "judging", "done", "refused"]

log = logging.getLogger("arena")


class Progress(NamedTuple):
    status: Status
    ahead: int = 0  # reviews
    reason: str = ""


class _Request(NamedTuple):
    client: str
    stored: StoredHand
    position: int


class ReviewQueue:
    """Requests add to it, and the runner's thread has one review judged at a time."""

    def __init__(self, season: Season) -> None:
        self._season, self._lock = season, Lock()
        self._requests: dict[int, _Request] = {}  # by hand, in order. Only the first can be running
        self._ended: TTLCache[int, Progress] = TTLCache(ENDINGS_KEPT, ENDING_SECONDS)
        self.running: list[Future[tuple[Judged, int]]] = []

    def ask(self, client: str, stored: StoredHand, position: int) -> Progress:
        """Queue a review of one seat, unless that has been done, and say how far it has got."""
        if not (game := GAMES[stored.game]).usual_judge:
            raise ArenaError(f"There is no judge for {game.title}.")
        with self._lock:
            if ended := self._ended.get(stored.id):
                return ended
            if stored.id not in self._requests:
                self._check_room(client)
                self._requests[stored.id] = _Request(client, stored, position)
            ahead = list(self._requests).index(stored.id)
            return Progress("judging" if self.running and not ahead else "waiting", ahead)

    def start_one(self, pool: WorkerPool) -> bool:
        """Give the first request to a worker, unless there is none or one is being judged."""
        if self.running or not (request := self._first()):
            return False
        try:
            judge = self._judge_of(request.stored.game)
        except ArenaError as error:
            self._fail(request, error)
            return False
        self.running = [pool.submit(judge_hands, judge, [(request.stored, request.position)])]
        return True

    def collect(self) -> None:
        """Store the review that was being judged, if it is ready."""
        if not (self.running and self.running[0].done() and (request := self._first())):
            return
        try:
            judged, _ = self.running[0].result()
            save_reviews(self._season.database, judged.reviews)
        except Exception as error:  # which must not stop the matches
            self._fail(request, error)
            return
        refusals = (f"This hand cannot be judged: {reason}." for reason in judged.skipped)
        self._end(request, next(refusals, ""))

    def _check_room(self, client: str) -> None:
        if sum(each.client == client for each in self._requests.values()) >= REVIEWS_FOR_A_CLIENT:
            raise TooOftenError(f"You have {REVIEWS_FOR_A_CLIENT} reviews waiting. Let one finish.")
        if len(self._requests) >= MOST_REVIEWS:
            raise TooOftenError("Too many reviews are waiting. Try again in a few minutes.")

    def _first(self) -> _Request | None:
        with self._lock:
            return next(iter(self._requests.values()), None)

    def _judge_of(self, game: str) -> Judge:
        """Describe a game's judge without loading it, which is work for the worker."""
        secrets = self._season.secrets
        settings = Settings.new({"game": game, "seats": GAMES.to_play(game).table_sizes[0]})
        spec = with_version(name_judge(None, game), secrets)
        return Judge(spec, settings.rules, settings.isolation_policy(secrets))

    def _fail(self, request: _Request, error: Exception) -> None:
        # The error may quote the judge's code, or name the server's files.
        log.warning("The review of hand %d failed: %r", request.stored.id, error)
        self._end(request, "The review failed. The server's log says why.")

    def _end(self, request: _Request, refusal: str) -> None:
        with self._lock:
            self._ended[request.stored.id] = Progress("refused" if refusal else "done", 0, refusal)
            del self._requests[request.stored.id]
            self.running = []
