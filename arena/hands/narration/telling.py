"""A stored hand in words, as a poker player reads one."""

from collections.abc import Iterator
from decimal import Decimal
from textwrap import indent

from arena.games import GAMES
from arena.games.blackjack import BLACKJACK
from arena.games.cards import UNKNOWN, split_cards
from arena.games.hand_names import best_hand
from arena.games.holdem import BOARD_SIZES
from arena.games.positions import positions_in
from arena.hands.narration.blackjack import blackjack_sections
from arena.hands.narration.ledger import Ledger
from storage.hands import UNKNOWN_STACK, HandNotes
from storage.records import STREETS, StoredHand, unpack_moves

ROUNDING = 0.02  # chips that a file may lose when it splits a pot in thirds


def tell(stored: StoredHand, notes: HandNotes) -> str:
    sections = _Teller(stored, notes).sections()
    return "\n\n".join(
        "\n".join([heading, *(indent(line, "  ") for line in lines)]) for heading, lines in sections
    )


class _Teller:
    def __init__(self, stored: StoredHand, notes: HandNotes) -> None:
        self._stored, self._hand, self._notes = stored, stored.hand, notes
        self._details = stored.details or {}
        self._moves = unpack_moves(self._hand.moves)
        self._ledger = Ledger(self._hand)
        self._positions = range(len(stored.labels))
        self._names = positions_in(stored.game, len(stored.labels))
        self._players = [f"{stored.labels[each]} ({self._names[each]})" for each in self._positions]

    def sections(self) -> Iterator[tuple[str, list[str]]]:
        """Each has a heading and lines."""
        if self._stored.game == BLACKJACK.name:
            yield from blackjack_sections(self._title(), self._hand, self._players)
        else:
            yield from self._poker_sections()
        for position, kind, detail in self._notes.faults:
            yield f"Fault by {self._players[position]}: {kind}", detail.splitlines()
        for position, text in self._notes.outputs:
            yield f"Output of {self._players[position]}", text.splitlines()

    def _poker_sections(self) -> Iterator[tuple[str, list[str]]]:
        hand, board = self._hand, split_cards(self._hand.board)
        last_to_be_played = self._moves[-1][0] if self._moves else "preflop"
        yield self._title(), list(self._seats())
        for street in STREETS[: STREETS.index(hand.street) + 1]:
            heading = street.capitalize()
            if cards := " ".join(board[: BOARD_SIZES[street]]):
                heading += f": {cards} (pot {self._amount(self._ledger.pot)})"
            lines = [] if cards else list(self._forced_bets())
            lines += self._betting(street)
            if street == last_to_be_played:
                lines += self._uncalled_bet()
            yield heading, lines
        if hand.showdown:
            yield "Showdown", list(self._showdown())
        yield f"Result (pot {self._amount(hand.pot)})", list(self._results())

    def _title(self) -> str:
        stored, notes = self._stored, self._notes
        source = notes.place or f"deal {self._hand.deal}, rotation {stored.rotation}"
        stakes = f"big blind {self._amount(self._hand.big_blind)}"
        if fixed := GAMES[stored.game].fixed_stakes:
            stakes = f"ante {fixed.ante}"
        rules = f"{notes.dealer} dealer" if notes.dealer else stakes
        return (
            f"Hand {stored.id}: {GAMES[stored.game].title}, {rules} "
            f"({notes.event_kind} {stored.event}, {source})"
        )

    def _seats(self) -> Iterator[str]:
        hand = self._hand
        stacks = ["?" if stack == UNKNOWN_STACK else self._amount(stack) for stack in hand.stacks]
        name_width, stack_width = max(map(len, self._names)), max(map(len, stacks))
        for name, stack, cards, label in zip(
            self._names, stacks, hand.cards, self._stored.labels, strict=True
        ):
            hole = " ".join(split_cards(cards))
            yield f"{name:<{name_width}}  {stack:>{stack_width}}  {hole}  {label}"

    def _forced_bets(self) -> Iterator[str]:
        hand, ledger = self._hand, self._ledger
        for position, ante in enumerate(ledger.antes):
            if ante:
                yield self._act(position, f"posts an ante of {self._amount(ante)}")
        in_turn = self._positions[::-1] if len(self._positions) == 2 else self._positions
        for turn, position in enumerate(in_turn):
            if posted := ledger.bet_to(position, hand.blinds[position]):
                extra = "straddle" if hand.blinds[position] > hand.big_blind else "blind"
                blind = ("small blind", "big blind", extra)[min(turn, 2)]
                yield self._act(position, f"posts a {blind} of {self._amount(posted)}")

    def _betting(self, street: str) -> Iterator[str]:
        for _, position, kind, total in (move for move in self._moves if move[0] == street):
            words = f"{kind}s"
            if total:
                added = self._ledger.bet_to(position, total)
                words += (
                    f" to {self._amount(total)}" if kind == "raise" else f" {self._amount(added)}"
                )
            yield self._act(position, words)
        self._ledger.next_street()

    def _act(self, position: int, words: str) -> str:
        all_in = "" if self._ledger.behind(position) else " and is all-in"
        return f"{self._players[position]} {words}{all_in}"

    def _uncalled_bet(self) -> Iterator[str]:
        position, chips = self._ledger.return_uncalled()
        if chips:
            yield f"Uncalled bet of {self._amount(chips)} returned to {self._players[position]}"

    def _showdown(self) -> Iterator[str]:
        folded = {position for _, position, kind, _ in self._moves if kind == "fold"}
        board = split_cards(self._hand.board)
        shown = self._details.get("shown", self._hand.cards)  # a file may know more than was shown
        for position in sorted(set(self._positions) - folded):
            player, hole = self._players[position], split_cards(shown[position])
            if position in self._details.get("mucked", ()):
                yield f"{player} mucks"
            elif set(hole) == {UNKNOWN}:
                is_known = self._hand.cards[position] != shown[position]
                yield f"{player} does not show" if is_known else f"{player} has unknown cards"
            elif UNKNOWN in hole + board or not board:
                yield f"{player} shows {' '.join(hole)}"
            else:
                name, five = best_hand(hole + board)
                yield f"{player} shows {' '.join(hole)}: {name} ({' '.join(five)})"

    def _results(self) -> Iterator[str]:
        hand, collected = self._hand, self._ledger.collected()
        for position in sorted(self._positions, key=lambda each: -hand.won[each]):
            won = hand.won[position]
            net = self._amount(abs(won))
            if not GAMES[self._stored.game].fixed_stakes:
                net += f" ({round(abs(won) / hand.big_blind, 2):,g} bb)"
            outcome = f"wins {net}" if won > 0 else f"loses {net}" if won else "breaks even"
            if collected[position]:
                share = self._amount(collected[position])
                yield f"{self._players[position]} collects {share} and {outcome}"
            elif won:
                yield f"{self._players[position]} {outcome}"
        if (rake := round(-sum(hand.won), 6)) > ROUNDING:
            yield f"The rake is {self._amount(rake)}"

    def _amount(self, chips: float) -> str:
        """In the units of the file that it came from, with as many decimals as a chip has."""
        count = Decimal(str(round(chips, 6)).removesuffix(".0"))
        return f"{count * Decimal(self._details.get('chip', 1)):,f}"
