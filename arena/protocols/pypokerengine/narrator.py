"""PyPokerEngine's messages, made from what one seat may know.

The narrator replays the public history on a table of its own, so nothing in a message is shared
with the real hand or with another bot, and a bot in a child process needs no extra traffic.
"""

from collections.abc import Sequence

from pypokerengine.engine.data_encoder import DataEncoder
from pypokerengine.engine.message_builder import MessageBuilder
from pypokerengine.engine.pay_info import PayInfo
from pypokerengine.engine.player import Player
from pypokerengine.engine.table import Table

from arena.bot import MatchInfo
from arena.games.actions import Move
from arena.games.holdem import BOARD_SIZES, STREETS
from arena.games.views import Outcome, Setup, View
from arena.protocols.pypokerengine.encoding import TO_ENGINE, Message, hand_info, pot_info

GAME_START: str = MessageBuilder.GAME_START_MESSAGE
ROUND_START: str = MessageBuilder.ROUND_START_MESSAGE
STREET_START: str = MessageBuilder.STREET_START_MESSAGE
GAME_UPDATE: str = MessageBuilder.GAME_UPDATE_MESSAGE
ROUND_RESULT: str = MessageBuilder.ROUND_RESULT_MESSAGE

_STREET_OF_BOARD = {size: street for street, size in BOARD_SIZES.items()}


class Notifier:
    """The maker of one seat's notifications. It builds only the `wanted` types, into `unread`."""

    def __init__(self, match: MatchInfo, names: Sequence[str], wanted: set[str]) -> None:
        self.unread: list[Message] = []
        self.table = Table()
        for seat, name in enumerate(names):
            self.table.seats.sitdown(Player(f"uuid-{seat}", match.rules.stack, name))
        self.follows_hands = bool(wanted - {GAME_START})  # or else it only counts them
        self._wanted = wanted
        self._hand_is_open = False
        self._round_count = 1
        self._moves_told = 0
        self._street = "preflop"
        if GAME_START in wanted:
            config = {
                "initial_stack": match.rules.stack,
                "max_round": match.hands,
                "small_blind_amount": match.rules.small_blind,
                "ante": match.rules.ante,
                "blind_structure": {
                    level.first_hand: {"small_blind": level.small_blind, "ante": level.ante}
                    for level in match.levels
                },
            }
            information = DataEncoder.encode_game_information(config, self.table.seats)
            self._say(GAME_START, game_information=information)

    def ask(self, view: View) -> Message:
        self._catch_up(view)
        if view.street != self._street:
            self._move_on_to(view.street)
        raise_range = (view.min_raise_to, view.max_raise_to) if view.can_raise else (-1, -1)
        call_total = view.bets[view.position] + view.to_call
        return {
            "message_type": MessageBuilder.ASK_MESSAGE,
            "hole_card": [TO_ENGINE[card] for card in view.hole],
            **DataEncoder.encode_valid_actions(call_total, *raise_range),
            **self._state_and_histories(view.position),
        }

    def end_hand(self, outcome: Outcome) -> None:
        if self.follows_hands:
            self._catch_up(outcome)
            self._move_on_to(_STREET_OF_BOARD[len(outcome.board)])
            if ROUND_RESULT in self._wanted:
                self._announce_result(outcome)
        self.count_hands(1)

    def count_hands(self, ended: int) -> None:
        self._hand_is_open = False
        self._round_count += ended

    def _catch_up(self, seen: View | Outcome) -> None:
        self._board = [TO_ENGINE[card] for card in seen.board]
        if not self._hand_is_open:
            self._open_hand(seen)
        for move in seen.history[self._moves_told :]:
            if move.street != self._street:
                self._move_on_to(move.street)
            self._replay(move)
        self._moves_told = len(seen.history)

    def _open_hand(self, seen: View | Outcome) -> None:
        setup, count = seen.setup, len(seen.setup.seats)
        self._hand_is_open, self._moves_told, self._street = True, 0, "preflop"
        self._seats = setup.seats
        self._players = [self.table.seats.players[seat] for seat in setup.seats]
        if count < self.table.seats.size():
            for bust in set(self.table.seats.players) - set(self._players):
                bust.stack, bust.pay_info = 0, PayInfo(0, PayInfo.FOLDED)
        for player, stack in zip(self._players, setup.stacks, strict=True):
            player.stack, player.pay_info = stack, PayInfo()
        self._pot, self._all_ins, self._able, self._bets = 0, 0, count, [0] * count
        self._log: dict[str, list[Message]] = {"preflop": []}
        self._post_forced_bets(setup)
        self._encode_seats()
        if ROUND_START in self._wanted:
            self._say(
                ROUND_START,
                round_count=self._round_count,
                hole_card=[TO_ENGINE[card] for card in seen.hole],
                seats=list(map(dict.copy, self._seat_info)),
            )
        self._announce_street(seen.history[0].position if seen.history else seen.position)

    def _post_forced_bets(self, setup: Setup) -> None:
        small, big = (1, 0) if len(setup.seats) == 2 else (0, 1)
        self.table.dealer_btn = setup.seats[-1]
        self.table.set_blind_pos(setup.seats[small], setup.seats[big])
        self._small_blind = setup.blinds[small]
        if any(setup.antes):
            for position in (small, big, *range(2, len(setup.seats))):
                ante = self._pay(position, setup.antes[position])
                self._note(position, {"action": "ANTE", "amount": ante})
        for action, position in (("SMALLBLIND", small), ("BIGBLIND", big)):
            blind = self._pay(position, setup.blinds[position])
            step = max(blind - self._bets[small], 0)
            self._note(position, {"action": action, "amount": blind, "add_amount": step})
            self._bets[position] = blind

    def _replay(self, move: Move) -> None:
        _, position, kind, amount = move
        player, bets = self._players[position], self._bets
        entry: Message
        if kind == "fold":
            player.pay_info.update_to_fold()
            self._able -= 1
            entry = {"action": "FOLD"}
        elif kind == "check":
            if self._able == 1:
                return  # everyone else is all-in, and the stock engine skips this turn
            amount = bets[position]
            entry = {"action": "CALL", "amount": amount, "paid": 0}
        else:
            paid = self._pay(position, amount - bets[position])
            entry = {"action": "CALL", "amount": amount, "paid": paid}
            if kind != "call":
                entry["action"], entry["add_amount"] = "RAISE", amount - max(bets)
            bets[position] = amount
        self._note(position, entry)
        if kind != "check":
            self._seat_info[self._seats[position]] = DataEncoder.encode_player(player)
        if GAME_UPDATE in self._wanted:
            action = DataEncoder.encode_action(player, entry["action"].lower(), amount)
            self._say(GAME_UPDATE, action=action, **self._state_and_histories(position))

    def _pay(self, position: int, chips: int) -> int:
        player = self._players[position]
        if chips >= player.stack:
            chips = player.stack
            self._able -= player.is_waiting_ask()
            self._all_ins += 1
            player.pay_info.update_to_allin()
        player.stack -= chips
        player.pay_info.amount += chips
        self._pot += chips
        return chips

    def _move_on_to(self, street: str) -> None:
        following = STREETS[STREETS.index(self._street) + 1 :]
        if following:
            self._log[following[0]] = []  # the stock engine opens one more, even after a fold
        self._bets = [0] * len(self._bets)
        for next_street in following:
            if self._street != street:
                self._street = next_street
                self._announce_street()

    def _announce_street(self, first: int | None = None) -> None:
        if STREET_START in self._wanted:
            state = self._state(self._first_with_chips() if first is None else first)
            self._say(STREET_START, street=self._street, round_state=state)

    def _announce_result(self, outcome: Outcome) -> None:
        players, setup = self._players, outcome.setup
        for player, stack, won in zip(players, setup.stacks, outcome.won, strict=True):
            player.stack = stack + won
        by_seat = sorted(range(len(players)), key=setup.seats.__getitem__)
        self._street = "showdown"
        self._encode_seats()
        self._say(
            ROUND_RESULT,
            round_count=self._round_count,
            hand_info=[
                {"uuid": players[position].uuid, "hand": hand_info(hole, outcome.board)}
                for position in by_seat
                if (hole := outcome.shown[position])
            ],
            round_state=self._state(self._first_with_chips()),
            **DataEncoder.encode_winners([players[at] for at in by_seat if at in outcome.winners]),
        )

    def _encode_seats(self) -> None:
        self._seat_info: list[Message] = DataEncoder.encode_seats(self.table.seats)["seats"]

    def _first_with_chips(self) -> int | None:
        players = enumerate(self._players)
        return next((position for position, player in players if player.is_waiting_ask()), None)

    def _state(self, actor: int | None) -> Message:
        table = self.table
        if self._all_ins:
            pot = pot_info(table.seats.players)
        else:
            pot = {"main": {"amount": self._pot}, "side": []}  # the same, at a tenth of the cost
        return {
            "street": self._street,
            "pot": pot,
            "community_card": self._board[: BOARD_SIZES.get(self._street, 5)],
            "dealer_btn": table.dealer_btn,
            "next_player": "not_found" if actor is None else self._seats[actor],
            "small_blind_pos": table.sb_pos(),
            "big_blind_pos": table.bb_pos(),
            "round_count": self._round_count,
            "small_blind_amount": self._small_blind,
            "seats": list(map(dict.copy, self._seat_info)),
            "action_histories": {
                street: list(map(dict.copy, entries)) for street, entries in self._log.items()
            },
        }

    def _state_and_histories(self, actor: int) -> Message:
        state = self._state(actor)
        histories = {"action_histories": state["action_histories"]}
        return {"round_state": state, "action_histories": histories}

    def _note(self, position: int, entry: Message) -> None:
        entry["uuid"] = self._players[position].uuid
        self._log[self._street].append(entry)

    def _say(self, message_type: str, **fields: object) -> None:
        self.unread.append({"message_type": message_type, **fields})
