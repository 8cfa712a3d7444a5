"""Following the chips through a stored hand.

The dealer is not asked: an imported hand may have had a rake, or a winner whose cards are unknown.
"""

from storage.records import STREETS, HandRecord, unpack_moves


class Ledger:
    """Lists are by position."""

    def __init__(self, hand: HandRecord) -> None:
        self._hand = hand
        self.antes = list(map(min, hand.antes, hand.stacks))
        self.bets = [0] * len(hand.stacks)  # on this street
        self._paid = self.antes.copy()

    @property
    def pot(self) -> int:
        return sum(self._paid)

    def behind(self, position: int) -> int:
        return self._hand.stacks[position] - self._paid[position]

    def next_street(self) -> None:
        self.bets = [0] * len(self.bets)

    def bet_to(self, position: int, total: int) -> int:
        """Returns the chips that this adds, which are fewer if the stack is short."""
        added = min(total - self.bets[position], self.behind(position))
        self.bets[position] += added
        self._paid[position] += added
        return added

    def play_through(self) -> None:
        """Post the blinds and make every bet of the hand."""
        for position, blind in enumerate(self._hand.blinds):
            self.bet_to(position, blind)
        street = STREETS[0]
        for its_street, position, _, total in unpack_moves(self._hand.moves):
            if its_street != street:
                street = its_street
                self.next_street()
            if total:
                self.bet_to(position, total)

    def return_uncalled(self) -> tuple[int, int]:
        """The position that put in more than anyone matched, and how much more, which may be 0."""
        wagers = [(paid - ante, paid) for paid, ante in zip(self._paid, self.antes, strict=True)]
        position, uncalled = wagers.index(max(wagers)), self.pot - self._hand.pot
        self._paid[position] -= uncalled
        return position, uncalled

    def collected(self) -> list[float]:
        """What each takes from the pot, once an uncalled bet has been returned."""
        return [paid + won for paid, won in zip(self._paid, self._hand.won, strict=True)]
