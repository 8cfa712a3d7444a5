"""Loading a learner. Training runs its code in the arena's own process, with no clock."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from arena.bot import Bot
from arena.engine.seats.direct import traceback_of
from arena.errors import ArenaError
from arena.games.registry import spelled_out
from arena.plugins.copies import Ready
from arena.plugins.libraries import choose_keras_backend
from arena.plugins.loading import check_options, load, profile_of
from arena.plugins.own_modules import PACKAGE
from arena.plugins.spec import BotSpec
from arena.trainer import Trainer
from arena.weights import unpack_arrays
from storage import StorageError


class LoadedLearner(NamedTuple):
    spec: BotSpec
    bot: type[Bot]
    trainer: Trainer

    def game(self, asked: str | None) -> str:
        profile = profile_of(self.bot)
        game = asked or self.trainer.game or spelled_out(profile.games)[0]
        if not profile.plays(game):
            raise ArenaError(profile.refusal(self.spec.label, game))
        return game

    def restore(self, checkpoint: bytes) -> None:
        with its_own_code(self.spec):
            self.trainer.restore(unpack_arrays(io.BytesIO(checkpoint)))


def load_learner(spec: BotSpec, game: str | None) -> LoadedLearner:
    """Load a bot and its trainer. The options are the trainer's, and the bot gets `weights`."""
    own_files = spec.kind in ("file", "folder")
    if own_files:
        folders = (str(Path(spec.root, name)) for name in spec.layout.imports_from)
        sys.path += [folder for folder in folders if folder not in sys.path]
    choose_keras_backend()
    with its_own_code(spec):
        bot = load(spec._replace(options=()))
        if isinstance(bot, Ready) and getattr(bot.bot, "trainer", None):
            raise ArenaError(
                f"Training starts afresh, so give the class {spec.target} and not an instance. "
                f"For options, give functools.partial({spec.target}, option=value)."
            )
        if not (isinstance(bot, type) and issubclass(bot, Bot) and bot.trainer):
            raise ArenaError(f"{spec.label} cannot learn: its class has no trainer.")
        if not isinstance(bot.trainer, type):
            raise ArenaError(f"The trainer of {spec.label} must be a class, not an instance.")
        if "weights" in dict(spec.options):
            raise ArenaError("Training starts afresh, so takes no weights. To go on, use --resume.")
        check_options(bot, spec._replace(options=(("weights", ""),)))
        teacher = bot.trainer.for_options(dict(spec.options)).for_game(game)
        check_options(teacher, spec)
        trainer = teacher(**dict(spec.options))
    if own_files:
        from cloudpickle import register_pickle_by_value

        register_pickle_by_value(sys.modules[PACKAGE])  # a worker could not import it
    return LoadedLearner(spec, bot, trainer)


@contextmanager
def its_own_code(spec: BotSpec) -> Iterator[None]:
    """Run a learner's code, keeping its output out of the results and calling a crash its own."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (ArenaError, StorageError):
        raise
    except (Exception, SystemExit) as error:
        raise ArenaError(f"{spec.label} failed:\n{traceback_of(error)}\n") from error
