"""Bots whose best options are known exactly."""

from arena import (
    CALL,
    FOLD,
    HIT,
    STAND,
    Action,
    BlackjackView,
    Bot,
    View,
    blackjack_total,
    raise_to,
)


class Threshold(Bot):
    """Stands from one total on."""

    games = ("blackjack",)

    def __init__(self, stand: int = 17) -> None:
        self.stand = stand

    def act(self, view: BlackjackView) -> Action:
        return HIT if view.total < self.stand else STAND


class Thresholds(Bot):
    """Stands from a total that depends on a soft ace, and on whether the dealer shows 2 to 6."""

    games = ("blackjack",)

    def __init__(
        self, hard_low: int = 17, hard_high: int = 17, soft_low: int = 17, soft_high: int = 17
    ) -> None:
        self.stand = [[hard_low, hard_high], [soft_low, soft_high]]

    def hits(self, total: int, soft: bool, upcard: int) -> bool:
        return total < self.stand[soft][upcard > 6]

    def act(self, view: BlackjackView) -> Action:
        upcard = blackjack_total([view.dealer_card])
        return HIT if self.hits(view.total, view.soft, upcard) else STAND


class Queen(Bot):
    """Puts a chip in with a king, never with a jack, and with a queen by chance."""

    games = ("kuhn",)

    def __init__(self, chance: float = 0.1) -> None:
        self.chances = {"J": 0.0, "Q": chance, "K": 1.0}

    def chance(self, card: str, is_first: bool, facing_a_bet: bool) -> float:
        return self.chances[card]

    def act(self, view: View) -> Action:
        if self.rng.random() >= self.chance(view.hole[0][0], view.position == 0, view.to_call > 0):
            return FOLD if view.to_call else CALL
        return CALL if view.to_call else raise_to(view.min_raise_to)


class Stealer(Queen):
    """Plays its kings. It bets a jack whenever it is checked to, and opens with a third of them."""

    def chance(self, card: str, is_first: bool, facing_a_bet: bool) -> float:
        if card == "J" and not facing_a_bet:
            return 1 / 3 if is_first else 1
        return float(card == "K")
