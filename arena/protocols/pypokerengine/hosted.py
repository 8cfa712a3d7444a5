"""An unchanged `BasePokerPlayer`, seated as an arena bot."""

import reprlib
from typing import Any

from pypokerengine.players import BasePokerPlayer

from arena.bot import Bot, MatchInfo
from arena.games.actions import CALL, FOLD, Action, IllegalActionError, raise_to
from arena.games.views import Outcome, View
from arena.protocols.pypokerengine import narrator
from arena.protocols.pypokerengine.players import base_of

_CALLBACKS = {
    narrator.GAME_START: "receive_game_start_message",
    narrator.ROUND_START: "receive_round_start_message",
    narrator.STREET_START: "receive_street_start_message",
    narrator.GAME_UPDATE: "receive_game_update_message",
    narrator.ROUND_RESULT: "receive_round_result_message",
}


class HostedPlayer(Bot):
    cost = 0.02  # most of them sample with the stock evaluator

    def __init__(self, player: BasePokerPlayer, given_name: str = "") -> None:
        self.player = player
        names = [getattr(player, "name", ""), given_name, type(player).__name__]
        self._name = _OwnName([name for name in names if name and isinstance(name, str)])

    def start_match(self, match: MatchInfo) -> None:
        names = [f"opponent {seat}" for seat in range(match.rules.seats)]
        names[match.seat] = self._name
        wanted = {kind for kind, callback in _CALLBACKS.items() if _listens(self.player, callback)}
        self.narrator = narrator.Notifier(match, names, wanted)
        self.player.set_uuid(self.narrator.table.seats.players[match.seat].uuid)
        self._deliver()

    def act(self, view: View) -> Action:
        question = self.narrator.ask(view)
        self._deliver()
        if not (view.to_call or view.can_raise or _an_opponent_has_chips(view)):
            return CALL
        return _translate(self.player.respond_to_ask(question), view)

    def end_hand(self, outcome: Outcome) -> None:
        self.narrator.end_hand(outcome)
        self._deliver()

    def _deliver(self) -> None:
        messages, self.narrator.unread = self.narrator.unread, []
        first_error = None
        for message in messages:
            try:
                self.player.receive_notification(message)
            except Exception as error:  # one failed callback must not cost it the rest
                first_error = first_error or error
        if first_error:
            raise first_error


class _OwnName(str):
    """A name that equals every name by which a player may look for its own seat."""

    aliases: list[str]

    def __new__(cls, aliases: list[str] | str) -> "_OwnName":
        aliases = [aliases] if isinstance(aliases, str) else aliases  # as `copy` calls it
        name = super().__new__(cls, aliases[0])
        name.aliases = aliases
        return name

    def __eq__(self, other: object) -> bool:
        return other in self.aliases

    def __ne__(self, other: object) -> bool:
        return other not in self.aliases

    __hash__ = str.__hash__


def _an_opponent_has_chips(view: View) -> bool:
    return sum(bool(s) and not out for s, out in zip(view.stacks, view.folded, strict=True)) > 1


def _translate(answer: Any, view: View) -> Action:
    call_total = view.bets[view.position] + view.to_call
    match answer:
        case "fold" | ("fold", _):
            return FOLD
        case "call":
            return CALL
        case ("call", amount) if raise_to(amount).amount in (call_total, max(view.bets)):
            return CALL
        # The stock engine offers a raise in spots where we cannot, so bots don't expect -1 there.
        case "raise" | ("raise", _) if not view.can_raise:
            return CALL
        case "raise":
            return raise_to(view.min_raise_to)
        case ("raise", amount):
            return raise_to(amount)
    raise IllegalActionError(f"returned {reprlib.repr(answer)} where a call is {call_total} in all")


def _passes() -> None:
    pass


def _only_documented() -> None:
    """A docstring can shift the bytecode."""


def takes_notes(player: type[BasePokerPlayer]) -> bool:
    """Whether it looks at how hands go, and so may play later ones differently."""
    return any(_listens(player, name) for name in _CALLBACKS.values() if "start" not in name)


def _listens(player: BasePokerPlayer | type[BasePokerPlayer], callback: str) -> bool:
    """Say whether a callback is more than `pass`. Building messages is most of the cost."""

    def code_of(owner: object, method: str) -> Any:
        return getattr(getattr(owner, method, None), "__code__", None)

    base = base_of(player if isinstance(player, type) else type(player))
    if code_of(player, "receive_notification") is not code_of(base, "receive_notification"):
        return True
    code = code_of(player, callback)
    if code and code is code_of(base, callback) and "NotImplementedError" in code.co_names:
        return False
    idle = (_passes.__code__.co_code, _only_documented.__code__.co_code)
    return code is None or code.co_code not in idle
