from pathlib import Path

from arena import Action, Bot, Outcome, View
from bots.nets import check_net, listed
from bots.presets import checked, load_preset
from bots.sixnet import classic
from bots.sixnet.inputs import INPUTS
from bots.sixnet.policy import MOVES, Policy
from bots.sixnet.trainer import SixNetTrainer


class SixNet(Bot):
    """A neural net, trained by policy gradient for six-player no-limit."""

    games = ("holdem",)
    cost = 1e-4
    trainer = SixNetTrainer

    def __init__(self, weights: str | None = None, preset: str | None = None) -> None:
        """Load the net. With `weights` alone, the preset is the one that they were trained with."""
        path = Path(__file__).with_name(f"{checked(preset)}.npz") if weights is None else weights
        trained_as, saved = load_preset(path, self, preset)
        net = listed("net", saved.arrays)
        self._player: Bot
        if trained_as == "classic":
            check_net(net, classic.INPUTS, 1, path)
            self._player = classic.Classic(net)
        else:
            check_net(net, INPUTS, len(MOVES), path)
            self._player = Policy(net)

    def act(self, view: View) -> Action:
        return self._player.act(view)

    def end_hand(self, outcome: Outcome) -> None:
        self._player.end_hand(outcome)
