"""Frozen tests in somebody else's training loop, stored as a training run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

from arena.errors import hiding_passwords
from arena.lab.environments.encoding import encoding_of
from arena.options.environments import CurveOptions
from arena.options.option import Given, declared, without_nones

if TYPE_CHECKING:
    from arena.lab.training.testing import Test
    from arena.plugins.given import BotLike


class LearningCurve:
    """Records how a bot does as it learns, for `arena report` to draw.

    The table and the opponents are those of `env`, unless the options say otherwise.
    """

    @hiding_passwords()
    def __init__(self, label: str, env: Any = None, **options: Unpack[CurveOptions]) -> None:
        from arena.lab.training.outside import OutsideRun  # every saved policy imports this file

        inherited = {}
        if env is not None:
            encoding_of(env)
            names = declared(CurveOptions).keys() - {"seed"}
            inherited = {x: value for x, value in env.unwrapped.options.items() if x in names}
        given = Given(CurveOptions, inherited | without_nones(options), "A curve has no option")
        self._run = OutsideRun(label, given, inherited.get("against", ()))

    @property
    def tournament(self) -> int:
        """The run's number, for `--tournament`."""
        return self._run.id

    @hiding_passwords()
    def test(self, bot: BotLike, trained: int) -> dict[str, Test]:
        """Play a frozen copy of the bot, which has had this much training, against each opponent.

        The results are stored, and returned by the opponents' labels.
        """
        return self._run.test(bot, trained)
