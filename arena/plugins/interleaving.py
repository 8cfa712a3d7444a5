"""Whether a bot can be asked about several unfinished hands in turn, and play no differently.

Not adapting is not enough: a bot may carry a plan from one street to the next. Unless it says, its
files are read for any way of remembering. A false alarm only costs its table the batches.
"""

import ast
from pathlib import Path

from arena.plugins.files import syntax_of
from arena.plugins.spec import BotSpec, Profile

_BEFORE_ANY_HAND = {"__init__", "start_match"}
_WAYS_TO_STORE = {
    *("add", "append", "appendleft", "extend", "insert", "put", "setdefault", "update"),
    *("clear", "discard", "pop", "popitem", "popleft", "remove", "reverse", "shuffle", "sort"),
    *("next", "seed", "send", "setattr", "setstate", "open", "write", "write_text", "write_bytes"),
}


def may_interleave(spec: BotSpec, profile: Profile) -> bool:
    if profile.adapts or profile.waits:  # one that waits has many matches in play instead
        return False
    if profile.interleaves is not None:
        return profile.interleaves
    if spec.kind == "object":  # its code is in no file
        return False
    modules = [syntax_of(Path(spec.root, name)) for name in spec.files if name.endswith(".py")]
    return bool(modules) and all(module and not _may_remember(module) for module in modules)


def _may_remember(module: ast.Module) -> bool:
    functions = [node for node in ast.walk(module) if isinstance(node, ast.FunctionDef)]
    in_play = [function for function in functions if function.name not in _BEFORE_ANY_HAND]
    return any(_may_store(node) for function in in_play for node in ast.walk(function))


def _may_store(node: ast.AST) -> bool:
    match node:
        case ast.Global() | ast.Nonlocal():
            return True
        case ast.Attribute(ctx=use) | ast.Subscript(ctx=use) if not isinstance(use, ast.Load):
            return True
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in _WAYS_TO_STORE:
            return True
        case ast.Call(ast.Attribute(ast.Attribute(ast.Name("self"), held))):
            return held != "rng"  # any other object that it holds may keep what it is told
    return False
