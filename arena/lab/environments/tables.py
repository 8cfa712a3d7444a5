"""Tables at which an agent has seat 0, and bots play whenever it is not the agent's turn."""

import logging
import weakref
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from arena.engine.matches.referee import Referee
from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.actions import Action
from arena.games.game import AnyView, Hand
from arena.games.views import Outcome, fallback
from arena.lab.environments.dealing import MAX_IDLE_HANDS, NO_DECISIONS, NO_HAND, Dealer, in_words
from arena.lab.environments.encoding import Observation
from arena.lab.environments.opponents import Opponents
from arena.options.environments import SingleOptions
from arena.options.option import Given
from arena.protocols.acpc.games import within_acpc_rules

log = logging.getLogger("arena")


class Table:
    """One episode at a time: a hand, and any before it in which the agent had no decision."""

    hand: Hand
    referees: dict[int, Referee]  # by seat
    view: AnyView = None  # the agent's latest
    seen: Observation  # of that view
    outcome: Outcome

    def __init__(self, number: int) -> None:
        self.number, self.is_in_play = number, False
        self.won, self.hands = 0.0, 0

    @property
    def reward(self) -> float:
        return 0.0 if self.is_in_play else self.won

    def in_words(self) -> str:
        if self.view is None:
            raise ArenaError(NO_HAND)
        return in_words(self.view if self.is_in_play else self.outcome)

    @property
    def info(self) -> dict[str, Any]:
        if self.is_in_play:
            return {"view": self.view}
        return {"outcome": self.outcome, "hands": self.hands}


class Tables:
    """Plays many tables together, so that a bot is asked about all of them at once."""

    def __init__(self, count: int, options: Mapping[str, Any]) -> None:
        self.options = given = Given(SingleOptions, options, "An environment has no option")
        # Gymnasium's own checks and most of its learners take any action in the space.
        self._warns = "illegal" not in given
        given.setdefault("illegal", "replace")
        if "against" not in given:
            given.setdefault("seats", GAMES.to_play(given["game"]).table_sizes[0])
        self.dealer = Dealer(given)
        self._opponents = Opponents(given["against"] or (), self.dealer.settings)
        self.all = [Table(number) for number in range(count)]
        weakref.finalize(self, self._opponents.close)

    def reset(self, seed: int | None) -> None:
        """Begin an episode at every table. With a seed, the bots begin afresh too."""
        if seed is not None:
            self.close()
            self.dealer.restart(seed)
        # The agent gives up a hand that it left, since a bot must hear how each one ends.
        while unfinished := [table for table in self.all if table.is_in_play]:
            self._play(unfinished, [fallback(table.view) for table in unfinished])
        self.begin(self.all)

    def begin(self, tables: Sequence[Table]) -> None:
        """Deal at each of these tables until the agent has a decision there."""
        for table in tables:
            table.won, table.hands = 0.0, 0
        for _ in range(MAX_IDLE_HANDS):
            for table in tables:
                table.hand, orbit = self.dealer.deal()
                table.referees = self._opponents.at_table(table.number, orbit, self.dealer.seed)
            self._play_on(tables)
            if not (tables := [table for table in tables if not table.is_in_play]):
                return
        raise ArenaError(NO_DECISIONS)

    def step(self, numbers: Sequence[Any]) -> None:
        """Play the agent's action at each table, or none of them if any is refused."""
        if not all(table.is_in_play for table in self.all):
            raise ArenaError(NO_HAND)
        encoding, views = self.dealer.encoding, [table.view for table in self.all]
        actions = list(map(encoding.action, numbers, views))
        if self._warns and None in map(encoding.legal_action, map(int, numbers), views):
            self._warns = False
            log.warning(
                "An action that the action_mask rules out was replaced with a legal one. "
                "Give illegal='error' to refuse such actions, or 'replace' to hear no more of them."
            )
        self._play(self.all, actions)

    def observe(self, table: Table) -> Observation:
        if not table.is_in_play:
            return self.dealer.idle(table.seen)
        table.seen = self.dealer.observe(table.view)
        return table.seen.copy()

    def close(self) -> None:
        self._opponents.close()
        for table in self.all:
            table.is_in_play = False

    def _play(self, tables: Sequence[Table], actions: Sequence[Action]) -> None:
        for table, action in zip(tables, actions, strict=True):
            table.is_in_play = False
            table.hand.apply(action)
        self._play_on(tables)

    def _play_on(self, tables: Sequence[Table]) -> None:
        """Ask the bots, until each hand has ended or waits for the agent."""
        while tables:
            queues = defaultdict[Referee, list[Table]](list)
            for table in tables:
                hand = table.hand
                if hand.actor is None:
                    self._settle(table)
                elif seat := hand.setup.seats[hand.actor]:
                    queues[table.referees[seat]].append(table)
                else:
                    view, table.is_in_play = hand.view(), True
                    table.view = within_acpc_rules(view) if self._opponents.speak_acpc else view
            for referee, queue in queues.items():
                actions = self._opponents.decide(referee, [table.hand.view() for table in queue])
                for table, action in zip(queue, actions, strict=True):
                    table.hand.apply(action)
            tables = [table for queue in queues.values() for table in queue]

    def _settle(self, table: Table) -> None:
        hand, result = table.hand, table.hand.result()
        for position, seat in enumerate(hand.setup.seats):
            if not seat:
                table.won += self.dealer.rewards(hand, result)[position]
                table.hands += 1
                table.outcome = hand.outcome(position, result)
            elif (referee := table.referees[seat]).listens:
                self._opponents.tell(referee, hand.outcome(position, result))
