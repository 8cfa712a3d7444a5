"""Solving a problem, and reading off the strategy where the user asked for it."""

from dataclasses import dataclass

import numpy as np

from arena._support.printing import Figure
from arena._support.results import Tabular
from arena._support.tables import Table
from arena.errors import ArenaError
from arena.games.cards import CARD_NUMBERS, DECK, RANKS, Cards
from arena.lab.solve.lines import moves_at, node_after
from arena.lab.solve.problem import PLAYERS, SolverProblem
from solvers.holdem.betting import Menu, Spot
from solvers.holdem.endgames import Endgame, has_more_nodes_than
from solvers.holdem.hands import CARDS, CLASSES, HANDS, MASKS, number_of

MAX_NODES = 5000
MAX_NODES_BY_HANDS = 10**6  # on the turn, where each takes 576 bytes over the 48 rivers


@dataclass(frozen=True)
class Mix:
    """How a hand plays, or a cell of the grid."""

    hand: str
    share: float  # of the player's range here, with card removal
    chances: list[float] | None  # of each action. None if it is never held here


@dataclass(frozen=True)
class Strategy(Tabular):
    """The solved strategy at one node. `--json` prints these fields."""

    board: Cards
    pot: int
    stack: int
    exploitability_percent: float  # of the pot. It and the next three are of the whole spot
    target_percent: float
    iterations: int
    oop_value: float  # the chips that it gets back, less those that it bets
    after: list[str]
    reached: float  # the chance of those moves
    player: str
    actions: list[str]
    chances: list[float] | None
    grid: list[list[Mix]]
    hands: list[Mix]

    def _data(self) -> Table:
        rows = [{"hand": mix.hand, **self._chances_of(mix)} for mix in self.hands]
        return Table(rows, columns=("hand", "share", *self.actions))

    def _table(self) -> Table:
        mixes = [Mix("all", 1.0, self.chances), *(cell for row in self.grid for cell in row)]
        rows = [
            {"hand": mix.hand} | {x: Figure(f"{y:.1%}") for x, y in self._chances_of(mix).items()}
            for mix in mixes
            if mix.chances
        ]
        spot, quality, player = heading_of(self)
        return Table(rows, f"{spot}: {player}", [quality], ("hand", "share", *self.actions))

    def _chances_of(self, mix: Mix) -> dict[str, float]:
        return {"share": mix.share, **dict(zip(self.actions, mix.chances or (), strict=False))}


def heading_of(strategy: Strategy) -> list[str]:
    """Say what the spot is, how well it was solved, and who is to act."""
    line = f" after {', '.join(strategy.after)} ({strategy.reached:.1%} of hands)"
    return [
        f"{' '.join(strategy.board)}, pot {strategy.pot:,}, stack {strategy.stack:,}",
        f"Exploitability {strategy.exploitability_percent:.2f}% of the pot after "
        f"{strategy.iterations:,} iterations. The spot is worth {strategy.oop_value:z,.1f} to OOP.",
        f"{strategy.player.upper()} to act{line if strategy.after else ''}",
    ]


def solved(problem: SolverProblem) -> Strategy:
    game = _endgame(problem)
    node, line = node_after(game.tree, game.spots, problem.after)
    solution = game.solve(problem.target * problem.pot / 100, problem.iterations)
    player, hands = int(game.tree.kinds[node]), game.board.hands
    reach, chances = solution.reach[:, node], solution.strategy[game.tree.children(node)]
    # Not `board.met`, whose rounding would leave a weight on hands that block the whole range.
    weights = reach[player] * ((MASKS[hands, None] & MASKS[hands] == 0) @ reach[1 - player])

    def mix(name: str, those: np.ndarray) -> Mix:
        if not (weight := weights[those].sum(dtype=float)):
            return Mix(name, 0.0, None)
        mean = chances[:, those] @ (weights[those] / weight)
        return Mix(name, round(float(weight / weights.sum()), 6), mean.round(6).tolist())

    cells = [mix(_cell_name(cell), CLASSES[hands] == cell) for cell in range(169)]
    held = sorted(np.flatnonzero(weights), key=lambda place: -hands[place])
    # The value of the game lies between what the two best responses get.
    best = (solution.reach[:, 0] * solution.values[:, 0]).sum(axis=1, dtype=float)
    return Strategy(
        board=problem.board,
        pot=problem.pot,
        stack=problem.stack,
        exploitability_percent=max(100 * solution.exploitability / problem.pot, 0.0),
        target_percent=problem.target,
        iterations=solution.iterations,
        oop_value=float(problem.pot + best[0] - best[1]) / 2,
        after=line,
        reached=min(round(float(weights.sum()), 6), 1.0),
        player=PLAYERS[player],
        actions=moves_at(game.tree, game.spots, node),
        chances=mix("", weights > 0).chances,
        grid=[cells[row : row + 13] for row in range(0, 169, 13)],
        hands=[mix(_hand_name(hands[place]), np.array([place])) for place in held],
    )


def _endgame(problem: SolverProblem) -> Endgame:
    ranges = np.zeros((2, HANDS))
    for weights, own in zip(problem.ranges, ranges, strict=True):
        for (high, low), weight in weights.items():
            own[number_of(CARD_NUMBERS[high], CARD_NUMBERS[low])] = weight
    root, menu = Spot(problem.pot, problem.stack, big_blind=1), Menu(problem.sizes)
    is_river, hands = len(problem.board) == 5, np.count_nonzero(ranges.any(axis=0))
    limit = MAX_NODES if is_river else min(MAX_NODES, MAX_NODES_BY_HANDS // int(hands))
    if has_more_nodes_than(limit, root, menu, is_river):
        scope = "" if limit == MAX_NODES else f" for a turn with {hands:,} hands in its ranges"
        raise ArenaError(
            f"The tree has more than {limit:,} nodes, which is the limit{scope}. "
            "Give fewer bets or raises."
        )
    return Endgame([CARD_NUMBERS[card] for card in problem.board], root, menu, ranges)


def _cell_name(cell: int) -> str:
    row, column = divmod(cell, 13)
    suits = "s" if row < column else "o" if row > column else ""
    return RANKS[12 - min(row, column)] + RANKS[12 - max(row, column)] + suits


def _hand_name(hand: int) -> str:
    return "".join(DECK[card] for card in CARDS[hand])
