"""Where a run may write its weights. Checked first, so that no training is wasted."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from tempfile import TemporaryFile

from arena._support.files import FileName, check_output
from arena.errors import ArenaError
from arena.lab.training.plan import TrainingPlan
from arena.plugins.spec import BotSpec
from arena.weights import read_weights


def named_output(name: FileName) -> str:
    if str(name) in ("", "-") or str(name).endswith(os.sep):
        raise ArenaError(f"--out takes the name of a file, not {str(name)!r}.")
    return str(Path(name).absolute())


def check_weights_file(
    plan: TrainingPlan, opponents: Sequence[BotSpec], never: Collection[Path]
) -> None:
    check_output(out := Path(plan.out), never)
    if out.is_dir():
        raise ArenaError(f"Cannot write the weights to {out}, which is a folder.")
    if out.exists():
        _check_replaceable(out, opponents)
        if not plan.out_is_given:
            raise ArenaError(f"{out} exists. To replace it, or to write elsewhere, give --out.")
    try:
        TemporaryFile(dir=out.resolve().parent).close()
    except OSError as error:
        raise ArenaError(f"Cannot write {out}: {error.strerror}.") from None


def _check_replaceable(out: Path, opponents: Sequence[BotSpec]) -> None:
    if not (out.is_file() and _holds_weights(out)):
        raise ArenaError(f"{out} holds no weights, and is left as it is. Give another --out.")
    for spec in opponents:
        if any(os.path.isfile(x := str(value)) and out.samefile(x) for _, value in spec.options):
            raise ArenaError(f"The opponent {spec.label} plays from {out}. Give another --out.")


def _holds_weights(path: Path) -> bool:
    try:
        read_weights(path)
    except ArenaError:
        return False
    return True
