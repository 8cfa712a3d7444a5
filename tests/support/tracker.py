"""A second tracker, which shares no code with the arena's: it watches PokerKit replay a hand."""

from collections import defaultdict
from typing import NamedTuple

from pokerkit import ChipsPushing

STREETS = ("preflop", "flop", "turn", "river")
POSITIONS = {
    2: "BB BTN",
    3: "SB BB BTN",
    4: "SB BB CO BTN",
    5: "SB BB HJ CO BTN",
    6: "SB BB UTG HJ CO BTN",
    9: "SB BB UTG UTG+1 UTG+2 LJ HJ CO BTN",
}


class Turn(NamedTuple):
    player: int
    street: str
    raises: int  # before it, on its street
    to_call: int
    could_raise: bool
    stack: int
    order: str
    action: str = ""


class Tracker:
    def __init__(self, histories):
        self.rates = defaultdict(lambda: defaultdict(lambda: [0, 0]))  # by name, then statistic
        self.results = defaultdict(lambda: defaultdict(list))  # by name, then part of its hands
        self.starting_hands = defaultdict(lambda: defaultdict(list))  # VPIP, PFR and result
        self.costs = defaultdict(list)  # by name, street, position, raises faced and action
        for history in histories:
            turns, state = _watch(history)
            for player, name in enumerate(history.players):
                self._add(name, player, history, turns, state)

    def _add(self, name, player, history, turns, state):
        folds = {turn.player: turn.street for turn in turns if turn.action == "fold"}
        showdown = player not in folds and len(folds) < state.player_count - 1
        rates = _betting(player, turns)
        saw_flop = bool(state.board_cards) and folds.get(player) != "preflop"
        pushes = [each for each in state.operations if isinstance(each, ChipsPushing)]
        rates["went_to_showdown"] = showdown, saw_flop
        rates["won_at_showdown"] = showdown and any(p.amounts[player] for p in pushes), showdown
        for statistic, (times, chances) in rates.items():
            self.rates[name][statistic][0] += times
            self.rates[name][statistic][1] += chances

        # PokerKit gives an odd chip to one winner, where a history may record halves.
        stack, big_blind = float(history.finishing_stacks[player]), max(state.blinds_or_straddles)
        assert abs(stack - state.stacks[player]) <= 0.5
        won = (stack - state.starting_stacks[player]) / big_blind
        own = [turn for turn in turns if turn.player == player]
        position = POSITIONS[state.player_count].split()[player]
        street = own[-1].street if own else "preflop"
        for part in ("all", position, street, "showdown" if showdown else "no showdown"):
            self.results[name][part].append(won)
        for turn in own:
            place = position if turn.street == "preflop" else turn.order
            spot = (name, turn.street, place, turn.raises, turn.action)
            self.costs[spot].append((turn.stack - stack) / big_blind)
        cards = history.actions[player].split()[-1]
        if "?" not in cards and len(cards) == 4:
            self.starting_hands[name][_class_of(cards)].append((*rates["vpip"], *rates["pfr"], won))


def _watch(history):
    turns, waiting = [], None
    for state, action in history.state_actions:
        verb = action.split()[1] if action else None
        if verb in ("f", "cc", "cbr"):
            passive = "call" if waiting.to_call else "check"
            turns.append(
                waiting._replace(action={"f": "fold", "cc": passive, "cbr": "raise"}[verb])
            )
        if state.actor_index is not None:
            street = STREETS[state.street_index]
            waiting = Turn(
                state.actor_index,
                street,
                sum(turn.street == street and turn.action == "raise" for turn in turns),
                state.checking_or_calling_amount,
                state.can_complete_bet_or_raise_to(),
                state.stacks[state.actor_index],
                "out of position"
                if any(state.statuses[state.actor_index + 1 :])
                else "in position",
            )
    return turns, state


def _betting(player, turns):
    def taken(actions, chances):
        return any(turn.action in actions for turn in chances), bool(chances)

    raisers = [turn.player for turn in turns if turn.street == "preflop" and turn.action == "raise"]
    flop_raisers = [
        each.player for each in turns if each.street == "flop" and each.action == "raise"
    ]
    was_continued = bool(raisers) and flop_raisers[:1] == raisers[-1:]
    own = [turn for turn in turns if turn.player == player]
    preflop = [turn for turn in own if turn.street == "preflop"]
    flop = [turn for turn in own if turn.street == "flop"]
    later = [turn.action for turn in own if turn.street != "preflop"]
    opened, raised_last = raisers[:1] == [player], raisers[-1:] == [player]
    return {
        "vpip": taken(("call", "raise"), [t for t in preflop if t.to_call or t.could_raise]),
        "pfr": taken(("raise",), [t for t in preflop if t.could_raise]),
        "three_bet": taken(("raise",), [t for t in preflop if t.raises == 1 and t.could_raise]),
        "fold_to_three_bet": taken(("fold",), [t for t in preflop if t.raises == 2 and opened]),
        "cbet": taken(("raise",), [t for t in flop if t.raises == 0 and raised_last]),
        "fold_to_cbet": taken(("fold",), [t for t in flop if t.raises == 1 and was_continued]),
        "aggression_factor": (later.count("raise"), later.count("call")),
        "aggression_frequency": (later.count("raise"), len(later) - later.count("check")),
    }


def _class_of(cards):
    high, low = sorted(cards[::2], key="AKQJT98765432".index)
    return high + low + ("" if high == low else "s" if cards[1] == cards[3] else "o")
