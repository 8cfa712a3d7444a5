"""Its strategy in Leduc."""

import numpy as np

from bots.deepstack.leduc.value_net import ValueNet, resolver_with
from bots.leduc import LeducPlayer
from solvers.leduc import Spot


class LeducStrategy(LeducPlayer):
    def __init__(self, net: ValueNet, iterations: int, gadget: bool) -> None:
        self.net, self._resolver = net, resolver_with(net, iterations, gadget)

    def warm_up(self) -> None:
        """Solve the first spot, and run the second round's kernels with no thought."""
        self.plan(Spot())
        resolver_with(self.net, iterations=1).strategy(Spot("cc/", board=0).path())

    def plan(self, spot: Spot) -> dict[Spot, np.ndarray]:
        return self._resolver.strategy(spot.path())
