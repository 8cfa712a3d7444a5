"""The events of a hand of any game with rounds of betting.

The dealer is not asked: an imported hand may have had a rake, or a winner whose cards are unknown.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from arena.games.actions import BETTING_MOVES, DISCARD, Move
from arena.games.cards import UNKNOWN, Cards
from arena.games.events import Event, EventKind, HandSoFar, Line, Player, worth
from arena.games.game import Game
from arena.games.hand_names import HandName
from arena.games.views import Outcome, View

ROUNDING = 0.02  # chips that a file may lose when it splits a pot in thirds


def narrate(game: Game, seen: HandSoFar | View | Outcome) -> Iterator[Event]:
    """Follow the chips and cards through a hand, as far as it has gone."""
    return _Table(game, seen if isinstance(seen, HandSoFar) else _known(game, seen)).events()


def _known(game: Game, seen: View | Outcome) -> HandSoFar:
    holes = [(UNKNOWN,) * game.hole_cards] * len(seen.setup.seats)
    own_moves = (move for move in seen.history if move.position == seen.position)
    discards = tuple(game.deck[move.amount] for move in own_moves if move.kind == DISCARD)
    holes[seen.position] = tuple(dict.fromkeys(seen.hole + discards))
    hand = HandSoFar(seen.setup, holes, seen.board, seen.history)
    if isinstance(seen, Outcome):
        return hand._replace(shown=seen.shown if any(seen.shown) else (), won=seen.won)
    return hand._replace(street=seen.street, actor=seen.position)


class _Table:
    """The chips and cards of one hand, as its events go by. Lists are by position."""

    def __init__(self, game: Game, hand: HandSoFar) -> None:
        self._game, self._hand, self._setup = game, hand, hand.setup
        self._streets = list(game.streets)
        self._street = self._streets[0]
        self._board: Cards = ()
        self._antes = list(map(min, hand.setup.antes, hand.setup.stacks))
        self._paid = [0] * len(hand.holes)
        self._players = list(map(Player, hand.setup.stacks, self._paid, hand.holes))

    def events(self) -> Iterator[Event]:
        hand, streets = self._hand, self._streets
        # The street of each decision and whose it is, the one still to be made included.
        turns: list[tuple[str, int | None]] = [move[:2] for move in hand.history]
        dealt = next(name for name, size in self._game.streets.items() if size >= len(hand.board))
        last = hand.street or max([dealt, *dict(turns)], key=streets.index)
        turns.append((last, hand.actor))
        yield self._event("deal", *self._post(), *turns[0])
        for move, following in zip(hand.history, turns[1:], strict=True):
            yield from self._deal_up_to(move.street, move.position)
            yield self._event("move", *self._move(move), *following)
        if hand.actor is not None:
            yield from self._deal_up_to(last, hand.actor)
            return
        yield from self._return(None if hand.pot is None else sum(self._paid) - hand.pot)
        if hand.shown:  # before the rest of the board, as when players are all-in
            yield self._event("showdown", *self._show())
        yield from self._deal_up_to(last, None)
        yield self._result()

    def _post(self) -> tuple[list[Line], list[Line]]:
        said, written = [], []
        for position, ante in enumerate(self._antes):
            if ante:
                self._pay(position, ante, bet=0)
                said.append(Line(position, f"ante {self._amount(ante)}"))
                written.append(self._paying(position, f"post an ante of {self._amount(ante)}"))
        if said and len(set(self._antes)) == 1:
            said = [Line(None, f"Everyone antes {self._amount(self._antes[0])}")]
        blinds = list(enumerate(self._setup.blinds))
        for turn, (position, blind) in enumerate(blinds[::-1] if len(blinds) == 2 else blinds):
            if posted := self._bet_to(position, blind):
                extra = "straddle" if blind > self._setup.big_blind else "blind"
                name = ("small blind", "big blind", extra)[min(turn, 2)]
                said.append(Line(position, f"post {self._amount(posted)}"))
                written.append(self._paying(position, f"post a {name} of {self._amount(posted)}"))
        return said, written

    def _move(self, move: Move) -> tuple[list[Line], list[Line]]:
        _, position, kind, amount = move
        player = self._update(position, move=kind, folded=kind == "fold")
        if kind in BETTING_MOVES and amount:
            added = self._amount(self._bet_to(position, amount))
            words = f"raise to {self._amount(amount)}" if kind == "raise" else f"{kind} {added}"
            said = self._paying(position, words, ", all-in")
            return [said], [self._paying(position, words)]
        line = Line(position, f"{kind} {amount:,}" if amount else kind)
        if kind == DISCARD:
            card, held = self._game.deck[amount], list(player.cards)
            held.remove(card if card in held else UNKNOWN)
            self._update(position, cards=tuple(held), discards=(*player.discards, card))
            self._name_hands()
            line = Line(position, f"{kind} {{cards}}", (card,))
        return [line], [line]

    def _deal_up_to(self, street: str, actor: int | None) -> Iterator[Event]:
        while self._street != street:
            *_, second, highest = sorted(player.bet for player in self._players)
            if highest > second:  # the betting is over, but there are other moves to make
                yield from self._return()
            self._street = self._streets[self._streets.index(self._street) + 1]
            before, self._board = self._board, self._hand.board[: self._game.streets[self._street]]
            self._gather_bets()
            self._name_hands()
            cards = self._board[len(before) :]
            line = Line(None, self._street.capitalize() + ": {cards}" * bool(cards), cards)
            yield self._event("street", [line], [], street, actor)

    def _return(self, uncalled: int | None = None) -> Iterator[Event]:
        """Gather the bets, and give back any chips that nobody matched."""
        wagers = [(paid - ante, paid) for paid, ante in zip(self._paid, self._antes, strict=True)]
        position = wagers.index(max(wagers))
        if uncalled is None:
            uncalled = max(self._paid) - sorted(self._paid)[-2]
        self._pay(position, -uncalled)
        self._gather_bets()
        if uncalled:
            said = Line(position, f"take {self._amount(uncalled)} back, uncalled")
            written = f"Uncalled bet of {self._amount(uncalled)} returned to {{player}}"
            yield self._event("return", [said], [Line(position, written)])

    def _show(self) -> tuple[list[Line], list[Line]]:
        said, written = [], []
        for position, player in enumerate(self._players):
            if player.folded:
                continue
            shown = self._hand.shown[position]
            cards = tuple(card for card in shown if card not in player.discards)
            if position in self._hand.mucked:
                self._update(position, move="muck", folded=True)
                said.append(Line(position, "muck"))
                written.append(said[-1])
                continue
            self._update(position, cards=cards)
            if set(cards) - {UNKNOWN}:
                said.append(Line(position, "show {cards}", cards))
                name, best = self._name(cards, self._hand.board)
                made = f": {name}" * bool(name) + f" ({' '.join(best)})" * bool(best)
                written.append(Line(position, "show {cards}" + made, cards))
            elif cards != player.cards:  # which are known, but take no part
                said.append(Line(position, "show no cards"))
                written.append(Line(position, "do not show"))
            else:
                written.append(Line(position, "{player} has unknown cards"))
        self._name_hands()
        return said or [Line(None, "Showdown")], written

    def _result(self) -> Event:
        said, written, winning = [], list[Line](), list[str]()
        for position, won in enumerate(self._hand.won):
            collects, stack = self._paid[position] + won, self._setup.stacks[position] + won
            player = self._update(position, stack=stack, collects=collects, won=won)
            share = f"collect {self._amount(collects)}"
            if collects > 0:
                name = player.hand if self._hand.shown else ""
                said.append(Line(position, f"{share} with {name}" if name else share))
                winning += self._name(player.cards, self._board).cards if name else ()
            net = self._amount(abs(won))
            if not self._game.fixed_stakes:
                net += f" ({round(abs(won) / self._setup.big_blind, 2):,g} bb)"
            if collects:
                outcome = f"wins {net}" if won > 0 else f"loses {net}" if won else "breaks even"
                written.append(Line(position, f"{share} and {outcome}"))
            elif won:
                written.append(Line(position, f"lose {net}"))
        written.sort(key=lambda line: -self._hand.won[line.position or 0])
        rake = -sum(self._hand.won)
        raked = [Line(None, f"The rake is {self._amount(rake)}")] if rake > ROUNDING else []
        event = self._event("result", said + raked, written + raked)
        return event._replace(pot=0, winning_cards=tuple(dict.fromkeys(winning)))

    def _bet_to(self, position: int, total: int) -> int:
        """Bring a player's bet up to `total`, or as near as it can, and return the chips added."""
        bet = int(self._players[position].bet)
        added = min(total - bet, self._setup.stacks[position] - self._paid[position])
        self._pay(position, added, bet=bet + added)
        return added

    def _pay(self, position: int, chips: int, **changes: Any) -> None:
        self._paid[position] += chips
        self._update(position, stack=self._setup.stacks[position] - self._paid[position], **changes)

    def _paying(self, position: int, words: str, all_in: str = " and is all-in") -> Line:
        return Line(position, words if self._players[position].stack else words + all_in)

    def _gather_bets(self) -> None:
        for position, player in enumerate(self._players):
            self._update(position, bet=0, move=player.move if player.folded else "")

    def _name_hands(self) -> None:
        for position, player in enumerate(self._players):
            name = "" if player.folded else self._name(player.cards, self._board).words
            self._update(position, hand=name)

    def _name(self, cards: Cards, board: Cards) -> HandName:
        """Name a hand, unless a card is unknown or the first of the board is still to come."""
        if UNKNOWN in cards + board or (not board and any(self._game.streets.values())):
            return HandName("", ())
        return self._game.name_hand(cards, board)

    def _update(self, position: int, **changes: Any) -> Player:
        self._players[position] = self._players[position]._replace(**changes)
        return self._players[position]

    def _event(
        self,
        kind: EventKind,
        said: Sequence[Line],
        written: Sequence[Line],
        next_street: str = "",
        next_actor: int | None = None,
    ) -> Event:
        actor = next_actor if next_street == self._street else None
        pot = sum(self._paid) - sum(player.bet for player in self._players)
        players = tuple(self._players)
        return Event(kind, said, written, players, actor, self._street, self._board, pot)

    def _amount(self, chips: float) -> str:
        return f"{worth(chips, self._hand.chip):,f}"
