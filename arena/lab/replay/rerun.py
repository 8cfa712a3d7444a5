"""Playing a stored match again. The bots are asked as they were, but the stored moves are played.

So whatever a bot answers now, it has the same views and outcomes in the same order.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, cast

from arena.bot import Bot
from arena.engine.luck.publisher import Publisher
from arena.engine.matches.batches import Batches, Dealt
from arena.engine.matches.play import play_hand
from arena.engine.matches.recorder import Recorder
from arena.engine.matches.referee import Referee
from arena.engine.seats.direct import DirectSeat
from arena.engine.seats.randomness import seed_globals
from arena.engine.seats.seat import Answer, Seat
from arena.games import GAMES
from arena.games.abilities import load_ability
from arena.games.actions import Action, Move
from arena.games.game import AnyView, Hand, Result
from arena.games.views import Outcome, fallback
from arena.hands.narration.decisions import dealt_again, started
from arena.lab.authoring.spots import view_in_words
from arena.lab.replay.deaths import batch_size, deaths_in, is_fatal, placings
from arena.lab.replay.debugging import stopping_in_the_bot
from arena.lab.replay.origin import Origin
from arena.lab.replay.results import ReplayedDecision, move_in_words
from arena.lab.replay.seating import Seating, is_guest
from arena.plugins.spec import BotSpec
from storage.records import StoredHand

Placings = Mapping[tuple[int, int], tuple[int, ...]]  # the turns of deaths, by hand and position


class Rerun:
    """One run of a match, as far as the end of the hand that is replayed."""

    def __init__(self, origin: Origin, seating: Seating, deaths: Placings, pdb: bool) -> None:
        self.origin, self.seating, self.pdb = origin, seating, pdb
        self.decisions: list[ReplayedDecision] = []
        self.outputs = dict.fromkeys(seating.shown, "")
        self.faults: dict[int, list[tuple[str, str]]] = {seat: [] for seat in seating.shown}
        self.courses: dict[int, _Course] = {}  # by the id of each view of the hands in play
        self.deaths = deaths
        self._referees: list[_Referee] = []

    @property
    def earlier(self) -> list[bool]:
        """Whether each earlier decision came out the same, since its bot was last restarted."""
        return [same for referee in self._referees for same in referee.earlier]

    def play(self, on_hand: Callable[[int], object]) -> None:
        job, bots = self.origin.job, self.seating.bots
        specs = [bots.get(seat, player.spec) for seat, player in enumerate(job.players)]
        shared = self.origin.settings.isolation == self.seating.isolation.level == "none"
        absent = {x: _EmptySeat(spec, shared) for x, spec in enumerate(specs) if x not in bots}
        with self.seating.isolation.table_for(specs, absent) as seats:
            self._referees = [_Referee(self, seat, number) for number, seat in enumerate(seats)]
            for referee in self._referees:
                referee.open()
            for referee in self._referees:
                referee.start()
            for count, (_, hand) in enumerate(self._in_order(), 1):
                if self._finish(cast(_Course, hand)):
                    return
                on_hand(count)

    def answered(self, course: "_Course", action: Action) -> None:
        """Take note of the answer to a hand's current turn."""
        bot, view, stored = course.decisions[course.turn]
        seat = course.setup.seats[view.position]
        referee = self._referees[seat]
        faults, output = self._take_notes(seat, course)
        if seat not in self.seating.shown:
            return
        then = course.ended.history[course.turn]
        now = then if action == stored else course.move_for(action)
        if course.is_replayed:
            where = (bot, course.stored.positions[view.position], then.street)
            moves = (move_in_words(then, view), move_in_words(now, view), now == then)
            fault = faults[-1][0] if faults else None
            self.decisions.append(ReplayedDecision(*where, *moves, fault, output, view))
            if course.deaths_left[seat] and (
                deaths_in(faults) or fallback(view) == stored != action
            ):
                course.deaths_left[seat] -= 1
                referee.die()  # as it did then, so that its next answers are comparable
        elif course.stored.id < self.origin.hand.id and self.origin.was_sound(course.stored, seat):
            referee.earlier.append(now == then)

    def ending(self, course: "_Course") -> None:
        for seat, turns in course.fatal_turns.items():
            if len(course.decisions) in turns:
                self._referees[seat].die()
                self._referees[seat].earlier.clear()

    def _in_order(self) -> Iterator[Dealt]:
        job, referees = self.origin.job, self._referees
        hands = ((x.hand.deal or 0, cast(Hand, _Course(self, x))) for x in self.origin.hands)
        profiles = self.seating.profiles.values()
        if job.batched_seats and not any(x.adapts or x.interleaves is False for x in profiles):
            yield from Batches(job, referees, Recorder(job, referees)).played(hands)
            return
        for deal, hand in hands:
            for referee in referees:
                referee.begin_hand(deal)
            yield deal, hand

    def _finish(self, course: "_Course") -> bool:
        """Play what is left of a hand, and say whether it was the one that is replayed."""
        if self.origin.versions:
            play_hand(cast(Hand, course), self._referees)
        else:  # an import's unknown cards may leave it with no result, and no hand follows
            while course.actor is not None:
                course.apply(self._referees[course.actor].decide(course.view()))
        for seat in self.seating.shown:
            self._take_notes(seat, course)
        for decision in course.decisions:
            self.courses.pop(id(decision.view), None)
        return course.is_replayed

    def _take_notes(self, seat: int, course: "_Course") -> tuple[list[tuple[str, str]], str]:
        referee = self._referees[seat]
        faults, output = referee.unrecorded.copy(), referee.seat.take_output()
        referee.unrecorded.clear()
        if referee.seat.metered and not referee.forfeit and (text := referee.seat.take_note().text):
            output += f"{text}\n"
        if course.is_replayed and seat in self.outputs:
            output = referee.batch_output + output
            referee.batch_output = ""
            self.outputs[seat] += output
            self.faults[seat] += faults
        return faults, output


class _Course:
    """A `Hand` that keeps to its stored moves, and reports the actions that it is given."""

    def __init__(self, rerun: Rerun, stored: StoredHand) -> None:
        self._rerun, self.stored, self.turn = rerun, stored, 0
        self.ended, self.decisions = dealt_again(stored, rerun.origin.notes.dealer)
        self.setup, self.is_replayed = self.ended.setup, stored.id == rerun.origin.hand.id
        rerun.courses |= {id(decision.view): self for decision in self.decisions}
        self.deaths_left = {seat: deaths_in(self.faults_of(seat)) for seat in self.setup.seats}
        self.fatal_turns = {
            seat: rerun.deaths.get((stored.id, at)) or placings(self.decisions, at, deaths)[0]
            for at, (seat, deaths) in enumerate(self.deaths_left.items())
            if deaths and not self.is_replayed
        }

    @property
    def actor(self) -> int | None:
        return self.view().position if self.turn < len(self.decisions) else None

    def view(self) -> AnyView:
        return self.decisions[self.turn].view

    def apply(self, action: Action) -> None:
        self._rerun.answered(self, action)
        self.turn += 1

    def result(self) -> Result:
        self._rerun.ending(self)
        return self.ended.result()

    def outcome(self, position: int, result: Result) -> Outcome:
        return self.ended.outcome(position, result)

    def faults_of(self, seat: int) -> list[tuple[str, str]]:
        return self._rerun.origin.faults_of(self.stored, seat)

    def move_for(self, action: Action) -> Move:
        """Ask the dealer what an action would be now: it plays some folds as checks."""
        hand = started(self.stored, self.setup.dealer)
        for each in (*(decision.action for decision in self.decisions[: self.turn]), action):
            hand.apply(each)
        return hand.history[self.turn]


class _Referee(Referee):
    """A referee that restarts its bot wherever the stored match did."""

    def __init__(self, rerun: Rerun, seat: Seat, number: int) -> None:
        self._rerun, self._number, self.batch_output = rerun, number, ""
        job, profile = rerun.origin.job, rerun.seating.profiles.get(number)
        self.earlier: list[bool] = []
        self._publisher: Publisher | None = None
        self._stored_deaths = 0
        if profile and not job.levels:
            aivat, own_draws = rerun.origin.settings.publishing(profile)
            players = tuple(x._replace(aivat=aivat, own_draws=own_draws) for x in job.players)
            job = job._replace(players=players)
        self._job = job  # as this seat sees it
        if job.players[number].aivat:
            meter = load_ability(GAMES[job.rules.game].luck or "")
            self._publisher = meter.publisher_for(job, number, seat)
        ask = self._publisher.act if self._publisher else None
        super().__init__(seat, job.match_info(number), job.seed_of_bot(number), ask)

    def begin_hand(self, deal: int) -> None:
        job = self._job
        if job.common_numbers:
            self.reseed(job.seed_of_hand(self._number, deal))
        if self._publisher:
            self._publisher.take_decisions()
            job.turn_draws(self._publisher.rng, self._number, deal)

    def decide(self, view: AnyView, answer: Answer | None = None) -> Action:
        course = self._rerun.courses[id(view)]
        if course.turn in course.fatal_turns.get(self._number, ()):
            self.die()  # unasked, which saves waiting for it to hang
            self.earlier.clear()
            return fallback(view)
        with self._attending([view] if answer is None else []):
            return super().decide(view, answer)

    def ask_many(self, views: Sequence[AnyView], may_draw: bool) -> Sequence[Answer | None]:
        charged = self._rerun.courses[id(views[0])].faults_of(self._number)
        failed = [fault for fault in charged if batch_size(fault[1]) == len(views)]
        if failed and is_fatal(*failed[0]) and not self.has_failed_a_batch:
            self.die()
        else:
            self.seat.take_output()
            with self._attending(views) as is_replayed:
                answers = super().ask_many(views, may_draw)
            output = self.seat.take_output()
            self.batch_output += output if is_replayed else ""
        self.has_failed_a_batch |= bool(failed)
        return [None] * len(views) if failed else answers

    def die(self) -> None:
        """Stop the bot as the stored match did. Its next seed counts only such deaths."""
        self._deaths = self._stored_deaths = self._stored_deaths + 1
        self.forfeit = None
        self._stop()

    def _attending(self, views: Sequence[AnyView]) -> AbstractContextManager[Any]:
        """In the hand that is replayed, ask even a bot that has forfeited, and maybe stop in it."""
        rerun = self._rerun
        for number, view in enumerate(views):
            if rerun.courses[id(view)].is_replayed and self._number in rerun.seating.shown:
                self.forfeit, self._failures_in_a_row = None, 0
                where = f", as views[{number}]" * (len(views) > 1)
                heading = f"Hand {rerun.origin.hand.id}{where}: {view_in_words(view)}"
                return stopping_in_the_bot(heading) if rerun.pdb else nullcontext(True)
        return nullcontext(False)


class _Idle(Bot):
    def act(self, view: AnyView) -> Action:
        return fallback(view)


class _EmptySeat(DirectSeat):
    """A player who is not run. If it `shared` this process, it still moves the global seeds."""

    def __init__(self, spec: BotSpec, shared: bool) -> None:
        super().__init__(spec)
        self._shared = shared and (spec.kind == "bundled" or is_guest(spec))

    def reseed(self, seed: int) -> None:
        if self._shared:
            super().reseed(seed)

    def turn_to(self, deal: int, seed: int, ended: Sequence[int]) -> None:
        if self._shared:
            super().turn_to(deal, seed, ended)

    def _fresh_bot(self) -> Bot:
        if self._shared and is_guest(self.spec):
            seed_globals(self._seed)
        return _Idle()
