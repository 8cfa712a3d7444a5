"""Each game has its own trainer, and only the one that is needed is imported."""

from collections.abc import Mapping
from typing import Any

from arena import Trainer


class DeepStackTrainer(Trainer):
    @classmethod
    def for_options(cls, options: Mapping[str, Any]) -> type[Trainer]:
        if options.get("strength") != "instant":
            return cls
        from bots.deepstack.instant.trainer import InstantTrainer

        return InstantTrainer

    @classmethod
    def for_game(cls, game: str | None) -> type[Trainer]:
        if game == "holdem":
            from bots.deepstack.holdem.trainer import HoldemTrainer

            return HoldemTrainer
        from bots.deepstack.leduc.trainer import LeducTrainer

        return LeducTrainer
