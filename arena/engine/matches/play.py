"""The match loop."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice

from arena.engine.matches.batches import Batches, Dealt
from arena.engine.matches.freezeout import Freezeout
from arena.engine.matches.job import Job, shuffled, shuffled_run
from arena.engine.matches.meter import Meter, meter_for
from arena.engine.matches.paying import Account, Purse
from arena.engine.matches.recorder import HANDS_AT_ONCE, Recorder
from arena.engine.matches.referee import Referee
from arena.engine.seats.seat import Seat
from arena.games import GAMES
from arena.games.game import Hand, Result
from storage.records import HandRecord, MatchRecord


def play_match(
    job: Job,
    taken: Mapping[int, Seat] | None = None,
    on_hand: Callable[[HandRecord], object] | None = None,
    purse: Purse | None = None,
) -> MatchRecord:
    """Play a match. Seats that are `taken` have their players already, such as a learner.

    Outside freezeouts, `on_hand` is given each hand as it ends.
    """
    meter = meter_for(job)
    with seated(job, taken, meter, purse) as referees:
        recorder = Recorder(job, referees)
        if job.levels is not None:
            return _play_freezeout(job, referees, recorder)
        hands = _dealt(job)
        if batched := () if taken else job.batched_seats:
            hands = Batches(job, referees, recorder).played(hands)
        elif job.common_numbers:
            hands = _reseeded(hands, job, referees)
        for deal, hand in hands:
            recorder.add(deal, hand, play_hand(hand, referees))
            if on_hand:
                on_hand(recorder.records()[-1])
            if meter:
                meter.add(deal, hand)
        return recorder.finish(luck=meter.packed_terms() if meter else ())._replace(batched=batched)


def play_hand(hand: Hand, referees: Sequence[Referee]) -> Result:
    seats = hand.setup.seats
    while (actor := hand.actor) is not None:
        hand.apply(referees[seats[actor]].decide(hand.view()))
    result = hand.result()
    for seat in seats:
        if referees[seat].listens:
            referees[seat].end_hand(hand.outcome(seats.index(seat), result))
    return result


def _dealt(job: Job) -> Iterator[Dealt]:
    game, size = GAMES[job.rules.game], job.rules.seats
    # The button moves every deal, and the cards belong to the positions.
    setups = [job.rules.setup((*range(first, size), *range(first))) for first in range(size)]
    decks = shuffled_run(job.seed, game.name, size, job.deals)
    hands = map(game.start, [setups[deal % size] for deal in job.deals], decks)
    dealt = zip(job.deals, hands, strict=True)
    while some := [*islice(dealt, HANDS_AT_ONCE)]:
        yield from some


def _reseeded(hands: Iterator[Dealt], job: Job, referees: Sequence[Referee]) -> Iterator[Dealt]:
    for deal, hand in hands:
        for seat, referee in enumerate(referees):
            referee.reseed(job.seed_of_hand(seat, deal))
        yield deal, hand


def _play_freezeout(job: Job, referees: Sequence[Referee], recorder: Recorder) -> MatchRecord:
    game, freezeout = GAMES[job.rules.game], Freezeout(job.rules, job.levels or ())
    for deal in job.deals:
        setup = freezeout.next_setup()
        hand = game.start(setup, shuffled(job.seed, game.name, len(setup.seats), deal))
        recorder.add(deal, hand, result := play_hand(hand, referees))
        freezeout.settle(setup, result)
        if freezeout.is_over:
            break
    return recorder.finish(places=freezeout.places())


@contextmanager
def seated(
    job: Job,
    taken: Mapping[int, Seat] | None = None,
    meter: Meter | None = None,
    purse: Purse | None = None,
) -> Iterator[list[Referee]]:
    """Seat a fresh bot everywhere. All are opened before any is awaited, to load together."""
    with job.isolation.table_for([player.spec for player in job.players], taken) as seats:
        referees = []
        for number, (seat, player) in enumerate(zip(seats, job.players, strict=True)):
            ask = meter.asker(number, seat) if meter else None
            referee = Referee(seat, job.match_info(number), job.seed_of_bot(number), ask)
            referees.append(referee)
            if player.benched:
                referee.give_up(*player.benched)
            else:
                referee.open()
        for number, referee in enumerate(referees):
            if not referee.forfeit:
                referee.start()
            if referee.seat.metered:
                referee.ask_through(Account(referee.seat, job, number, purse or Purse()))
        yield referees
