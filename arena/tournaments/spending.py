"""Holding an event's metered bots to its cap on tokens, over all its flights and resumptions."""

from collections.abc import Iterator
from math import inf

from arena._support.database import find_event
from arena.analysis.leaderboards.leaderboard import tokens_in
from arena.analysis.leaderboards.standings import tokens_in_words
from arena.engine.matches.paying import CAP_REACHED
from arena.engine.workers.flights import Flight
from arena.errors import ArenaError
from storage.answers import kept_answers, set_token_cap, tokens_spent
from storage.database import Database


class Spending:
    """Only one flight with a metered bot is out at a time, so it may have all that is left."""

    def __init__(self, database: Database, event: int, new_cap: int | None) -> None:
        self._database, self._event = database, event
        if new_cap:
            set_token_cap(database, event, new_cap)

    def up_to_metered(self, flights: Iterator[Flight]) -> Iterator[Flight]:
        """Yield flights as far as the first that is metered, which gets its tokens and answers."""
        for flight in flights:
            if flight.is_metered:
                kept = kept_answers(self._database, self._event)
                jobs = [job._replace(kept_answers=kept.get(job.key, ())) for job in flight.jobs]
                spent = sum(map(sum, tokens_spent(self._database, self._event).values()))
                yield flight._replace(jobs=jobs, tokens=self._cap() - spent)
                return
            yield flight

    def stopped(self, reason: str) -> ArenaError:
        """Make the error that ends the run."""
        if reason == CAP_REACHED:
            reason = (
                f"The cap of {self._cap():,} tokens is reached. Resume with a higher --token-cap."
            )
        spent = tokens_in_words(tokens_in(self._database, self._event))
        return ArenaError(" ".join([reason, *spent, "Every answer so far is kept."]))

    def _cap(self) -> float:
        cap: float = find_event(self._database, self._event).settings.get("token_cap", inf)
        return cap
