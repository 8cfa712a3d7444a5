"""Measuring the luck in a match of equal stacks while it is played.

A game's `luck` names the subclass of `Meter` that measures it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from arena.engine.luck import aivat, one_card
from arena.engine.luck.all_in import all_in_terms
from arena.engine.luck.chance import Showdowns
from arena.engine.luck.publisher import Holes, Publisher
from arena.engine.luck.terms import Floats, pack_terms, rounded_fairly
from arena.engine.matches.job import Job, secret, shuffled_run
from arena.engine.seats.seat import Seat
from arena.games import GAMES
from arena.games.abilities import load_ability
from arena.games.actions import Action
from arena.games.compiled import has_holdems_cards, variant_of
from arena.games.game import Game, Hand
from arena.games.holdem import HoldemHand, Stakes
from arena.games.views import View


class Meter(ABC):
    """Turns the hands of one match into luck terms."""

    uses_lent_values = False

    def __init__(self, job: Job) -> None:
        self._job, self._game = job, GAMES[job.rules.game]
        self._publishers: dict[int, Publisher] = {}

    @staticmethod
    def holes_in(game: Game) -> Holes | None:
        """Every hand that a bot can hold, if the meter can use a strategy published for them."""
        return None

    @classmethod
    def publisher_for(cls, job: Job, number: int, seat: Seat) -> Publisher | None:
        """Make what plays a seat by its published strategy, if the job asks for that."""
        if not job.players[number].aivat or not (holes := cls.holes_in(GAMES[job.rules.game])):
            return None
        return Publisher(seat, holes, cls.uses_lent_values, job.draws_for(number))

    def asker(self, number: int, seat: Seat) -> Callable[[View], Action]:
        """How a seat is asked for its actions: under `--aivat`, through its published strategy."""
        if not (publisher := self.publisher_for(self._job, number, seat)):
            return seat.act
        self._publishers[number] = publisher
        return publisher.act

    @abstractmethod
    def add(self, deal: int, hand: Hand) -> None:
        """Measure a hand that has ended."""

    @abstractmethod
    def packed_terms(self) -> list[bytes]:
        """Each seat's terms for the whole match, as they are stored."""

    def _seed_draws(self, deal: int) -> None:
        for seat, publisher in self._publishers.items():
            self._job.turn_draws(publisher.rng, seat, deal)


def meter_for(job: Job) -> Meter | None:
    """Make the match's meter, if its game has one and its luck is wanted. A freezeout's is not."""
    luck = GAMES[job.rules.game].luck
    return load_ability(luck)(job) if luck and job.measures_luck and job.levels is None else None


def takes_published_strategies(game: Game) -> bool:
    """Whether `--aivat` can do anything in this game."""
    return bool(game.luck and load_ability(game.luck).holes_in(game))


class FlopMeter(Meter):
    """Measures every card's luck where the solvers know the game, and else an all-in's."""

    uses_lent_values = True

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._is_compiled = variant_of(self._game) is not None
        self._stakes: list[list[Stakes]] = []
        self._all_ins: list[Floats] = []
        self._seats: list[int] = []  # by deal and then position
        self._published: list[list[Floats]] = [[] for _ in job.players]

    @staticmethod
    def holes_in(game: Game) -> Holes | None:
        return aivat.HOLES if has_holdems_cards(game) else None

    def add(self, deal: int, hand: Hand) -> None:
        assert isinstance(hand, HoldemHand)
        self._seats += hand.setup.seats
        if self._is_compiled:
            self._stakes.append(hand.stakes)
        else:
            seed = secret(self._job.seed, b"showdowns", deal)
            self._all_ins.append(all_in_terms(self._game, hand, seed))
        if not self._publishers:
            return
        for seat, publisher in self._publishers.items():
            position, seed = hand.setup.seats.index(seat), secret(self._job.seed, b"ranges", deal)
            terms = aivat.published_terms(publisher.take_decisions(), hand, position, seed)
            self._published[seat].append(terms)
        self._seed_draws(deal + 1)

    def packed_terms(self) -> list[bytes]:
        job, rules = self._job, self._job.rules
        if self._is_compiled:
            showdowns = _showdowns(job.seed, rules.game, rules.seats, job.deals)
            by_position = showdowns.terms(self._stakes, rules.stack)
        else:
            by_position = np.stack(self._all_ins, axis=1) / rules.stack
        seats, packed = np.fromiter(self._seats, int).reshape(-1, rules.seats), []
        for positions, published in zip(seats.argsort().T, self._published, strict=True):
            terms = by_position[:, np.arange(len(positions)), positions]
            packed.append(pack_terms(np.vstack([terms, *np.transpose(published)])))
        return packed


class OneCardMeter(Meter):
    """Measures luck exactly, in a game that is small enough to solve."""

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._model = one_card.model_of(self._game)
        self._terms: list[Floats] = []  # of seat 0

    @staticmethod
    def holes_in(game: Game) -> Holes:
        return Holes(zip(game.deck))

    def add(self, deal: int, hand: Hand) -> None:
        seats = hand.setup.seats
        made = {seats.index(seat): x.take_decisions() for seat, x in self._publishers.items()}
        terms = one_card.exact_terms(self._model, self._game.deck, hand, made)
        self._terms.append(terms * (-1 if seats[0] else 1))
        self._seed_draws(deal + 1)

    def packed_terms(self) -> list[bytes]:
        job = self._job
        rng = np.random.default_rng(secret(job.seed, b"rounding", job.deals.start))
        terms = rounded_fairly(np.transpose(self._terms) / job.rules.stack, rng)
        return [pack_terms(terms), pack_terms(-terms)]


@lru_cache(maxsize=1)  # every rotation and table of a run asks for the same ones
def _showdowns(seed: str, game: str, players: int, deals: range) -> Showdowns:
    cards, variant = shuffled_run(seed, game, players, deals), variant_of(GAMES[game])
    assert variant is not None
    return Showdowns(cards, secret(seed, b"showdowns", deals.start), variant)
