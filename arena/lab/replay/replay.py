"""`arena replay`: giving a bot the views of a stored hand, as its match gave them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import islice, product
from typing import Any

from arena._support.database import database_files, open_database
from arena.hands.narration.decisions import decisions_of
from arena.lab.replay.deaths import deaths_in, placings
from arena.lab.replay.origin import Origin, origin_of
from arena.lab.replay.rerun import Placings, Rerun
from arena.lab.replay.results import Replay, ReplayedSeat, listed
from arena.lab.replay.seating import Seating, seating_for
from arena.options.option import Given
from arena.options.replaying import ReplayOptions
from arena.plugins.finding import find_bot
from arena.plugins.given import BotLike
from arena.plugins.spec import BotSpec
from storage.database import Database

MOST_RUNS = 8  # in search of the decision at which a bot was last restarted

Unpacked = Callable[[Database, int], AbstractContextManager[BotSpec]]


class Replayer:
    """A replay that has been checked, and is ready to run."""

    def __init__(self, origin: Origin, seating: Seating, pdb: bool) -> None:
        self.origin, self.seating, self._pdb = origin, seating, pdb

    def run(self, on_hand: Callable[[int], object] = id) -> Replay:
        guesses, runs = list(self._guesses()), list[Rerun]()
        for deaths in guesses if len(guesses) > 1 or not self._pdb else ():
            runs.append(run := Rerun(self.origin, self.seating, deaths, pdb=False))
            run.play(on_hand)
            if not any(_differences(run)):
                break
        best = min(runs, key=_differences, default=None)
        if self._pdb or not best:
            best = Rerun(self.origin, self.seating, best.deaths if best else {}, pdb=True)
            best.play(on_hand)
        return self._result(best)

    def _guesses(self) -> Iterator[Placings]:
        """Yield the turns at which each bot may last have died. Earlier deaths leave no trace."""
        origin, last = self.origin, {}
        for hand in origin.hands[: origin.earlier_hands]:
            for at, seat in enumerate(hand.hand.seats):
                deaths = deaths_in(origin.faults_of(hand, seat))
                if deaths and seat in self.seating.shown:
                    turns = placings(decisions_of(hand, origin.notes.dealer), at, deaths)
                    last[seat] = [((hand.id, at), each) for each in turns]
        return map(dict, islice(product(*last.values()), MOST_RUNS))

    def _result(self, run: Rerun) -> Replay:
        origin, hand, seats = self.origin, self.origin.hand, []
        for at, seat in enumerate(hand.hand.seats):
            if seat in self.seating.shown:
                spec = self.seating.bots[seat]
                options = "".join(f",{name}={value}" for name, value in spec.options)
                is_named = spec.upload or spec.kind == "bundled"
                seats.append(
                    ReplayedSeat(
                        bot=hand.labels[at],
                        position=hand.positions[at],
                        source=spec.label if is_named else spec.source + options,
                        is_same_version=spec.version in origin.versions[seat : seat + 1],
                        stored_output=dict(origin.notes.outputs).get(at, ""),
                        output=run.outputs[seat],
                        stored_faults=listed(origin.faults_of(hand, seat)),
                        faults=listed(run.faults[seat]),
                    )
                )
        same = all(decision.same for decision in run.decisions)
        earlier = (origin.earlier_hands, len(run.earlier), run.earlier.count(False))
        return Replay(hand.id, same, run.decisions, seats, *earlier, list(self._notes()))

    def _notes(self) -> Iterator[str]:
        origin = self.origin
        for seat in self.seating.shown:
            label = origin.job.players[seat].spec.label
            if (forfeit := origin.forfeit_of(seat)) and forfeit < origin.hand.id:
                yield f"{label} forfeited in hand {forfeit}, so the stored moves are the arena's."
        if origin.settings.isolation == "none" != self.seating.isolation.level:
            yield "The hand was played with no isolation, where bots share the global generators."


@contextmanager
def prepared(
    hand_id: int, bot: BotLike | None, options: Mapping[str, Any], unpacked: Unpacked
) -> Iterator[Replayer]:
    """Check a replay, and load its bots once. `unpacked` lends the files of a team's upload."""
    given = Given(ReplayOptions, options)
    with open_database(given["db"]) as database, ExitStack() as uploads:
        origin = origin_of(database, hand_id, given["alone"])
        seating = seating_for(
            origin,
            None if bot is None else find_bot(bot),
            given,
            database_files(given["db"]),
            lambda upload: uploads.enter_context(unpacked(database, upload)),
        )
        if any(profile.metered for profile in seating.profiles.values()):
            origin = origin._replace(hands=[origin.hand])  # the earlier ones would be paid for
        yield Replayer(origin, seating, given["pdb"])


def _differences(run: Rerun) -> tuple[int, int]:
    return run.earlier.count(False), sum(not decision.same for decision in run.decisions)
