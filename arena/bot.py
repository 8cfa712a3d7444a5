"""The class that a bot's author extends."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from arena.games.actions import Action
from arena.games.cards import Cards
from arena.games.game import AnyView
from arena.games.rules import Level, Rules
from arena.games.views import Outcome, View

NOTED = "_arena_notes"  # the attribute from which a bot's seat takes its notes


class MatchInfo(NamedTuple):
    """What a bot is told before its first hand. Its opponents stay anonymous."""

    rules: Rules
    seat: int
    hands: int  # at most
    levels: tuple[Level, ...] = ()  # how the blinds will rise, in a freezeout


class Judgement(NamedTuple):
    """What a judge makes of one turn. Lists have an entry for each of the `holes` asked about."""

    worth: Mapping[Action, float]  # chips to be expected with the cards held, where a fold has 0
    mix: Mapping[Action, float | Sequence[float]] = {}  # how it would play, as `strategy` says it
    ranges: Sequence[Sequence[float]] = ()  # by position, the weight of each hole before this turn


class Bot:
    """A poker player. Write `act` or `act_many`; the rest is optional.

    Each match gets a new instance, built with the bot's options as keyword arguments.
    """

    games: tuple[str, ...] = ("holdem", "limit")  # "poker" stands for every poker game, plugins too
    # Rough seconds a decision, or that for each game. It sizes a tournament that names no --hands.
    cost: float | Mapping[str, float] = 0.001
    adapts: bool | None = None  # whether a hand affects later ones; None is "if it has end_hand"
    waits: bool = False  # whether it mostly waits, as on a network service, and leaves a core idle
    # Whether it pays a service for its answers. It then waits, has no clock, plays only when it is
    # named, and stops the event by raising `ArenaError`.
    metered: bool = False
    # Whether it may be asked about several unfinished hands in turn, so that a neighbour gets its
    # batches. None is "if it has act_many, or its code shows no way to remember".
    interleaves: bool | None = None
    # Whether `strategy` for every hand costs no more than `act`. A tournament that names no bots
    # then uses it for AIVAT, with no flag.
    free_strategy: bool = False
    trainer: type[Any] | None = None  # a subclass of `Trainer`, with which `arena train` teaches it

    @cached_property
    def rng(self) -> Random:
        """The bot's own generator. The arena seeds it, so results that use it repeat."""
        return Random()

    def act(self, view: AnyView) -> Action:
        """Return `FOLD`, `CALL` or `raise_to(amount)`, or in blackjack `HIT` or `STAND`."""
        if type(self).act_many is Bot.act_many:
            raise NotImplementedError(f"{type(self).__name__} has no act(self, view) method")
        (action,) = self.act_many([view])
        return action

    def act_many(self, views: Sequence[AnyView]) -> Sequence[Action]:
        """Return an action for each view, so that a net pays for one call.

        The views are from different hands, of which none may affect another.
        """
        return [self.act(view) for view in views]

    def strategy(
        self, view: View, holes: Sequence[Cards]
    ) -> Mapping[Action, float | Sequence[float]]:
        """Publish the chance of each action with each of `holes`, or one chance for them all.

        A bot that has this publishes its strategy. The view's own `hole` is empty.
        """
        raise NotImplementedError(f"{type(self).__name__} does not publish its strategy")

    def values(self, view: View, holes: Sequence[Cards]) -> Mapping[Action, Sequence[float]] | None:
        """Say what each action of `strategy` expects to win if the one opponent has each hole.

        In net chips for the whole hand, over its own range after that action. `--aivat` uses them.
        """
        return None

    def judge(self, view: View, action: Action, holes: Sequence[Cards]) -> Judgement | str:
        """Say what the `action` that somebody took in this view was worth, and what others were.

        `arena review` asks. For a hand that it cannot judge, return the reason in a few words.
        """
        return "it has no method judge(self, view, action, holes)"

    def note(self, text: str, input_tokens: int = 0, output_tokens: int = 0) -> None:
        """Store reasoning, and what it cost, with the decision that `act` is making.

        A bot that is not `metered` has the text stored as if it had printed it.
        """
        if self.metered:
            vars(self).setdefault(NOTED, []).append((str(text), input_tokens, output_tokens))
        else:
            print(text)

    def start_match(self, match: MatchInfo) -> None:
        """Prepare for a match. This is called once, before the first hand."""

    def end_hand(self, outcome: Outcome) -> None:
        """Take note of a hand.

        This is called after each, whether or not the bot had to act in it.
        """
