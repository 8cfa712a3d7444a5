"""The trained bot."""

from pathlib import Path

from arena import HIT, STAND, Action, BlackjackView, Bot
from bots.nets import check_net, listed
from bots.optimal import state_of
from bots.presets import checked, load_preset
from bots.sarsa.encoding import ENCODINGS
from bots.sarsa.trainer import SarsaTrainer
from solvers.blackjack import State

DEALERS = ("chasing", "casino")


class Sarsa(Bot):
    """Hits or stands by a neural net that it trained by SARSA."""

    games = ("blackjack",)
    cost = 3e-6
    interleaves = True
    trainer = SarsaTrainer

    def __init__(self, weights: str | None = None, preset: str | None = None) -> None:
        """Load the shipped weights for each dealer, or else a file that knows its own preset."""
        shipped = checked(preset)
        files = {dealer: Path(__file__).with_name(f"{shipped}-{dealer}.npz") for dealer in DEALERS}
        self.hits = {
            dealer: self._load(file if weights is None else weights, preset)
            for dealer, file in files.items()
        }

    def act(self, view: BlackjackView) -> Action:
        return HIT if state_of(view) in self.hits[view.setup.dealer] else STAND

    def _load(self, path: str | Path, preset: str | None) -> set[State]:
        trained_as, saved = load_preset(path, self, preset)
        net = listed("net", saved.arrays)
        check_net(net, ENCODINGS[trained_as].inputs.shape[1], 2, path)
        return ENCODINGS[trained_as].hits(net)
