"""The hyperparameters, and the presets that name sets of them."""

from dataclasses import dataclass

from bots.presets import up_to


@dataclass(frozen=True)
class Settings:
    """The hyperparameters. Each is an option of `arena train`, as in `qlambda,alpha=0.3`."""

    alpha: float = 0.0  # the step. 0 is 1/n on a cell's nth visit, which averages
    trace_decay: float = 0.95  # λ
    cut_traces: bool = False  # whether an experiment ends them, as in Watkins's Q(λ)
    epsilon: float = 0.0  # the chance of a random action
    optimism: float = up_to(100, 4.0)  # scales a bonus for actions that have seldom been tried
    sunk_costs: bool = False  # whether a value counts the chips that are already in the pot
    mix_tables: bool = False  # whether to train at tables of many sizes, not only at `--seats`


PRESETS = {
    "default": Settings(),
    "classic": Settings(
        alpha=0.1, trace_decay=0.9, cut_traces=True, epsilon=0.1, optimism=0.0, sunk_costs=True
    ),
}
