"""An arena bot, seated in stock PyPokerEngine."""

from typing import Any

from pypokerengine.players import BasePokerPlayer

from arena.bot import Bot, MatchInfo
from arena.errors import ArenaError
from arena.games.actions import Move
from arena.games.cards import Cards
from arena.games.registry import plays
from arena.games.rules import Rules
from arena.games.views import Outcome, Setup, View

Message = dict[str, Any]


def as_player(bot: Bot) -> BasePokerPlayer:
    """Wrap a hold'em bot for `start_poker`, where the stock engine's own rules apply."""
    if not (plays(bot.games, "holdem") or plays(bot.games, "limit")):
        raise ArenaError(f"{type(bot).__name__} does not play hold'em, as PyPokerEngine needs.")
    return _WrappedBot(bot)


class _WrappedBot(BasePokerPlayer):  # type: ignore[misc]
    def __init__(self, bot: Bot) -> None:
        self.bot = bot

    def receive_game_start_message(self, game_info: Message) -> None:
        rule = game_info["rule"]
        self._seat = [seat["uuid"] for seat in game_info["seats"]].index(self.uuid)
        blinds = rule["small_blind_amount"], 2 * rule["small_blind_amount"]
        rules = Rules(
            "holdem", game_info["player_num"], rule["initial_stack"], *blinds, rule["ante"]
        )
        self.bot.start_match(MatchInfo(rules, self._seat, rule["max_round"]))

    def receive_round_start_message(
        self, round_count: int, hole_card: list[str], seats: list[Message]
    ) -> None:
        self._hole = _cards(hole_card)
        self._seats_after_blinds = seats

    def receive_street_start_message(self, street: str, round_state: Message) -> None:
        self._board = _cards(round_state["community_card"])

    def receive_game_update_message(self, new_action: Message, round_state: Message) -> None:
        pass

    def declare_action(
        self, valid_actions: list[Message], hole_card: list[str], round_state: Message
    ) -> tuple[str, int]:
        call_total, raises = valid_actions[1]["amount"], valid_actions[2]["amount"]
        setup, history = self._read(round_state)
        seats = [round_state["seats"][seat] for seat in setup.seats]
        stacks = tuple(seat["stack"] for seat in seats)
        position = setup.seats.index(self._seat)
        if not stacks[position]:  # the stock engine asks a blind that is all-in
            return "call", call_total
        street = round_state["street"]
        bets = list(setup.blinds) if street == "preflop" else [0] * len(seats)
        for move in history:
            if move.street == street and move.amount:
                bets[move.position] = move.amount
        view = View(
            setup,
            position,
            _cards(hole_card),
            _cards(round_state["community_card"]),
            street,
            pot=sum(setup.stacks) - sum(stacks),
            to_call=min(call_total - bets[position], stacks[position]),
            min_raise_to=max(raises["min"], 0),
            max_raise_to=max(raises["max"], 0),
            stacks=stacks,
            bets=tuple(bets),
            folded=tuple(seat["state"] == "folded" for seat in seats),
            history=history,
        )
        kind, amount = self.bot.act(view)
        if kind == "raise" and view.can_raise:
            return "raise", min(max(amount, view.min_raise_to), view.max_raise_to)
        return ("fold", 0) if kind == "fold" else ("call", call_total)

    def receive_round_result_message(
        self, winners: list[Message], hand_info: list[Message], round_state: Message
    ) -> None:
        setup, history = self._read(round_state)
        if self._seat in setup.seats:
            won = tuple(
                round_state["seats"][seat]["stack"] - stack
                for seat, stack in zip(setup.seats, setup.stacks, strict=True)
            )
            position = setup.seats.index(self._seat)
            shown = ((),) * len(won)  # the stock engine tells ranks only, never cards
            uuids = [round_state["seats"][seat]["uuid"] for seat in setup.seats]
            paid = tuple(sorted(uuids.index(winner["uuid"]) for winner in winners))
            self.bot.end_hand(
                Outcome(setup, position, self._hole, self._board, history, shown, paid, won)
            )

    def _read(self, round_state: Message) -> tuple[Setup, tuple[Move, ...]]:
        seats, first = self._seats_after_blinds, round_state["small_blind_pos"]
        clockwise = [*range(first, len(seats)), *range(first)]
        dealt_in = [seat for seat in clockwise if seats[seat]["state"] != "folded"]
        if len(dealt_in) == 2:
            dealt_in.reverse()
        positions = {seats[seat]["uuid"]: position for position, seat in enumerate(dealt_in)}
        blinds, antes = [0] * len(dealt_in), [0] * len(dealt_in)
        history = []
        for street, entries in round_state["action_histories"].items():
            for entry in entries:
                position = positions[entry["uuid"]]
                match entry:
                    case {"action": "ANTE"}:
                        antes[position] = entry["amount"]
                    case {"action": "SMALLBLIND" | "BIGBLIND"}:
                        blinds[position] = entry["amount"]
                    case {"action": "FOLD"}:
                        history.append(Move(street, position, "fold", 0))
                    case {"action": "CALL", "paid": 0}:
                        history.append(Move(street, position, "check", 0))
                    case {"action": "CALL", "amount": amount}:
                        history.append(Move(street, position, "call", amount))
                    case {"amount": amount, "add_amount": step}:
                        opens = step == amount
                        history.append(Move(street, position, "bet" if opens else "raise", amount))
        stacks = tuple(
            seats[seat]["stack"] + blind + ante
            for seat, blind, ante in zip(dealt_in, blinds, antes, strict=True)
        )
        setup = Setup("holdem", max(blinds), tuple(dealt_in), stacks, tuple(blinds), tuple(antes))
        return setup, tuple(history)


def _cards(cards: list[str]) -> Cards:
    return tuple(card[1] + card[0].lower() for card in cards)
