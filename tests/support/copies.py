"""Bots to compare: some that were written apart, and a cheat's copy of any."""

import ast
import builtins
from pathlib import Path

import bots

ORIGINAL = '''
from arena import CALL, FOLD, Bot, raise_to

RANKS = "23456789TJQKA"


def strength(hole, board):
    """Guess how good the cards are."""
    high, low = sorted((RANKS.index(card[0]) for card in hole), reverse=True)
    pairs = sum(card[0] in (hole[0][0], hole[1][0]) for card in board) + (high == low)
    suited = max(sum(card[1] == suit for card in (*hole, *board)) for suit in "cdhs")
    return (2 * high + low) / 72 + 0.3 * pairs + 0.5 * (suited >= 5)


class Original(Bot):
    def act(self, view):
        score = strength(view.hole, view.board)  # from 0 to about 1
        if view.can_raise and score > 0.75 - 0.05 * len(view.board):
            return raise_to(view.pot_raise(min(score, 1.0)))
        price = view.to_call / (view.pot + view.to_call)
        return CALL if score * score >= price else FOLD
'''


def bundled(name):
    return (Path(bots.__file__).parent / name).read_text(encoding="utf-8")


def disguised(source):
    """The same program with other names for all that it defines, no comments and a new layout."""
    tree = ast.parse(source)
    fields = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name", ast.ClassDef: "name"}
    named = [(node, fields[type(node)]) for node in ast.walk(tree) if type(node) in fields]
    own = {getattr(*each) for each in named if not isinstance(getattr(each[0], "ctx", 0), ast.Load)}
    names = {x: f"thing_{n}" for n, x in enumerate(sorted(own - {"self", "act", *dir(builtins)}))}
    for node, field in named:
        setattr(node, field, names.get(getattr(node, field), getattr(node, field)))
    return ast.unparse(tree)
