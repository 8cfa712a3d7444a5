"""The base of a seat that stands in front of another, and changes how its bot is asked."""

from collections.abc import Sequence

from arena.bot import MatchInfo
from arena.engine.seats.seat import Seat
from arena.games.views import Outcome
from arena.plugins.spec import Profile
from storage.records import Note


class WrappedSeat:
    """Passes on everything but the questions about a hand, which are for a subclass."""

    listens = metered = False

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self.spec, self.isolation = seat.spec, seat.isolation

    def open(self, seed: int) -> None:
        self._seat.open(seed)

    def profile(self) -> Profile:
        return self._seat.profile()

    def start(self, match: MatchInfo) -> None:
        self._seat.start(match)
        self.listens, self.metered = self._seat.listens, self._seat.metered

    def reseed(self, seed: int) -> None:
        self._seat.reseed(seed)

    def turn_to(self, deal: int, seed: int, ended: Sequence[int]) -> None:
        self._seat.turn_to(deal, seed, ended)

    def end_hand(self, outcome: Outcome) -> None:
        self._seat.end_hand(outcome)

    def take_output(self) -> str:
        return self._seat.take_output()

    def take_note(self) -> Note:
        return self._seat.take_note()

    def close(self) -> None:
        self._seat.close()
