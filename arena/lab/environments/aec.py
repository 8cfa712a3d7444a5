"""The PettingZoo environment, in which every seat is an agent."""

from collections.abc import Mapping
from typing import Any

from gymnasium import spaces
from pettingzoo import AECEnv

from arena.errors import ArenaError
from arena.games.game import AnyView
from arena.lab.environments.dealing import NO_HAND, Dealer, in_words
from arena.lab.environments.encoding import Observation
from arena.options.environments import AecOptions
from arena.options.option import Given


class AecEnv(AECEnv):  # type: ignore[misc]
    """Agents keep their seats, and the button moves on with each episode."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        if options.get("against") is not None:
            raise ArenaError("aec has an agent in every seat. To play against bots, use single.")
        self.options = Given(AecOptions, options, "An AEC environment has no option")
        self._dealer = dealer = Dealer(self.options)
        self.encoding, self.render_mode = dealer.encoding, self.options["render_mode"]
        name = f"arena_{dealer.rules.game}"
        self.metadata = {"name": name, "render_modes": ["ansi"], "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(dealer.rules.seats)]
        self.observation_spaces = {x: dealer.observation_space() for x in self.possible_agents}
        self.action_spaces = {x: dealer.action_space() for x in self.possible_agents}
        self.agents: list[str] = []
        self.agent_selection = ""

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._dealer.restart(seed)
        self.agents = agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(agents, 0.0)
        self.terminations = dict.fromkeys(agents, False)
        self.truncations = dict.fromkeys(agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        self._seen: dict[str, Observation] = {}  # at each agent's latest turn
        self._won, self._hands = dict.fromkeys(agents, 0.0), 0
        for hand in self._dealer.hands():
            self._hand, self._by_position = hand, [agents[seat] for seat in hand.setup.seats]
            if hand.actor is not None:
                return self._pass_turn(hand.actor)
            self._settle()  # it is paid with the next hand, since an episode cannot be empty
        return None

    def observe(self, agent: str) -> Observation:
        if not self.agent_selection:
            raise ArenaError(NO_HAND)
        if agent != self.agent_selection or self._hand.actor is None:
            return self._dealer.idle(self._seen.get(agent))
        seen = self._seen[agent] = self._dealer.observe(self._view)
        return seen.copy()

    def step(self, action: Any) -> None:
        if not self.agents:
            raise ArenaError(NO_HAND)
        agent, hand = self.agent_selection, self._hand
        if self.terminations[agent]:
            self._was_dead_step(action)
            return None
        hand.apply(self.encoding.action(action, self._view))
        self.infos[agent] = {}
        if hand.actor is not None:
            return self._pass_turn(hand.actor)
        self.infos = self._settle()
        self.rewards, self._cumulative_rewards = self._won, self._won.copy()
        self.terminations = dict.fromkeys(self.agents, True)
        return None

    def render(self) -> str | None:
        """Tell the hand as the selected agent knows it."""
        if not (self.render_mode and self.agents):
            return None
        info = self.infos[self.agent_selection]
        return in_words(info.get("view") or info["outcome"])

    def close(self) -> None:
        """Do nothing, since it holds nothing but the hand."""

    def _pass_turn(self, position: int) -> None:
        self.agent_selection = agent = self._by_position[position]
        self._view: AnyView = self._hand.view()
        self.infos[agent] = {"view": self._view}

    def _settle(self) -> dict[str, dict[str, Any]]:
        """Count the winnings of a hand that has ended, and return each agent's last info."""
        hand, result, infos = self._hand, self._hand.result(), {}
        self._hands += 1
        for position, reward in enumerate(self._dealer.rewards(hand, result)):
            self._won[agent := self._by_position[position]] += reward
            infos[agent] = {"outcome": hand.outcome(position, result), "hands": self._hands}
        return infos
