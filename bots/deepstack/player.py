"""The re-solving player."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Protocol

from cachetools import LRUCache

from arena import Action, ArenaError, Bot, Judgement, MatchInfo, View, Weights
from bots.deepstack.trainer import DeepStackTrainer
from bots.nets import check_net, listed
from bots.presets import checked, load_preset

MAX_ITERATIONS = 100_000
COSTS = {  # by strength
    "instant": {"holdem": 2e-4},
    "fast": {"holdem": 0.07, "leduc": 0.001},
    "strong": {"holdem": 0.2},
}

Holes = Sequence[tuple[str, ...]]


class GameStrategy(Protocol):
    """How it plays one game."""

    def warm_up(self) -> None:
        """Compile the kernels now, since no decision has time for that."""

    def strategy(self, view: View, holes: Holes) -> Mapping[Action, list[float]]: ...

    def values(self, view: View, holes: Holes) -> Mapping[Action, Sequence[float]] | None: ...

    def judge(self, view: View, action: Action, holes: Holes) -> Judgement | str: ...


# A solve depends only on what is public, so one process's matches can share them.
_strategies = LRUCache[object, GameStrategy](maxsize=4)


class DeepStack(Bot):
    """Solves the game afresh from each decision, with value nets for the later rounds."""

    games: tuple[str, ...] = ("holdem", "leduc")
    cost = COSTS["fast"]
    free_strategy = True
    trainer = DeepStackTrainer

    def __init__(
        self,
        weights: str | None = None,
        strength: str | None = None,
        preset: str | None = None,
        iterations: int = 0,
        gadget: bool = True,
    ) -> None:
        """Choose how to play. `strength` is for hold'em, and the options after it are for Leduc."""
        if strength not in (None, *COSTS):
            raise ArenaError(f"There is no strength {strength!r}. Choose from: {', '.join(COSTS)}.")
        if type(iterations) is not int or not 0 <= iterations <= MAX_ITERATIONS:
            raise ArenaError(f"iterations must be from 1 to {MAX_ITERATIONS:,}, not {iterations}.")
        for_leduc = checked(preset) != "default" or iterations or not gadget
        if strength and for_leduc:
            raise ArenaError(
                "strength is for hold'em. preset, iterations and gadget are for Leduc."
            )
        games = ("leduc",) if for_leduc else ("holdem",) if strength else self.games
        name = strength if strength == "instant" else checked(preset)
        shipped = [Path(__file__).with_name(f"{name}-{game}.npz") for game in games]
        self._makers: dict[str, tuple[object, Callable[[], GameStrategy]]] = {}
        for path in [weights] if weights else shipped:
            trained_as, saved = load_preset(path, self, preset)
            if saved.game not in games:
                raise ArenaError(f"{path} is for {saved.game}, and these options are not.")
            is_instant = saved.options.get("strength") == "instant"
            if strength and is_instant != (strength == "instant"):
                meant = "strength=instant" if is_instant else "the re-solver"
                raise ArenaError(f"{path} holds weights for {meant}, not for strength={strength}.")
            strength = "instant" if is_instant else strength
            options = (
                (strength or "fast",)
                if saved.game == "holdem"
                else (trained_as, iterations, gadget)
            )
            make = partial(_STRATEGY_MAKERS[saved.game], saved, path, *options)
            key = (*(sha256(x.tobytes()).digest() for x in saved.arrays.values()), *options)
            self._makers[saved.game] = key, make
        self.games, self.cost = tuple(self._makers), COSTS[strength or "fast"]
        if weights:
            self.strategy_for(*self.games)  # so that a bad file is refused before any hand is dealt

    def strategy_for(self, game: str) -> GameStrategy:
        key, make = self._makers[game]
        if key not in _strategies:
            _strategies[key] = make()
        return _strategies[key]

    def start_match(self, match: MatchInfo) -> None:
        from bots.deepstack.compiling import announced

        with announced():
            self.strategy_for(match.rules.game).warm_up()

    def act(self, view: View) -> Action:
        strategy = self.strategy(view, [view.hole])
        return self.rng.choices([*strategy], [chance for (chance,) in strategy.values()])[0]

    def strategy(self, view: View, holes: Holes) -> Mapping[Action, list[float]]:
        return self.strategy_for(view.setup.game).strategy(view, holes)

    def values(self, view: View, holes: Holes) -> Mapping[Action, Sequence[float]] | None:
        return self.strategy_for(view.setup.game).values(view, holes)

    def judge(self, view: View, action: Action, holes: Holes) -> Judgement | str:
        return self.strategy_for(view.setup.game).judge(view, action, holes)


def _for_holdem(saved: Weights, path: object, strength: str) -> GameStrategy:
    if strength == "instant":
        from bots.deepstack.instant.strategy import InstantStrategy

        return InstantStrategy(saved.arrays, path)
    from bots.deepstack.holdem.strategy import HoldemStrategy
    from bots.deepstack.holdem.value_nets import ValueNets

    (nets := ValueNets(saved.arrays)).check(path)
    return HoldemStrategy(nets, strength)


def _for_leduc(
    saved: Weights, path: object, preset: str, iterations: int, gadget: bool
) -> GameStrategy:
    from bots.deepstack.leduc.strategy import LeducStrategy
    from bots.deepstack.leduc.value_net import INPUTS, ITERATIONS, OUTPUTS, ValueNet

    check_net(layers := listed("net", saved.arrays), INPUTS, OUTPUTS, path)
    return LeducStrategy(ValueNet(layers, preset != "classic"), iterations or ITERATIONS, gadget)


_STRATEGY_MAKERS: dict[str, Callable[..., GameStrategy]] = {
    "holdem": _for_holdem,
    "leduc": _for_leduc,
}
