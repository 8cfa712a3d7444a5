"""Testing a game for its author, by playing random hands of it."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from arena.errors import ArenaError
from arena.games.actions import CALL, DISCARD, FOLD, Action, IllegalActionError, raise_to
from arena.games.events import events_of
from arena.games.game import AnyView, Deal, Game, Hand
from arena.games.limits import check_limits
from arena.games.views import Setup

__all__ = ["check_game"]

MAX_MOVES = 1000  # far more than the stacks that are tried here allow
OVERSIZED_RAISE = raise_to(10**12)
HAND_MEMBERS = [name for name in (*Hand.__annotations__, *vars(Hand)) if not name.startswith("_")]


def check_game(game: Game, *, hands: int = 200, seed: int = 0) -> None:
    """Play random hands, and raise `AssertionError` at the first that breaks a rule of the arena.

    Chips must be conserved, no view or outcome may depend on a card that its player cannot see,
    and the same seed and actions must give the same hand. The game need not be installed.
    """
    try:
        check_limits(game)
    except ArenaError as error:
        raise AssertionError(f"{game.name}: {error}") from None
    rng = Random(seed)
    for number in range(hands):
        trial = _Trial(game, rng)
        if problem := next(trial.problems(), None):
            raise AssertionError(
                f"{game.name}: {problem}\nIn hand {number + 1} of seed {seed}:\n"
                f"  {trial.setup}\n  {trial.deal}\n  Actions: {trial.actions[:50]}"
            )


class _Trial:
    """One random hand, with the means to play it again."""

    def __init__(self, game: Game, rng: Random) -> None:
        self._game, self._rng = game, rng
        self._entropy = rng.getrandbits(512)
        self.setup = _random_setup(game, rng)
        self.deal = game.shuffle(self._entropy, len(self.setup.seats))
        self.actions: list[Action] = []
        self._actors: list[int] = []

    def problems(self) -> Iterator[str]:
        """Play the hand, and yield a sentence for each thing that is wrong with it."""
        if self._game.shuffle(self._entropy, len(self.setup.seats)) != self.deal:
            yield "the same seed deals different cards."
        hand = self._game.start(self.setup, self.deal)
        if missing := [f"`{name}`" for name in HAND_MEMBERS if not hasattr(hand, name)]:
            yield f"the hand that `start` returns has no {', '.join(missing)}."
        while hand.actor is not None:
            if len(self.actions) == MAX_MOVES:
                yield f"the hand has not ended after {MAX_MOVES:,} moves."
            view = hand.view()
            if self._game.betting and view.pot + sum(view.stacks) != sum(self.setup.stacks):
                yield f"chips are not conserved: the pot is {view.pot}, with {view.stacks} behind."
            if not _refuses(hand, OVERSIZED_RAISE) or hand.view() != view:
                yield f"{OVERSIZED_RAISE} must raise IllegalActionError, and change nothing."
            yield from self._differences(hand, hand.actor)
            self._actors.append(hand.actor)
            self.actions.append(_random_action(view, self._rng))
            hand.apply(self.actions[-1])
        yield from self._unstorable_moves(hand)
        yield from self._wrong_payouts(hand.result().won)
        for position in range(len(self.setup.seats)):
            yield from self._differences(hand, position)
        yield from self._wrong_telling(hand)

    def _unstorable_moves(self, hand: Hand) -> Iterator[str]:
        for move in hand.history:
            if move.kind not in self._game.move_kinds or move.street not in self._game.streets:
                yield f"{move} is not among the game's streets and kinds of move."
            if type(move.amount) is not int or move.amount < 0:
                yield f"{move} needs an amount that is a whole number, from 0 up."
            card = self._game.deck[move.amount : move.amount + 1]
            if move.kind == DISCARD and not set(card) & set(hand.holes[move.position]):
                yield f"{move} needs as its amount the place in the deck of its player's card."

    def _wrong_payouts(self, won: Sequence[int]) -> Iterator[str]:
        if any(type(chips) is not int for chips in won):
            yield f"the results {won} must be whole numbers."
        if sum(won) and not self._game.is_banked:
            yield f"chips are not conserved: the results {won} add up to {sum(won)}."
        if any(-chips > stack for chips, stack in zip(won, self.setup.stacks, strict=True)):
            yield f"a player loses more than its stack: the results are {won}."

    def _wrong_telling(self, hand: Hand) -> Iterator[str]:
        """Narrate the ended hand, and compare that and each outcome with its result."""
        result = hand.result()
        outcomes = [hand.outcome(position, result) for position in range(len(self.setup.seats))]
        if any(outcome.won != result.won for outcome in outcomes):
            yield f"an outcome's `won` differs from the result's, {result.won}."
        players = events_of(self._game, outcomes[0])[-1].players
        told, pots = sum(each.collects for each in players), sum(pot.amount for pot in result.pots)
        if self._game.betting and told != pots:
            yield f"the result's pots hold {pots}, but the moves {hand.history} make {told}."

    def _differences(self, hand: Hand, position: int) -> Iterator[str]:
        """Compare what a player is told with a replay, and with one whose hidden cards differ."""
        what = f"the {'outcome' if hand.actor is None else 'view'} of position {position}"
        again = self._replay(self.deal)
        if not again or again.actor != hand.actor:
            yield "the same seed and actions give a different order of play."
        elif fields := _differing_fields(hand, again, position):
            yield f"the same seed and actions give a different hand: see {fields} in {what}."
        # Hidden cards may change whose turn it is, as a total of 21 does in blackjack.
        twin = self._replay(self._with_other_hidden_cards(hand, position))
        if (
            twin
            and twin.actor == hand.actor
            and (fields := _differing_fields(hand, twin, position))
        ):
            yield f"a hidden card shows through {fields} in {what}."

    def _replay(self, deal: Deal) -> Hand | None:
        """Play the actions so far with these cards, if the same players may make them."""
        hand = self._game.start(self.setup, deal)
        try:
            for actor, action in zip(self._actors, self.actions, strict=True):
                if hand.actor != actor:
                    return None
                hand.apply(action)
        except IllegalActionError:
            return None
        return hand

    def _with_other_hidden_cards(self, hand: Hand, position: int) -> Deal:
        """Shuffle every card that this player cannot see, whether or not it has been dealt."""
        showdown = hand.actor is None and hand.result().showdown
        folded = {move.position for move in hand.history if move.kind == "fold"}
        seen = set(hand.board if showdown else hand.board[: self._game.streets[hand.street]])
        for player, (dealt, held) in enumerate(zip(hand.holes, hand.held, strict=True)):
            is_open = player == position or (showdown and player not in folded)
            seen.update(dealt if is_open else dealt[: self._game.face_up], set(dealt) - set(held))
        hidden = [card for card in self._game.deck if card not in seen]
        swaps = dict(zip(hidden, self._rng.sample(hidden, len(hidden)), strict=True))
        *holes, runout = (
            tuple(swaps.get(card, card) for card in cards)
            for cards in (*self.deal.holes, self.deal.runout)
        )
        return Deal(tuple(holes), runout)


def _refuses(hand: Hand, action: Action) -> bool:
    try:
        hand.apply(action)
    except IllegalActionError:
        return True
    return False


def _differing_fields(hand: Hand, other: Hand, position: int) -> str:
    """Name the fields in which two hands tell this player different things."""

    def told(each: Hand) -> dict[str, Any]:
        seen = each.outcome(position, each.result()) if each.actor is None else each.view()
        return seen._asdict()

    ours, theirs = told(hand), told(other)
    return ", ".join(f"`{field}`" for field in ours if ours[field] != theirs[field])


def _random_setup(game: Game, rng: Random) -> Setup:
    """Choose a table. Its stacks are often short, to bring about all-ins and side pots."""
    players = rng.choice(game.table_sizes)
    seats, dealer = tuple(range(players)), rng.choice(game.dealers or ("",))
    if fixed := game.fixed_stakes:
        stacks, blinds, antes = ((chips,) * players for chips in fixed[:3])
        return Setup(game.name, 1, seats, stacks, blinds, antes, dealer)
    stacks = tuple(rng.randint(1, rng.choice((30, 300))) for _ in seats)
    blinds = (10, 5) if players == 2 else (5, 10, *[0] * (players - 2))
    return Setup(game.name, 10, seats, stacks, blinds, (rng.choice((0, 1)),) * players, dealer)


def _random_action(view: AnyView, rng: Random) -> Action:
    if view.choices:
        action: Action = rng.choice(view.choices).action
        return action
    sizes = (view.min_raise_to, view.max_raise_to) if view.can_raise else ()
    return rng.choice([FOLD, CALL, CALL, CALL, *map(raise_to, sizes)])
