"""Quick bots whose results depend strongly on who else is at the table."""

from arena import CALL, FOLD, Action, Bot, View, raise_to


class Folder(Bot):
    """Checks when it can, and folds to any bet."""

    def act(self, view: View) -> Action:
        return FOLD if view.to_call else CALL


class Tight(Folder):
    """Raises all the way with a pair or two cards of ten or more, and gives up with the rest."""

    def act(self, view: View) -> Action:
        ranks = {card[0] for card in view.hole}
        if len(ranks) == 1 or ranks <= set("TJQKA"):
            return raise_to(view.min_raise_to) if view.can_raise else CALL
        return super().act(view)


class Stealer(Folder):
    """Bets whenever nobody has yet, whatever its cards, so it lives on who sits before it."""

    def act(self, view: View) -> Action:
        if view.can_raise and all(move.kind in ("fold", "check") for move in view.history):
            return raise_to(view.min_raise_to)
        return super().act(view)
