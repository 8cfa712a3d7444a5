"""Open pineapple: hold'em with three hole cards, of which one is discarded face up on the flop."""

from arena import Action, Choice, FlopHand, flop_game


class PineappleHand(FlopHand):
    """A hand of hold'em in which each player discards before the betting on the flop."""

    def choices(self, position: int) -> list[Choice]:
        if self.street != "flop":
            return []
        # An action's amount is a number, so a card goes by its place in the deck.
        return [
            Choice(Action("discard", GAME.deck.index(card)), f"Discard {card}")
            for card in self.held[position]
        ]

    def choose(self, position: int, action: Action) -> None:
        discarded = GAME.deck[action.amount]
        self.held[position] = tuple(card for card in self.held[position] if card != discarded)


GAME = flop_game(
    "open-pineapple",
    "open pineapple",
    summary="Three cards, and a discard that everyone sees",
    hole_cards=3,
    hand=PineappleHand,
    moves=["discard"],
)
