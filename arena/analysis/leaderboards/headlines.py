"""The answers that head a leaderboard, as data and in words. `answers` works them out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Answer:
    """The bot that is ahead of all others in some respect."""

    bot: str
    sure: float | None  # the chance that it really is; None if some lead has no interval
    too_close_to_call: list[str]
    copies: list[str]  # which are known to tie with it, and so are no rivals

    def in_words(self, basis: str = "") -> str:
        """Name the bot and say how sure that is. `basis` says what was counted."""
        copies = ("", " and its copy", " and its copies")[min(len(self.copies), 2)]
        return f"{self.bot}{copies} ({self._how_sure(basis)})"

    def _how_sure(self, basis: str) -> str:
        if self.sure is None:
            return "too soon to say how sure" if self.too_close_to_call else "with no other rival"
        if self.sure < 0.495:  # there it errs low, by more in a larger field
            return f"under 50% sure{basis}"
        return f"over 99% sure{basis}" if self.sure > 0.99 else f"{self.sure:.0%} sure{basis}"


@dataclass(frozen=True)
class Circle:
    """Bots of which each beats the next, and the last beats the first."""

    bots: list[str]
    too_close_to_call: bool

    def in_words(self) -> str:
        first, *rest = self.bots
        luck = " that may be luck" if self.too_close_to_call else ""
        return f"A circle{luck}: {first} beats {', which beats '.join([*rest, first])}."


@dataclass(frozen=True)
class HeadToHead(Answer):
    """The best bot by each pair's own result, and the order of all."""

    tiers: list[list[str]]  # best first. Bots share one if they are copies, tie, or form circles
    not_met: list[str]  # by the best bot
    circle: Circle | None  # within the first tier, or else one that luck does not explain

    def _how_sure(self, basis: str) -> str:
        circle, rivals = self.circle, self.too_close_to_call
        if circle and not circle.too_close_to_call and circle.bots[0] in self.tiers[0]:
            return "though no bot beats all the others"
        if self.not_met:
            return f"though it has not met {_named(self.not_met)}"
        if self.sure is not None and rivals and sum(map(len, self.tiers)) > 2:
            return f"{super()._how_sure(basis)}; {_named(rivals)} may beat it"
        return super()._how_sure(basis)


def _named(rivals: list[str]) -> str:
    return rivals[0] if len(rivals) == 1 else f"{len(rivals):,} rivals"
