"""The player in training: SARSA (Rummery and Niranjan, 1994) on a copy of the net's values."""

from arena import HIT, STAND, Action, BlackjackView, Bot, Outcome
from bots.optimal import state_of
from bots.sarsa.encoding import HITTING, STANDING, Encoding
from bots.sarsa.settings import Settings


class Learner(Bot):
    """The bot in training. It learns in a table, since Keras takes 100 times as long as a hand."""

    games = ("blackjack",)

    def __init__(self, values: list[list[float]], encoding: Encoding, settings: Settings) -> None:
        self.table = values  # by the encoding's row, then the action
        self._encoding, self._settings = encoding, settings
        self._last: tuple[int, int] | None = None  # the row and action that await their update

    def act(self, view: BlackjackView) -> Action:
        values = self.table[row := self._encoding.row_of[state_of(view)]]
        if self.rng.random() < self._settings.epsilon:
            action = self.rng.choice((STANDING, HITTING))
        else:
            action = values.index(max(values))
        self._update(0, values[action])
        self._last = row, action
        return HIT if action == HITTING else STAND

    def end_hand(self, outcome: Outcome) -> None:
        self._update(*self._encoding.ending(outcome))
        self._last = None

    def _update(self, reward: float, following: float) -> None:
        """Update the last action's value. `following` is Q of the next state and action."""
        if self._last:
            row, action = self._last
            error = reward + self._settings.gamma * following - self.table[row][action]
            self.table[row][action] += self._settings.alpha * error
