"""A table of action values, and Q(λ)'s update of it. Nothing here is particular to poker."""

import numpy as np

Cell = tuple[int, ...]  # a state, then an action


class QTable:
    """Values and visits [*state, action], with the eligibility traces of the current episode."""

    def __init__(self, values: np.ndarray, visits: np.ndarray) -> None:
        self.values, self.visits = values, visits
        self._traces: dict[Cell, float] = {}  # each is multiplied by its cell's step
        self._expected = 0.0

    def visit(self, cell: Cell, alpha: float) -> None:
        """Take an action, and replace its trace. An `alpha` of 0 steps by 1/n."""
        self.visits[cell] = visits = self.visits.item(cell) + 1
        self._traces[cell] = alpha or 1 / visits
        self._expected = self.values.item(cell)

    def update(self, target: float, decay: float) -> None:
        """Share the latest action's error among the traces, then fade them. 0 cuts them."""
        error = target - self._expected
        for cell, trace in self._traces.items():
            self.values[cell] = self.values.item(cell) + trace * error
        self._traces = {cell: trace * decay for cell, trace in self._traces.items() if decay}
