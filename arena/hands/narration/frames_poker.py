"""The frames of a hand of hold'em or Leduc."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from arena.games import GAMES
from arena.games.cards import UNKNOWN, Cards, split_cards
from arena.games.hand_names import best_hand
from arena.games.holdem import BOARD_SIZES
from arena.games.positions import positions_in
from arena.hands.narration.frame import Event, Frame, HandSoFar, Seat, written_cards
from arena.hands.narration.ledger import Ledger
from arena.hands.narration.telling import ROUNDING
from storage.hands import UNKNOWN_STACK
from storage.records import STREETS, unpack_moves


def poker_frames(hand: HandSoFar) -> Iterator[Frame]:
    return _Table(hand).frames()


class _Table:
    """Lists are by position."""

    def __init__(self, hand: HandSoFar) -> None:
        self._hand, self._record = hand, hand.record
        self._ledger = Ledger(hand.record)
        self._positions = range(len(hand.names))
        self._street = STREETS[0]
        self._runout = split_cards(hand.record.board)
        self._board: Cards = ()
        places = positions_in(hand.game, len(hand.names))
        self._seats = [
            Seat(name, place, None, 0, split_cards(cards))
            for name, place, cards in zip(hand.names, places, hand.record.cards, strict=True)
        ]
        has_button = not GAMES[hand.game].positions
        self._button = hand.place_of(self._positions[-1]) if has_button else None

    def frames(self) -> Iterator[Frame]:
        moves = unpack_moves(self._record.moves)
        last_street = next(each for each in STREETS if BOARD_SIZES[each] >= len(self._runout))
        # The street of each decision and whose it is, the one still to be made included.
        turns = [*(move[:2] for move in moves), (last_street, self._hand.actor)]
        yield self._frame("deal", self._post(), *turns[0])
        for (street, position, kind, total), following in zip(moves, turns[1:], strict=True):
            yield from self._deal_up_to(street, position)
            yield self._frame("move", self._move(position, kind, total), *following)
        if self._hand.actor is None:
            yield from self._ending(last_street)
        else:
            yield from self._deal_up_to(last_street, self._hand.actor)

    def _post(self) -> str:
        posts, antes = [], self._ledger.antes
        if len(set(antes)) == 1 and antes[0]:
            posts.append(f"Everyone antes {self._written(antes[0])}")
        else:
            paying = (position for position in self._positions if antes[position])
            posts += [self._does(position, "ante", antes[position]) for position in paying]
        for position in self._positions[::-1] if len(antes) == 2 else self._positions:
            if posted := self._ledger.bet_to(position, self._record.blinds[position]):
                posts.append(self._does(position, "post", posted))
            self._update(position)
        return ". ".join(posts)

    def _move(self, position: int, kind: str, total: int) -> str:
        words = self._hand.says(position, kind)
        if total:
            added = self._ledger.bet_to(position, total)
            words += (
                f" to {self._written(total)}" if kind == "raise" else f" {self._written(added)}"
            )
        self._update(position, move=kind, folded=kind == "fold")
        return f"{words}, all-in" if self._seats[position].all_in else words

    def _deal_up_to(self, street: str, actor: int | None) -> Iterator[Frame]:
        while self._street != street:
            self._street = STREETS[STREETS.index(self._street) + 1]
            dealt, self._board = len(self._board), self._runout[: BOARD_SIZES[self._street]]
            self._gather_bets()
            self._name_hands()
            caption = f"{self._street.capitalize()}: {written_cards(self._board[dealt:])}"
            yield self._frame("street", caption, street, actor)

    def _ending(self, last_street: str) -> Iterator[Frame]:
        position, uncalled = self._ledger.return_uncalled()
        self._gather_bets()
        if uncalled:
            yield self._frame("return", f"{self._does(position, 'take', uncalled)} back, uncalled")
        if self._record.showdown:  # before the rest of the board, as when players are all-in
            yield self._frame("showdown", self._show())
        yield from self._deal_up_to(last_street, None)
        yield self._result()

    def _show(self) -> str:
        shows = []
        for position, cards in enumerate(self._hand.shown):
            if position in self._hand.mucked:
                self._update(position, move="muck", folded=True)
                shows.append(self._hand.says(position, "muck"))
            elif not self._seats[position].folded and set(cards) - {UNKNOWN}:
                self._update(position, cards=cards)
                shows.append(f"{self._hand.says(position, 'show')} {written_cards(cards)}")
            elif not self._seats[position].folded and cards != self._seats[position].cards:
                self._update(position, cards=cards)  # which are known, but take no part
                shows.append(f"{self._hand.says(position, 'show')} no cards")
        self._name_hands()
        return ". ".join(shows) or "Showdown"

    def _result(self) -> Frame:
        record, wins, winning_cards = self._record, [], list[str]()
        for position, collected in enumerate(self._ledger.collected()):
            seat, won = self._seats[position], record.won[position]
            self._seats[position] = replace(
                seat,
                stack=None if seat.stack is None else self._worth(record.stacks[position] + won),
                all_in=False,
                collects=self._worth(collected),
                won=self._worth(won),
            )
            if self._seats[position].collects > 0:
                wins.append(self._does(position, "collect", collected))
                if record.showdown and seat.hand:
                    wins[-1] += f" with {seat.hand}"
                    winning_cards += best_hand(seat.cards + self._board)[1]
        if (rake := -sum(record.won)) > ROUNDING:
            wins.append(f"The rake is {self._written(rake)}")
        frame = self._frame("result", ". ".join(wins))
        return replace(frame, pot=0, winning_cards=tuple(dict.fromkeys(winning_cards)))

    def _gather_bets(self) -> None:
        self._ledger.next_street()
        for position, seat in enumerate(self._seats):
            self._update(position, move=seat.move if seat.folded else "")

    def _name_hands(self) -> None:
        for position, seat in enumerate(self._seats):
            cards = seat.cards + self._board
            is_known = self._board and UNKNOWN not in cards and not seat.folded
            self._update(position, hand=best_hand(cards)[0] if is_known else "")

    def _update(self, position: int, **changes: Any) -> None:
        behind = self._ledger.behind(position)
        self._seats[position] = replace(
            self._seats[position],
            stack=None if self._record.stacks[position] == UNKNOWN_STACK else self._worth(behind),
            bet=self._worth(self._ledger.bets[position]),
            all_in=not behind,
            **changes,
        )

    def _frame(
        self, event: Event, caption: str, next_street: str = "", next_actor: int | None = None
    ) -> Frame:
        return Frame(
            event,
            caption,
            self._hand.clockwise(self._seats),
            self._hand.place_of(next_actor if next_street == self._street else None),
            self._button,
            self._worth(self._ledger.pot - sum(self._ledger.bets)),
            self._board,
        )

    def _does(self, position: int, verb: str, chips: float) -> str:
        return f"{self._hand.says(position, verb)} {self._written(chips)}"

    def _worth(self, chips: float) -> float:
        return float(self._exact(chips))

    def _written(self, chips: float) -> str:
        return f"{self._exact(chips):,f}"

    def _exact(self, chips: float) -> Decimal:
        return Decimal(str(round(chips, 6)).removesuffix(".0")) * self._hand.chip
