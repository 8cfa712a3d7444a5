"""Stepping a recorded hand through the dealer."""

from arena.games import GAMES
from arena.games.actions import IllegalActionError, Move, action_of
from arena.games.cards import UNKNOWN, Cards
from arena.games.game import Deal
from arena.games.holdem import HoldemHand
from arena.hands.formats.history import IN_TURN, BadHandError, History, Step
from storage.hands import UNKNOWN_STACK


class Replay:
    """A recorded hand, dealt again. The first illegal action raises `BadHandError`, naming it."""

    def __init__(self, recorded: History) -> None:
        self.recorded = recorded
        self.game = GAMES[recorded.setup.game]
        self._hole_size = self.game.hole_cards
        self._holes: list[Cards] = [()] * len(recorded.setup.seats)
        self.board: Cards = ()
        self.moves: list[Move] = []
        self.mucked: list[int] = []
        self.shown: dict[int, Cards] = {}  # the cards turned up by each who was asked to show
        self.hand = HoldemHand(
            recorded.setup,
            self._deal(),
            betting=self.game.betting or "no-limit",
            rank=self.game.rank,
            big_bet=recorded.big_bet,
            dead_antes=recorded.dead_antes,
            late_posts=recorded.late_posts,
        )
        for step in recorded.steps:
            try:
                self._take(step)
            except IllegalActionError as error:
                units = f" (in chips of {recorded.chip})" if recorded.chip != 1 else ""
                raise BadHandError(f"{step.place}: {error}{units}") from None
        if len(self.board) == 5:
            self._check_through_unseen_all_in()
        self.hand.deal = self._deal()

    @property
    def contenders(self) -> list[int]:
        """The positions that have neither folded nor mucked."""
        folded = self.hand.folded
        return [each for each, out in enumerate(folded) if not out and each not in self.mucked]

    @property
    def is_over(self) -> bool:
        """Whether the hand has ended. PHH allows a history to stop before it does."""
        return self.hand.actor is None and (len(self.board) == 5 or len(self.contenders) < 2)

    def _deal(self) -> Deal:
        holes = tuple(hole + (UNKNOWN,) * (self._hole_size - len(hole)) for hole in self._holes)
        return Deal(holes, (self.board + (UNKNOWN,) * 5)[:5])

    def _take(self, step: Step) -> None:
        if step.kind == "hole":
            self._deal_hole(step)
        elif step.kind in ("fold", "call", "raise"):
            self._bet(step)
        elif step.kind == "board":
            self._turn_over(step.cards)
        else:
            self._show_or_muck(step)
        if step.cards:
            seen = [card for cards in (self.board, *self._holes) for card in cards]
            if twice := [card for card in step.cards if card != UNKNOWN and seen.count(card) > 1]:
                raise IllegalActionError(f"{twice[0]} is dealt twice")
            if foreign := [card for card in _known(step.cards) if card not in self.game.deck]:
                raise IllegalActionError(f"{self.game.title} has no {foreign[0]}")

    def _deal_hole(self, step: Step) -> None:
        """Deal hole cards, which may come one at a time. Those never dealt are unknown."""
        self._holes[step.position] += step.cards
        if len(self._holes[step.position]) > self._hole_size or self.moves or self.board:
            count = {2: "two", 4: "four"}[self._hole_size]
            raise IllegalActionError(f"each player is dealt {count} cards, before the betting")

    def _bet(self, step: Step) -> None:
        hand = self.hand
        if hand.actor is None:
            raise IllegalActionError("the betting is over")
        if len(self.board) < len(hand.board):
            raise IllegalActionError(f"the betting round is over and the {hand.street} is due")
        if step.position not in (hand.actor, IN_TURN):
            raise IllegalActionError(f"it is p{hand.actor + 1}'s turn")
        self._play(step.kind, step.amount)

    def _play(self, kind: str, amount: int = 0) -> None:
        self.hand.apply(action_of(kind, amount))
        # The dealer copies its history at each move, which would make a long hand slow.
        self.moves += self.hand.history
        self.hand.history = ()

    def _play_forced_check(self) -> None:
        """Play a check that closes the betting against all-in players, which most sites omit."""
        if self.hand.actor is not None and self.hand.check_is_forced():
            self._play("check")

    def _check_through_unseen_all_in(self) -> bool:
        """Check through a street that has no action, if unknown stacks may hide an all-in.

        Returns whether it did. PokerKit fills such streets with checks too.
        """
        hand, street = self.hand, self.hand.street
        if hand.actor is None or not self.moves or self.moves[-1].street == street:
            return False
        known = [each for each in self.contenders if hand.setup.stacks[each] != UNKNOWN_STACK]
        if sum(hand.stacks[each] > 0 for each in known) > 1:
            return False
        while hand.actor is not None and hand.street == street:
            self._play("check")
        return True

    def _turn_over(self, cards: Cards) -> None:
        hand = self.hand
        self._play_forced_check()
        if len(self.board) >= len(hand.board):
            self._check_through_unseen_all_in()
        if len(self.board) >= len(hand.board):
            raise IllegalActionError(
                "no more cards are due"
                if hand.actor is None
                else f"p{hand.actor + 1} has yet to act"
            )
        if len(cards) > (due := max(3 - len(self.board), 1)):
            raise IllegalActionError(f"too many cards: {due} due")
        self.board += cards
        # In PokerKit, an all-in player who shows one card is asked afresh on each street.
        self.shown = {
            each: up if len(up) == self._hole_size else () for each, up in self.shown.items()
        }

    def _show_or_muck(self, step: Step) -> None:
        hand, position = self.hand, step.position
        self._play_forced_check()
        while self._check_through_unseen_all_in():
            pass
        if hand.actor is not None:
            raise IllegalActionError(f"p{hand.actor + 1} has yet to act")
        if position not in self.contenders:
            raise IllegalActionError(f"p{position + 1} has no cards")
        if step.kind == "muck":
            self.mucked.append(position)
            return
        dealt = self._holes[position]
        held = _known(dealt + step.cards)
        if max(len(held), len(step.cards)) > self._hole_size:
            raise IllegalActionError(f"p{position + 1} was dealt {''.join(dealt)}")
        self._holes[position] = held
        self.shown[position] = _known(self.shown.get(position, ()) + (step.cards or dealt))


def _known(cards: Cards) -> Cards:
    return tuple(card for card in dict.fromkeys(cards) if card != UNKNOWN)
