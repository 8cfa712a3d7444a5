"""Reasons for saying no, other than a plain mistake in what was asked."""

from typing import TYPE_CHECKING

from arena.errors import ArenaError

if TYPE_CHECKING:
    from arena.season.teams import Viewer


class UnknownTokenError(ArenaError):
    """A token is needed, or the one given is wrong or revoked."""


class WithdrawnError(UnknownTokenError):
    """The token is right, but its team is out of the season."""


class NotAllowedError(ArenaError):
    """This is for somebody else."""


class NotFoundError(ArenaError):
    """It does not exist, or the asker may not know that it does."""


class OutOfSightError(NotFoundError):
    """It may be there for the organiser. The words are the same whether it is or not."""


class NotNowError(ArenaError):
    """The season is not in a state for this."""


class TooLargeError(ArenaError):
    """It is past a limit on size."""


class TooOftenError(ArenaError):
    """It is past a limit on rate or number, and may work later."""


def not_found(viewer: "Viewer", what: str) -> NotFoundError:
    """Refuse something that is missing or hidden, without telling a stranger which."""
    if viewer.is_organiser:
        return NotFoundError(f"There is no {what}.")
    return OutOfSightError(
        f"You can see no {what}. If it is there but not published, "
        "signing in as the organiser shows it."
    )
