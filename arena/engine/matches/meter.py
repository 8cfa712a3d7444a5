"""Measuring the luck in a match of equal stacks while it is played."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from arena.engine.luck import aivat, leduc
from arena.engine.luck.chance import Showdowns
from arena.engine.luck.publisher import Holes, Publisher
from arena.engine.luck.terms import Floats, pack_terms, rounded_fairly
from arena.engine.matches.job import Job, secret, shuffled_run
from arena.engine.matches.referee import Referee
from arena.games.game import Hand
from arena.games.holdem import HoldemHand, Stakes
from arena.games.leduc import LEDUC


def meter_for(job: Job, referees: Sequence[Referee]) -> "HoldemMeter | LeducMeter":
    return (LeducMeter if job.rules.game == LEDUC.name else HoldemMeter)(job, referees)


class _Meter:
    holes: Holes

    def __init__(self, job: Job, referees: Sequence[Referee]) -> None:
        self._job = job
        self._publishers: dict[int, Publisher] = {}
        for seat, (player, referee) in enumerate(zip(job.players, referees, strict=True)):
            if player.aivat:
                self._publishers[seat] = Publisher(referee.seat, self.holes)
                referee.ask = self._publishers[seat].act
        self._seed_draws(job.deals.start)

    def _seed_draws(self, deal: int) -> None:
        for seat, publisher in self._publishers.items():
            publisher.rng.seed(self._job.seed_for(b"draws", seat, deal))


class HoldemMeter(_Meter):
    holes = aivat.HOLES

    def __init__(self, job: Job, referees: Sequence[Referee]) -> None:
        super().__init__(job, referees)
        self._stakes: list[list[Stakes]] = []
        self._seats: list[tuple[int, ...]] = []
        self._published: list[list[Floats]] = [[] for _ in job.players]

    def add(self, deal: int, hand: Hand) -> None:
        assert isinstance(hand, HoldemHand)
        self._stakes.append(hand.stakes)
        self._seats.append(hand.setup.seats)
        if not self._publishers:
            return
        for seat, publisher in self._publishers.items():
            position, seed = hand.setup.seats.index(seat), secret(self._job.seed, b"ranges", deal)
            terms = aivat.published_terms(publisher.take_decisions(), hand, position, seed)
            self._published[seat].append(terms)
        self._seed_draws(deal + 1)

    def packed_terms(self) -> list[bytes]:
        """Return each seat's luck terms, packed for storing."""
        job, rules = self._job, self._job.rules
        showdowns = _showdowns(job.seed, rules.game, rules.seats, job.deals)
        by_position = showdowns.terms(self._stakes, rules.stack)
        packed = []
        for positions, published in zip(np.argsort(self._seats).T, self._published, strict=True):
            terms = by_position[:, np.arange(len(positions)), positions]
            packed.append(pack_terms(np.vstack([terms, *np.transpose(published)])))
        return packed


class LeducMeter(_Meter):
    holes = leduc.HOLES

    def __init__(self, job: Job, referees: Sequence[Referee]) -> None:
        super().__init__(job, referees)
        self._terms: list[Floats] = []  # of seat 0

    def add(self, deal: int, hand: Hand) -> None:
        seats = hand.setup.seats
        made = {seats.index(seat): x.take_decisions() for seat, x in self._publishers.items()}
        self._terms.append(leduc.leduc_terms(hand, made) * (-1 if seats[0] else 1))
        self._seed_draws(deal + 1)

    def packed_terms(self) -> list[bytes]:
        job = self._job
        rng = np.random.default_rng(secret(job.seed, b"rounding", job.deals.start))
        terms = rounded_fairly(np.transpose(self._terms) / job.rules.stack, rng)
        return [pack_terms(terms), pack_terms(-terms)]


@lru_cache(maxsize=1)  # every rotation and table of a run asks for the same ones
def _showdowns(seed: str, game: str, players: int, deals: range) -> Showdowns:
    cards = shuffled_run(seed, game, players, deals)
    return Showdowns(cards, secret(seed, b"showdowns", deals.start))
