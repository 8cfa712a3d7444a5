"""The Gymnasium environments, in which one agent plays against bots: at one table, or at many."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from arena.errors import ArenaError
from arena.games.actions import IllegalActionError
from arena.lab.environments.dealing import NO_HAND
from arena.lab.environments.encoding import Mask, Observation, stacked
from arena.lab.environments.tables import Table, Tables
from arena.options.values import whole_number

MAX_TABLES = 4096

Info = dict[str, Any]
Array = NDArray[Any]


class SingleEnv(gymnasium.Env[Observation, Any]):
    """One agent at one table."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self._tables = tables = Tables(1, options)
        self.options, self.encoding = tables.options, tables.dealer.encoding
        self.metadata = {"render_modes": ["ansi"], "render_fps": 1}
        self.render_mode = self.options["render_mode"]
        self.observation_space = tables.dealer.observation_space()
        self.action_space = tables.dealer.action_space()
        (self._table,) = tables.all

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self._tables.reset(seed)
        return self._tables.observe(self._table), self._table.info

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        self._tables.step([action])
        table, has_ended = self._table, not self._table.is_in_play
        return self._tables.observe(table), table.reward, has_ended, False, table.info

    def action_masks(self) -> Mask:
        """Return the mask as sb3-contrib's MaskablePPO asks for it."""
        if not self._table.is_in_play:
            raise ArenaError(NO_HAND)
        return self.encoding.mask(self._table.view)

    def render(self) -> Any:
        """Tell the hand as the agent knows it."""
        return self._table.in_words() if self.render_mode else None

    def close(self) -> None:
        self._tables.close()


class VectorEnv(gymnasium.vector.VectorEnv[Observation, Array, Array]):
    """One agent at many tables.

    A table deals again in the step that ends its hand. Hands are so short that a step for each
    reset, which is Gymnasium's default, would be a third of all steps.
    """

    def __init__(self, num_envs: int, options: Mapping[str, Any]) -> None:
        self.num_envs = whole_number("num_envs", num_envs, range(1, MAX_TABLES + 1))
        self._tables = tables = Tables(self.num_envs, options)
        self.options, self.encoding = tables.options, tables.dealer.encoding
        self.metadata = {"render_modes": ["ansi"], "autoreset_mode": AutoresetMode.SAME_STEP}
        self.render_mode = self.options["render_mode"]
        self.single_observation_space = tables.dealer.observation_space()
        self.single_action_space = tables.dealer.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        if options and "reset_mask" in options:
            raise ArenaError("The tables are reset together, so reset takes no reset_mask.")
        super().reset(seed=seed)
        self._tables.reset(seed)
        return self._observe(), self._column("view", self._views())

    def step(self, actions: Array) -> tuple[Observation, Array, Array, Array, Info]:
        if np.shape(actions) != (self.num_envs,):
            raise IllegalActionError(
                f"step takes one action for each of {self.num_envs} tables, "
                f"not an array of the shape {np.shape(actions)}."
            )
        tables = self._tables
        tables.step(np.asarray(actions).tolist())
        rewards = np.array([table.reward for table in tables.all])
        has_ended = np.array([not table.is_in_play for table in tables.all])
        info: Info = {}
        if ended := [table for table in tables.all if not table.is_in_play]:
            info = self._column("final_obs", {x.number: tables.observe(x) for x in ended})
            last = self._column("outcome", {x.number: x.outcome for x in ended})
            last |= self._column("hands", {x.number: x.hands for x in ended}, int)
            info |= {"final_info": last, "_final_info": has_ended.copy()}
            tables.begin(ended)
        info |= self._column("view", self._views())
        return self._observe(), rewards, has_ended, np.zeros_like(has_ended), info

    def render(self) -> Any:
        """Tell each table's hand as the agent knows it."""
        return tuple(map(Table.in_words, self._tables.all)) if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        self._tables.close()

    def _observe(self) -> Observation:
        return stacked(list(map(self._tables.observe, self._tables.all)))

    def _views(self) -> dict[int, Any]:
        return {table.number: table.view for table in self._tables.all}

    def _column(self, name: str, by_table: Mapping[int, Any], dtype: type = object) -> Info:
        """Gather one key of the tables' infos as Gymnasium does, with a mask of who has it."""
        column: Array = np.full(self.num_envs, None if dtype is object else 0, dtype)
        for number, value in by_table.items():
            column[number] = value
        has_it = np.zeros(self.num_envs, bool)
        has_it[list(by_table)] = True
        return {name: column, f"_{name}": has_it}
