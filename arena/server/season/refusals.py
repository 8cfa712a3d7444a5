"""Reasons for saying no, other than a plain mistake in what was asked."""

from arena.errors import ArenaError


class UnknownTokenError(ArenaError):
    """A token is needed, or the one given is wrong or revoked."""


class WithdrawnError(UnknownTokenError):
    """The token is right, but its team is out of the season."""


class NotAllowedError(ArenaError):
    """This is for somebody else."""


class NotFoundError(ArenaError):
    """It does not exist, or the asker may not know that it does."""


class HiddenError(NotFoundError):
    """Something that only the organiser may see, in words that do not tell if it exists."""


class NotNowError(ArenaError):
    """The season is not in a state for this."""


class TooOftenError(ArenaError):
    """It is past a limit on rate or number, and may work later."""
