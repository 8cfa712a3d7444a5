"""Which classes in Python files are bots, and what they extend, read without running anything."""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from inspect import getfile
from itertools import islice
from os.path import exists, isfile
from pathlib import Path
from typing import NamedTuple

from pypokerengine.players import BasePokerPlayer

from arena.bot import Bot
from arena.plugins.files import syntax_of
from arena.plugins.versions import installed_at

MAX_ANCESTORS = 50
MAX_NESTING = 20  # of packages
MAX_LOOKUPS = 200  # for one name, which aliases could lengthen for ever

DECISIONS = {"act", "act_many", "declare_action", "respond_to_ask"}
BOT_FUNCTIONS = DECISIONS | {"setup_ai"}

_ROOTS = {(Path(getfile(root)), root.__name__) for root in (Bot, BasePokerPlayer)}
_BASE_NAME = re.compile(r"(Base|Abstract|(?<![A-Za-z])base)(?![a-z])")


class Class(NamedTuple):
    file: Path
    node: ast.ClassDef

    @property
    def is_root(self) -> bool:
        """Whether it is `arena.Bot` or `BasePokerPlayer` itself, in any copy of the engine."""
        is_a_copy = self.node.name == "BasePokerPlayer" and "respond_to_ask" in (
            method.name for method in self._methods
        )
        return is_a_copy or (self.file, self.node.name) in _ROOTS

    @property
    def decides(self) -> bool:
        """Whether it has a method of its own in which it acts."""
        return not self.is_root and any(method.name in DECISIONS for method in self._methods)

    @property
    def is_abstract(self) -> bool:
        """Whether it leaves a method for its subclasses to write."""
        return any(map(_is_a_stub, self._methods))

    @property
    def is_named_as_a_base(self) -> bool:
        return any(map(_BASE_NAME.search, (self.node.name, self.file.stem)))

    @property
    def _methods(self) -> list[ast.FunctionDef]:
        return [node for node in self.node.body if isinstance(node, ast.FunctionDef)]


class Module(NamedTuple):
    is_readable: bool
    functions: set[str]  # and methods
    classes: dict[str, list[ast.ClassDef]]
    imports: dict[str, list[str]]  # the dotted names that a name, or "*", may stand for
    aliases: dict[str, str]  # as in `Parent = agent.Base`


class Hierarchy:
    """The classes in files, by imports beside each, then in `folders`, then in site packages."""

    def __init__(self, folders: Sequence[Path] = ()) -> None:
        self._folders = folders
        self.module = cache(_read)
        self.bots_in = cache(self._bots_in)
        self._bases = cache(self._find_bases)
        self._imported = cache(self._find_imported)
        self._homes = cache(self._find_homes)

    def looks_like_a_bot(self, file: Path) -> bool:
        """Whether the file has a bot's class, or at least one of a bot's functions."""
        module = self.module(file)
        bases = (Class(file, node) for node in module.classes.get("BasePokerPlayer", ()))
        is_an_engines = any(base.is_root for base in bases)
        return bool((module.functions & BOT_FUNCTIONS and not is_an_engines) or self.bots_in(file))

    def can_act(self, bot: Class) -> bool:
        return any(each.decides for each in self.ancestry(bot))

    def ancestry(self, start: Class) -> list[Class]:
        """List the class itself, and all that it extends."""
        found = [start]
        for each in found:
            if len(found) < MAX_ANCESTORS:
                found += [base for base in self._bases(each).values() if base and base not in found]
        return found

    def _bots_in(self, file: Path) -> list[Class]:
        """The file's bot classes, apart from those that another of them extends."""
        classes = (Class(file, x) for each in self.module(file).classes.values() for x in each)
        bots = [each for each in classes if any(map(self._marks_a_bot, self.ancestry(each)))]
        extended = {base for bot in bots for base in self._bases(bot).values()}
        return [bot for bot in bots if bot not in extended and not bot.is_root]

    def _marks_a_bot(self, ancestor: Class) -> bool:
        """Say whether a class makes its heirs bots.

        A base that cannot be found goes by its name.
        """
        missing = (name for name, base in self._bases(ancestor).items() if not base)
        return ancestor.is_root or any("Bot" in name or "Player" in name for name in missing)

    def _find_bases(self, child: Class) -> dict[str, Class | None]:
        names = filter(None, map(_dotted, child.node.bases[:MAX_ANCESTORS]))
        return {name: self._find(name, child) for name in names}

    def _find(self, name: str, child: Class) -> Class | None:
        """The class that a dotted name among the child's bases stands for."""
        pending, seen = [(child.file, name)], set[tuple[Path, str]]()
        while pending and len(seen) < MAX_LOOKUPS:
            file, name = lookup = pending.pop(0)
            if lookup in seen:
                continue
            seen.add(lookup)
            module, (head, dot, rest) = self.module(file), name.partition(".")
            if nodes := [node for node in module.classes.get(name, ()) if node is not child.node]:
                return Class(file, nodes[-1])
            if head in module.aliases:
                pending.insert(0, (file, module.aliases[head] + dot + rest))
            targets = [target + dot + rest for target in module.imports.get(head, ())]
            targets = targets or [star + name for star in module.imports.get("*", ())]
            pending[:0] = [
                each for target in targets for each in self._imported(target, file.parent)
            ]
        return None

    def _find_imported(self, dotted: str, beside: Path) -> list[tuple[Path, str]]:
        """The module's file that a dotted name leads to, and the rest of it, from each folder."""
        parts = dotted.lstrip(".").split(".")
        if level := len(dotted) - len(dotted.lstrip(".")):
            folders = [beside, *beside.parents][level - 1 : level]
        else:
            is_standard = parts[0] in sys.stdlib_module_names
            folders = [] if is_standard else [beside, *self._homes(parts[0])]
        return [each for folder in folders for each in islice(_splits(folder, parts, level), 1)]

    def _find_homes(self, top: str) -> list[Path]:
        """The folders that have a module or package with this name."""
        homes = [x for x in self._folders if any(map(exists, (x / top, x / f"{top}.py")))]
        try:
            return [*homes, installed.parent] if (installed := installed_at(top)) else homes
        except ValueError:  # as for __main__
            return homes


def _splits(folder: Path, parts: list[str], level: int) -> Iterator[tuple[Path, str]]:
    """Yield each way to read these as a module's file and a name in it, the deepest file first."""
    for depth in reversed(range(0 if level else 1, len(parts[:MAX_NESTING]))):
        stem = folder.joinpath(*parts[:depth])
        for file in filter(isfile, (stem / "__init__.py", Path(f"{stem}.py"))):
            yield file, ".".join(parts[depth:])


def _read(file: Path) -> Module:
    tree = syntax_of(file)
    module = Module(tree is not None, set(), defaultdict(list), defaultdict(list), {})
    for node in ast.walk(tree) if tree else ():
        match node:
            case ast.FunctionDef(name):
                module.functions.add(name)
            case ast.ClassDef(name):
                module.classes[name].append(node)
            case ast.Import(aliases):
                for alias in aliases:
                    target = alias.name if alias.asname else alias.name.partition(".")[0]
                    module.imports[alias.asname or target].append(target)
            case ast.ImportFrom(source, aliases, level):
                prefix = "." * level + (f"{source}." if source else "")
                for alias in aliases:
                    module.imports[alias.asname or alias.name].append(
                        prefix + alias.name.strip("*")
                    )
            case ast.Assign([ast.Name(name)], value) if _dotted(value):
                module.aliases[name] = _dotted(value)
    return module


def _dotted(node: ast.expr) -> str:
    """Read `agent.Base` from that or from `agent.Base[T]`. Any other expression gives nothing."""
    node, parts = node.value if isinstance(node, ast.Subscript) else node, []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else ""


def _is_a_stub(method: ast.FunctionDef) -> bool:
    if any(_dotted(each).endswith("abstractmethod") for each in method.decorator_list):
        return True
    match method.body[bool(ast.get_docstring(method)) :]:
        case [ast.Raise(ast.Call(ast.Name(error)) | ast.Name(error))]:
            return error == "NotImplementedError"
        case [] | [ast.Pass() | ast.Expr(ast.Constant())]:
            return method.name in DECISIONS  # any other may be a hook that does nothing
    return False
