"""What a run logs for the report. Both charts show the table of four-part states."""

import numpy as np

from arena import Gym
from bots.qlambda.policy import ACTIONS, CALLS, FOLDS, RAISES
from bots.qlambda.states import BUCKETS, LAST_BETS, ROUNDS, STATES
from bots.qlambda.table import QTable

WATCHED = {
    "Q facing a river bet, best bucket (bb)": 0,
    "Q facing a river bet, worst bucket (bb)": BUCKETS - 1,
}
HEAT_MAP = "Q-table (bb), by best obtainable hand and share of better holdings"

_OBTAINABLE = ("trips or less", "straight or flush", "full house or more")


def river_values(table: QTable, bucket: int) -> dict[str, float]:
    """Average each tried action's value against a river bet, over the hands obtainable."""
    row = ROUNDS.index("river"), LAST_BETS.index("bet"), bucket
    values, visits = table.values[row], table.visits[row]
    watched = {"fold": 0.0} if visits.any() else {}  # what an untried fold is held to be worth
    for action in (FOLDS, CALLS, RAISES):
        if visits[:, action].any():
            watched[ACTIONS[action]] = np.average(values[:, action], weights=visits[:, action])
    return watched


def log_watched_values(gym: Gym, table: QTable) -> None:
    for chart, bucket in WATCHED.items():
        gym.log(chart, river_values(table, bucket))


def log_heat_map(gym: Gym, table: QTable) -> None:
    tried = np.where(table.visits, table.values, np.nan)
    rows = {
        f"{ROUNDS[street]}, {LAST_BETS[last_bet]}: {name}": tried[street, last_bet, ..., action].T
        for street, last_bet in np.ndindex(STATES[:2])
        for action, name in enumerate(ACTIONS[: tried.shape[-1]])
        if table.visits[street, last_bet, ..., action].any()
    }
    step = 100 // BUCKETS
    columns = [f"{hand}, {x}–{x + step}%" for hand in _OBTAINABLE for x in range(0, 100, step)]
    gym.heat_map(HEAT_MAP, np.reshape([*rows.values()], (-1, len(columns))), list(rows), columns)
