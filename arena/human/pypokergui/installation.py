"""PyPokerGUI cannot be an ordinary requirement: those that it pins no longer install."""

import shlex
import sys
from importlib.metadata import PackageNotFoundError, version

from arena.errors import ArenaError

VERSION = "0.0.7"  # exactly: we mend its templates, and call its private functions


def check_installation() -> None:
    try:
        found = version("pypokergui")
    except PackageNotFoundError:
        found = None
    if found != VERSION:
        state = f"you have {found}" if found else "it is not installed"
        pip = f"{shlex.quote(sys.executable)} -m pip"
        raise ArenaError(
            f"This needs PyPokerGUI {VERSION}, and {state}. Run:\n"
            f"{pip} install --no-deps pypokergui=={VERSION}"
        )
