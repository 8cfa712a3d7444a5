"""What the learners share: named sets of hyperparameters, and weights that remember theirs."""

from collections.abc import Mapping
from dataclasses import field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from arena import ArenaError, Bot, Weights, load_weights

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

PRESETS = ("default", "classic")

Settings = TypeVar("Settings", bound="DataclassInstance")


def up_to(most: int, default: float) -> Any:
    """A hyperparameter with its own limit. Any other number is at most 1."""
    return field(default=default, metadata={"most": most})


def settings_of(presets: Mapping[str, Settings], preset: str, changes: dict[str, Any]) -> Settings:
    """Return a preset's settings, with the `changes` given as in `arena train BOT,NAME=VALUE`."""
    settings = presets[checked(preset)]
    known = {each.name: each for each in fields(settings)}
    for name, value in changes.items():
        if name not in known:
            choices = ", ".join(["preset", *known])
            raise ArenaError(f"There is no training option {name!r}. Choose from: {choices}.")
        kind, most = known[name].type, known[name].metadata.get("most", 1)
        if kind is bool:
            fits, wanted = type(value) is bool, "true or false"
        elif kind is int:
            fits = type(value) is int and 1 <= value <= most
            wanted = f"a whole number from 1 to {most:,}"
        else:
            fits, wanted = type(value) in (int, float) and 0 <= value <= most, f"from 0 to {most}"
        if not fits:
            raise ArenaError(f"The option {name} must be {wanted}, not {value!r}.")
    return replace(settings, **changes)


def checked(preset: str | None) -> str:
    if preset not in (None, *PRESETS):
        raise ArenaError(f"There is no preset {preset!r}. Choose from: {', '.join(PRESETS)}.")
    return preset or "default"


def load_preset(path: str | Path, bot: Bot, preset: str | None) -> tuple[str, Weights]:
    """Load weights and the preset that they were trained as, which must be any `preset` given."""
    weights = load_weights(path, bot)
    trained_as = checked(weights.options.get("preset"))
    if preset is not None and checked(preset) != trained_as:
        raise ArenaError(f"{path} holds weights for the preset {trained_as}, not {preset}.")
    return trained_as, weights
