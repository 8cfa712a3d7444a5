"""A person and some bots play until the person leaves, in a terminal or a browser alike."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from arena._support.kinds import SESSION
from arena.bot import MatchInfo
from arena.engine.matches.description import description_of
from arena.engine.matches.freezeout import Freezeout
from arena.engine.matches.job import Job, Player, shuffled
from arena.engine.matches.play import play_hand, seated
from arena.engine.matches.recorder import Recorder
from arena.engine.matches.referee import Referee
from arena.engine.seats.direct import DirectSeat
from arena.games import GAMES
from arena.games.actions import Action
from arena.games.game import AnyView
from arena.games.views import Outcome, Setup
from arena.human.person import YOU, PersonLeftError
from arena.options.playing import MAX_SESSION_HANDS
from arena.plugins.spec import BotSpec
from arena.tournaments.field import entry_of
from arena.tournaments.opponents import check_opponents
from arena.tournaments.settings import Settings
from storage.database import Database
from storage.events import create_event, finish_event, read_field
from storage.matches import save_matches
from storage.records import MatchKey
from storage.reviews import first_hand_of


class Person(Protocol):
    """The player in seat 0, who is told only what a bot there would be.

    Any method may block, and may raise `PersonLeftError` to end the session.
    """

    def begin_hand(self, deal: int, setup: Setup) -> None: ...

    def act(self, view: AnyView) -> Action:
        """Return a legal action."""

    def end_hand(self, outcome: Outcome, faults: Sequence[tuple[str, str]]) -> None:
        """Show a stored hand's end. A fault is a label and a kind: its detail may show cards."""


class SessionTable(NamedTuple):
    """Bots that are known to be able to play, and their terms."""

    opponents: Sequence[BotSpec]  # with their versions
    settings: Settings  # those of a freezeout make stacks carry over
    hidden: tuple[Path | str, ...]

    @classmethod
    def checked(
        cls, opponents: Sequence[BotSpec], settings: Settings, secrets: Collection[Path]
    ) -> "SessionTable":
        hidden: tuple[Path | str, ...] = (*secrets, *(spec.home for spec in opponents))
        check_opponents(opponents, settings, settings.isolation_policy(hidden), may_pay=True)
        return cls(opponents, settings, hidden)


class Session:
    """A person's hands against bots that stay seated throughout, as in a match.

    Each hand is stored as a match of its own before its result is shown, so however the session
    ends, no finished hand is lost.
    """

    def __init__(
        self,
        database: Database,
        table: SessionTable,
        hands: int = MAX_SESSION_HANDS,
        person: BotSpec = YOU,
        also_stored: Mapping[str, str] | None = None,  # with the event's settings
    ) -> None:
        specs, settings = [person, *table.opponents], table.settings
        self.rules = settings.rules
        self.labels = [spec.label for spec in specs]  # by seat
        self.score = [0] * len(specs)  # chips, by seat
        self.hands_played = 0
        self.last_hand: int | None = None  # its id
        self.places: Sequence[float] = ()  # by seat, once a freezeout has ended
        stored = {**settings.as_json(), **(also_stored or {}), "format": SESSION.name}
        stored["session_hands"] = hands  # which its bots are told, and so a replay needs
        entries = list(map(entry_of, specs))
        self.id = create_event(
            database,
            SESSION.family,
            description_of(GAMES[settings.game]),
            stored,
            entries,
            [self.labels],
        )
        ((lineup, seats),) = read_field(database, self.id)[1].items()
        self._database = database
        self._job = Job(
            MatchKey(lineup, 0, 0),
            self.rules,
            tuple(map(Player, seats, specs)),
            range(hands),
            settings.seed,
            settings.isolation_policy(table.hidden),
            levels := settings.blind_levels(),
        )
        self._freezeout = None if levels is None else Freezeout(self.rules, levels)
        self._referees: Sequence[Referee] = ()

    def play(self, person: Person) -> None:
        """Play until the end, in one thread: isolated bots end with the thread that seated them."""
        try:
            with suppress(PersonLeftError), seated(self._job, {0: _PersonSeat(person)}) as referees:
                self._referees = referees
                for deal in self._job.deals:
                    self._play(deal, person)
                    if self.places:
                        break
        finally:
            finish_event(self._database, self.id)

    def forfeits(self) -> dict[str, str]:
        """A sentence about each bot that has forfeited, by its label."""
        game = GAMES[self.rules.game]
        does = "checks or folds" if game.betting else f"{game.move_kinds[-1]}s"  # its last choice
        return {
            label: f"{label} has forfeited ({referee.forfeit}), and only {does} from now on."
            for label, referee in zip(self.labels, self._referees, strict=False)
            if referee.forfeit
        }

    def _play(self, deal: int, person: Person) -> None:
        job, game = self._job, GAMES[self.rules.game]
        freezeout, referees = self._freezeout, self._referees
        seats = tuple((deal + position) % len(referees) for position in range(len(referees)))
        setup = freezeout.next_setup() if freezeout else self.rules.setup(seats)
        person.begin_hand(deal, setup)
        hand = game.start(setup, shuffled(job.seed, game.name, len(setup.seats), deal))
        recorder = Recorder(job._replace(key=job.key._replace(first_deal=deal)), referees)
        recorder.add(deal, hand, result := play_hand(hand, referees))
        if freezeout:
            freezeout.settle(setup, result)
            is_bust = self.score[0] + result.won[setup.seats.index(0)] == -self.rules.stack
            if is_bust or freezeout.is_over or deal == job.deals[-1]:
                self.places = freezeout.places()
        save_matches(self._database, self.id, match := recorder.finish(places=self.places))
        self.hands_played += 1
        self.last_hand = first_hand_of(self._database, match.key)
        for seat, won in zip(setup.seats, result.won, strict=True):
            self.score[seat] += won
        faults = ((self.labels[setup.seats[fault.position]], fault.kind) for fault in match.faults)
        person.end_hand(hand.outcome(setup.seats.index(0), result), list(dict.fromkeys(faults)))


class _PersonSeat(DirectSeat):
    def __init__(self, person: Person) -> None:
        super().__init__(YOU)
        self._person = person

    def start(self, match: MatchInfo) -> None:
        pass

    def act(self, view: AnyView) -> Action:
        return self._person.act(view)
