"""Loading the optional abilities that a game names: `luck`, `tracker` and `exploit`."""

from pkgutil import resolve_name
from typing import Any

from arena.errors import ArenaError


def load_ability(name: str) -> Any:
    """Import what a game names as "module:attribute"."""
    try:
        return resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise ArenaError(f"A game names {name!r}, which cannot be loaded: {error}") from None
