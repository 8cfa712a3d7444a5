from collections.abc import Sequence

from arena import CALL, FOLD, Action, Bot, View, raise_to

SIZES_PUBLISHED = 50


class Random(Bot):
    """Folds (only to a bet), calls or raises with equal chance, by any legal size.

    Moves that are no bets have equal chances too.
    """

    games = ("holdem", "limit", "leduc", "poker")  # the last is every poker game, plugins included
    cost = 2e-6
    interleaves = True

    def act(self, view: View) -> Action:
        choices = _all_but_raises(view)
        choice = int(self.rng.random() * (len(choices) + view.can_raise))
        return choices[choice] if choice < len(choices) else raise_to(self._any_size(view))

    def strategy(self, view: View, holes: Sequence[tuple[str, ...]]) -> dict[Action, float]:
        choices = _all_but_raises(view)
        chance = 1 / (len(choices) + view.can_raise)
        strategy = dict.fromkeys(choices, chance)
        if view.can_raise:
            # Evenly spaced sizes through a random one, which leaves every size as likely as ever.
            sizes = range(view.min_raise_to, view.max_raise_to + 1)
            step = -(-len(sizes) // SIZES_PUBLISHED)
            sizes = sizes[sizes.index(self._any_size(view)) % step :: step]
            strategy |= {raise_to(size): chance / len(sizes) for size in sizes}
        return strategy

    def _any_size(self, view: View) -> int:
        sizes = view.max_raise_to - view.min_raise_to + 1
        return view.min_raise_to + int(self.rng.random() * sizes)


def _all_but_raises(view: View) -> list[Action]:
    if view.choices:
        return [choice.action for choice in view.choices]
    return [CALL, FOLD] if view.to_call else [CALL]
