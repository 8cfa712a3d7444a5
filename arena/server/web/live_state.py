"""What a browser at a table is told, and what it may answer."""

from typing import Literal

from pydantic import BaseModel, Field

from arena.errors import ArenaError
from arena.games.actions import Action, action_of
from arena.games.game import AnyView
from arena.hands.narration.frames import Frame
from arena.human.answers import keyed

Status = Literal["waiting", "your_turn", "hand_over", "closed"]


class Sizes(BaseModel):
    """Legal amounts to bet or raise to, counting what you have put in on this street already."""

    min: int
    half_pot: int
    three_quarters_pot: int
    pot: int
    max: int


class TurnChoice(BaseModel):
    """A legal move that is no bet. Send back its kind and amount."""

    kind: str
    amount: int
    label: str
    key: str = Field(description="The key that makes it at the table.")


class Turn(BaseModel):
    """What you may do now."""

    kinds: list[str] = Field(description="Of fold, check, call, bet and raise, or the game's own.")
    to_call: int = 0
    sizes: Sizes | None = Field(None, description="Null when you cannot bet or raise.")
    choices: list[TurnChoice] = Field(
        default=[], description="If there are any, you must make one."
    )

    @classmethod
    def of(cls, view: AnyView) -> "Turn":
        """List the legal moves in a view."""
        choices = [
            TurnChoice(kind=action.kind, amount=action.amount, label=label, key=key)
            for key, (action, label) in keyed(view.choices).items()
        ]
        if choices:
            kinds = list(dict.fromkeys(choice.kind for choice in choices))
            return cls(kinds=kinds, sizes=None, choices=choices)
        kinds = ["fold", "call"] if view.to_call else ["check"]
        if not view.can_raise:
            return cls(kinds=kinds, to_call=view.to_call, sizes=None)
        sizes = Sizes(
            min=view.min_raise_to,
            half_pot=view.pot_raise(0.5),
            three_quarters_pot=view.pot_raise(0.75),
            pot=view.pot_raise(),
            max=view.max_raise_to,
        )
        kinds.append("raise" if any(view.bets) else "bet")
        return cls(kinds=kinds, to_call=view.to_call, sizes=sizes)

    def action(self, kind: str, amount: int | None) -> Action:
        """Turn an answer into a legal action, or raise an error that says what would be."""
        if kind not in self.kinds:
            raise ArenaError(f"You cannot {kind} now. You can {' or '.join(self.kinds)}.")
        if amounts := [choice.amount for choice in self.choices if choice.kind == kind]:
            if len(amounts) == 1:
                return Action(kind, amounts[0])
            if amount is None or amount not in amounts:
                raise ArenaError(f"The amount must be {' or '.join(map(str, amounts))}.")
            return Action(kind, amount)
        if not self.sizes or kind not in ("bet", "raise"):
            return action_of(kind, 0)
        least, most = self.sizes.min, self.sizes.max
        if amount is None and least == most:
            amount = least
        if amount is None or not least <= amount <= most:
            allowed = f"from {least:,} to {most:,}" if least < most else f"{least:,}"
            raise ArenaError(f"The amount must be {allowed}.")
        return action_of(kind, amount)


class Score(BaseModel):
    """One player's net chips over the hands finished at this table."""

    name: str
    won: int


class TableFault(BaseModel):
    """Only the kind is told, since a bot's message might give away its cards."""

    name: str
    kind: str


class Forfeit(BaseModel):
    """A bot that has failed too often, and is asked nothing more at this table."""

    name: str
    note: str


class TableState(BaseModel):
    """A table as you, in its first seat, may see it."""

    step: int = Field(description="Rises with every change. Send it back with your answer.")
    status: Status = Field(description="`waiting` means that the bots are playing.")
    tournament: int = Field(description="The number under which the hands are stored.")
    hands_url: str = Field(description="A page of those hands, for anyone who has this link.")
    game: str
    hand: int = Field(description="The number of the hand in `frames`, counted from 1.")
    hand_id: int | None = Field(description="Under which it is stored, once it is over.")
    frames: list[Frame] = Field(description="That hand so far. They are only ever added to.")
    turn: Turn | None = Field(description="Null unless it is your turn.")
    scores: list[Score]
    faults: list[TableFault] = Field(description="Those in this hand, once it is over.")
    forfeits: list[Forfeit]
    reason: str = Field(description="Why the table closed.")
