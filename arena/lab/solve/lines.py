"""Moves by name, as in `check, bet 50, raise 250, all-in 400`."""

import re
from collections.abc import Sequence

from arena.errors import ArenaError
from solvers.holdem.betting import Spot
from solvers.tree import Tree

_MOVE = re.compile(r"(?:bet|raise(?: to)?|all[- ]?in)(?: ?(\d{1,10}))?")


def moves_at(tree: Tree, spots: Sequence[Spot], node: int) -> list[str]:
    return [_name(spots[node], child.line[-1]) for child in spots[tree.children(node)]]


def node_after(tree: Tree, spots: Sequence[Spot], moves: Sequence[str]) -> tuple[int, list[str]]:
    """Find the node that the moves lead to, and return it with the moves' own names."""
    node, line = 0, list[str]()
    for move in moves:
        names = moves_at(tree, spots, node)
        meant = [name for name in names if _means(" ".join(move.lower().split()), name)]
        if len(meant) != 1:
            where = f"After {', '.join(line)}" if line else "At the start"
            raise ArenaError(f"{where}, {move!r} must be one of: {', '.join(names)}.")
        node, line = tree.children(node).start + names.index(meant[0]), line + meant
        if not moves_at(tree, spots, node):
            raise ArenaError(f"The round is over after {', '.join(line)}, so nobody is to act.")
    return node, line


def _name(spot: Spot, bet: int) -> str:
    if bet < 0:
        return "fold"
    if bet == max(spot.bets):
        return "call" if bet else "check"
    return f"{'all-in' if bet == spot.stack else 'raise' if any(spot.bets) else 'bet'} {bet}"


def _means(typed: str, name: str) -> bool:
    if not (found := _MOVE.fullmatch(typed)):
        return typed == name
    return name.endswith(f" {found[1]}") if found[1] else name.startswith(typed[:3])
