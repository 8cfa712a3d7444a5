"""PyPokerEngine's messages are written for bots. These versions are for a person to read."""

from collections import Counter
from collections.abc import Sequence

from pypokerengine.engine.message_builder import MessageBuilder

from arena.games.hand_names import name_hand
from arena.games.views import Outcome, View
from arena.human.pypokergui.forms import raise_sizes
from arena.protocols.pypokerengine.encoding import Message

_NO_BET = ("ANTE", "FOLD")


def readable_question(message: Message, view: View) -> Message:
    """List only the actions that are legal, each with its amount in words."""
    choices = ["FOLD", f"CALL {view.to_call:,}" if view.to_call else "CALL (check)"]
    if view.can_raise:
        choices.append(f"RAISE to {raise_sizes(view)}")
    return message | {"valid_actions": choices}


def readable_result(message: Message, outcome: Outcome, labels: Sequence[str]) -> Message:
    """Name each hand that was shown down, as the arena's other tables do."""
    shown = sorted(zip(outcome.setup.seats, outcome.shown, strict=True))
    hands = [(labels[seat], name_hand(hole, outcome.board).words) for seat, hole in shown if hole]
    state = message["round_state"] | {"street": "showdown" if hands else "result"}
    return message | {"hand_info": hands, "round_state": state}


def readable_table(message: Message) -> Message:
    """Say whose turn it is only when asking, and keep an uncalled bet out of side pots."""
    if not (state := message.get("round_state")):
        return message
    pots = [state["pot"]["main"]["amount"], *(pot["amount"] for pot in state["pot"]["side"])]
    is_over = message["message_type"] == MessageBuilder.ROUND_RESULT_MESSAGE
    name, uncalled = _uncalled_bet(state)
    note = ""
    if uncalled and (is_over or any(pots[1:])):  # until then, a lone pot includes the live bet
        last = max(index for index, chips in enumerate(pots) if chips)
        pots[last] -= uncalled
        note = f"${uncalled} {'goes back to' if is_over else 'more from'} {name}, uncalled"
    main, *side = ({"amount": chips} for chips in pots)
    # After a move, the engine's next player is the one who has just made it.
    is_asking = message["message_type"] == MessageBuilder.ASK_MESSAGE
    turn = f"Next to act: {state['seats'][state['next_player']]['name']}" if is_asking else ""
    changes = {"pot": {"main": main, "side": side}, "uncalled": note, "turn": turn}
    return message | {"round_state": state | changes}


def _uncalled_bet(state: Message) -> tuple[str, int]:
    """Who has put in the most, and how much of it nobody has matched."""
    paid: Counter[str] = Counter()
    for entries in state["action_histories"].values():
        # A player's last amount is their total for the street, apart from the ante.
        paid.update({x["uuid"]: x["amount"] for x in entries if x["action"] not in _NO_BET})
        paid.update({x["uuid"]: x["amount"] for x in entries if x["action"] == "ANTE"})
    (uuid, most), (_, matched) = paid.most_common(2)
    return next(seat["name"] for seat in state["seats"] if seat["uuid"] == uuid), most - matched
