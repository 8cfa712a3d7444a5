"""The browser as the person at a session. This runs in the dealer's thread, and may block."""

import time
from collections import Counter
from collections.abc import Sequence

from pypokerengine.engine.data_encoder import DataEncoder
from pypokerengine.engine.message_builder import MessageBuilder
from pypokergui.server import message_manager

from arena._support.words import counted
from arena.bot import MatchInfo
from arena.games.actions import Action
from arena.games.cards import Cards
from arena.games.views import Outcome, Setup, View
from arena.human.pypokergui.room import Room
from arena.human.pypokergui.scenes import Notes, Scene
from arena.human.pypokergui.wording import readable_question, readable_result, readable_table
from arena.human.session import Session
from arena.protocols.pypokerengine.encoding import TO_ENGINE, Message
from arena.protocols.pypokerengine.narrator import (
    GAME_UPDATE,
    ROUND_RESULT,
    ROUND_START,
    STREET_START,
    Notifier,
)

_PAUSES = {
    "moderate": message_manager.MODERATE_WAIT_INTERVAL,
    "fast": message_manager.FAST_WAIT_INTERVAL,
    "instant": {},
}


class BrowserSeat:
    def __init__(self, room: Room, session: Session, hands: int, speed: str) -> None:
        self._room, self._session = room, session
        self._pauses: dict[str, float] = _PAUSES[speed]  # seconds, after each type of message
        self._narrator = Notifier(
            MatchInfo(session.rules, 0, hands),
            session.labels,
            {ROUND_START, STREET_START, GAME_UPDATE, ROUND_RESULT},
        )
        for seat, player in enumerate(self._narrator.table.seats.players[1:], 1):
            player.uuid = str(seat)  # PyPokerGUI knows a bot by its short uuid
        self._notes = Notes()
        self._faults: Counter[tuple[str, str]] = Counter()

    def play(self) -> None:
        self._session.play(self)
        result = self._game_result()
        self._show({"message_type": MessageBuilder.GAME_RESULT_MESSAGE, "game_information": result})

    def begin_hand(self, deal: int, setup: Setup) -> None:
        stakes = f"Blinds {min(filter(None, setup.blinds)):,}/{setup.big_blind:,}"
        stakes += f", ante {max(setup.antes):,}" * any(setup.antes)
        self._notes = self._notes._replace(stakes=stakes)

    def act(self, view: View) -> Action:
        self._note_holdings({0: view.hole})
        question = readable_table(readable_question(self._narrator.ask(view), view))
        self._catch_up()
        return self._room.ask(Scene(question, self._notes, view))

    def end_hand(self, outcome: Outcome, faults: Sequence[tuple[str, str]]) -> None:
        self._note_holdings({0: outcome.hole})
        self._narrator.end_hand(outcome)
        result = self._narrator.unread.pop()
        self._catch_up()
        shown = dict(sorted(zip(outcome.setup.seats, outcome.shown, strict=True)))
        self._note_holdings(shown | {0: outcome.hole})
        self._note_faults(faults)
        self._show(readable_result(result, outcome, self._session.labels))

    def _game_result(self) -> Message:
        """The players from first to last, with their stacks, or winnings if stacks were reset."""
        session = self._session
        seats = DataEncoder.encode_seats(self._narrator.table.seats)["seats"]
        for seat, won in zip(seats, session.score, strict=True):
            chips = session.rules.stack + won if session.places else f"{won:+}" if won else 0
            seat.update(stack=chips, state="participating")
        ranks = session.places or [-won for won in session.score]
        return {
            "seats": [seats[seat] for seat in sorted(range(len(seats)), key=ranks.__getitem__)],
            "heading": "stack" if session.places else "won",
        }

    def _note_holdings(self, by_seat: dict[int, Cards]) -> None:
        holdings = tuple(
            (self._session.labels[seat], tuple(TO_ENGINE[card] for card in hole))
            for seat, hole in by_seat.items()
            if hole
        )
        self._notes = self._notes._replace(holdings=holdings)

    def _note_faults(self, faults: Sequence[tuple[str, str]]) -> None:
        self._faults.update(faults)
        lines = (
            f"Fault by {name}: {kind}, in {counted(rounds, 'round')}"
            for (name, kind), rounds in self._faults.items()
        )
        self._notes = self._notes._replace(faults=(*lines, *self._session.forfeits().values()))

    def _catch_up(self) -> None:
        for message in self._narrator.unread:
            self._show(message)
        self._narrator.unread.clear()

    def _show(self, message: Message) -> None:
        self._room.show(Scene(readable_table(message), self._notes))
        time.sleep(self._pauses.get(message["message_type"], 0))
