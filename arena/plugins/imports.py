"""The imports in a Python file, and how sure each is to run, read without running the file."""

import ast
from collections.abc import Iterator, Sequence
from os.path import isfile
from pathlib import Path
from typing import NamedTuple

from arena.plugins.files import syntax_of


class Import(NamedTuple):
    module: str
    names: Sequence[str]
    level: int  # the number of leading dots
    is_sure: bool  # the file cannot load without it
    is_optional: bool  # it is in a `try`

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]

    def files_in(self, folder: Path) -> list[Path]:
        """List the files that it would load from a folder."""
        stem = folder.joinpath(*self.module.split("."))
        stems = [stem, *(stem / name for name in self.names)]
        return [
            x for each in stems for x in (Path(f"{each}.py"), each / "__init__.py") if isfile(x)
        ]


def imports_in(file: Path) -> Iterator[Import]:
    if not (tree := syntax_of(file)):
        return
    nodes, sure = list(ast.walk(tree)), set(tree.body)
    tried = {each for node in nodes if isinstance(node, ast.Try) for each in node.body}
    for node in nodes:
        match node:
            case ast.Import(aliases):
                yield from (Import(x.name, (), 0, node in sure, node in tried) for x in aliases)
            case ast.ImportFrom(module, aliases, level):
                names = [alias.name for alias in aliases]
                yield Import(module or "", names, level, node in sure, node in tried)
