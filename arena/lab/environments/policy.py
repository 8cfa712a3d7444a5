"""A trained policy as a bot."""

import pickle
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from arena.bot import Bot
from arena.errors import ArenaError
from arena.games.actions import Action, IllegalActionError
from arena.games.game import AnyView
from arena.lab.environments.encoding import Encoding, Observation, encoding_of, stacked
from arena.options.environments import EncodingOptions
from arena.options.option import Given, without_nones

Policy = Callable[[Observation], Any]

PYTHON = "{}.{}".format(*sys.version_info)
SAVED_POLICY = "policy.pickle"
SAVED_BOT = '''\
"""Written by PolicyBot.save. The imports are all that the policy needs."""

from pathlib import Path

{imports}

from arena.env import PolicyBot


class Agent(PolicyBot):
    """A trained policy."""

    games = ({game!r},)

    def __init__(self):
        policy, encoder = self.unpickle(Path(__file__).with_name({file!r}), python={python!r})
        super().__init__(policy, encoder=encoder, {options})
'''


class PolicyBot(Bot):
    """A policy that sees and acts as it did in its environment.

    `policy` gets a batch of observations, and returns an action's number for each, or a row of
    chances. The encoding is that of `env`, or else is given by the same options.
    """

    cost = 1e-4

    def __init__(self, policy: Policy, env: Any = None, **options: Unpack[EncodingOptions]) -> None:
        if not callable(policy):
            raise ArenaError(
                f"A policy is a function of a batch of observations, not a {type(policy).__name__}."
                " Wrap it, as in: lambda batch: model.predict(batch)[0]"
            )
        inherited = {} if env is None else encoding_of(env).options
        given = Given(
            EncodingOptions, inherited | without_nones(options), "A PolicyBot has no option"
        )
        self.policy, self.encoding = policy, Encoding(given)
        self.games = (self.encoding.options["game"],)

    def act_many(self, views: Sequence[AnyView]) -> list[Action]:
        batch = stacked(list(map(self.encoding.observe, views)))
        masks = batch["action_mask"].copy()
        returned = self.policy(batch)
        try:
            answers = np.asarray(returned)
        except ValueError:
            raise IllegalActionError(
                f"The policy returned a {type(returned).__name__} that is not one array. If a "
                "model gives its state too, keep only the actions: model.predict(batch)[0]"
            ) from None
        if answers.shape not in (masks.shape, masks.shape[:1]):
            raise IllegalActionError(
                f"The policy returned the shape {answers.shape}, not {masks.shape[:1]} for "
                f"actions or {masks.shape} for chances."
            )
        numbers = answers.tolist() if answers.ndim == 1 else self._drawn(answers, masks)
        return list(map(self.encoding.action, numbers, views))

    def save(self, folder: str | Path) -> Path:
        """Write a folder that is this bot, to name in any command, or to zip and upload."""
        from arena._support.files import write_bytes
        from arena.plugins.objects import pickled

        options, folder = dict(self.encoding.options), Path(folder)
        parts = pickled((self.policy, options.pop("encoder", None)), "The policy", Path.cwd())
        # The bot's process may then be forked from one that has the slow libraries already.
        packages = {name.partition(".")[0] for name in parts.imports} - sys.stdlib_module_names
        code = SAVED_BOT.format(
            imports="\n".join(f"import {name}" for name in sorted(packages - {""} | {"arena"})),
            game=options["game"],
            file=SAVED_POLICY,
            python=PYTHON,
            options=", ".join(f"{name}={value!r}" for name, value in options.items()),
        )
        if (folder / "bot.py").exists() and not (folder / SAVED_POLICY).exists():
            raise ArenaError(f"{folder} holds another bot, and is left as it is.")
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ArenaError(f"Cannot make the folder {folder}: {error.strerror}.") from None
        write_bytes(folder / SAVED_POLICY, parts.pickled)
        write_bytes(folder / "bot.py", code.encode())
        return folder

    @staticmethod
    def unpickle(path: Path, python: str) -> Any:
        """Read the policy and encoder that `save` wrote. Like any bot's file, they are code."""
        if python != PYTHON:  # another release would misread the bytecode of their functions
            raise ArenaError(
                f"The policy was saved by Python {python}, and this is {PYTHON}. "
                f"Save it again with Python {PYTHON}."
            )
        return pickle.loads(path.read_bytes())

    def _drawn(self, chances: Any, masks: Any) -> list[int]:
        """Draw one legal action from each row, with the generator that the arena seeds."""
        weights = np.where(masks, chances, 0)
        if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any(axis=1).all()):
            raise IllegalActionError(
                "The policy's chances must be 0 or more, and above 0 for some legal action. "
                "Put scores through a softmax first."
            )
        return [self.rng.choices(range(len(row)), row)[0] for row in weights.tolist()]
