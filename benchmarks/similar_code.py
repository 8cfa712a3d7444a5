"""Finding copies in a class: `python -m benchmarks.similar_code`.

Each team's bot is the starter and some of Python's standard library that no other has. One team in
ten has renamed and reordered half of another's code. Exit 1 means that a verdict was wrong.
"""

import ast
import sys
import sysconfig
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from arena.games import GAMES
from arena.lab.authoring.scaffold import write_bot
from arena.server.season.archives import zipped
from arena.server.season.teams import issue_token
from benchmarks.running import print_header, print_row
from benchmarks.server import Client, serving
from storage.database import Database
from storage.submissions import add_submission, record_check
from storage.teams import create_team
from tests.support.copies import disguised

CLASSES = (60, 200)
LINES = 300  # that a team has written
REPORT = "/api/assignments/1/similar-code"


def functions_of_python(rng: Random) -> list[str]:
    """Read the standard library's functions and methods of middling length, in a random order."""
    library = Path(sysconfig.get_path("stdlib"))
    found = set()
    for pattern in ("*.py", "asyncio/*.py", "email/*.py", "idlelib/*.py", "multiprocessing/*.py"):
        for path in library.glob(pattern):
            nodes = ast.walk(ast.parse(path.read_bytes()))
            found |= {ast.unparse(node) for node in nodes if isinstance(node, ast.FunctionDef)}
    functions = sorted(text for text in found if 3 <= text.count("\n") <= 50)
    rng.shuffle(functions)
    return functions


def size_of(functions: list[str]) -> int:
    """Count the nodes of their syntax, in which a long docstring is as small as a short one."""
    return sum(len([*ast.walk(ast.parse(text))]) for text in functions)


def store_class(
    folder: Path, teams: int, functions: list[str], rng: Random
) -> set[tuple[int, int]]:
    """Store each team's upload as accepted, and return the numbers of the pairs that share."""
    starter = write_bot(str(folder / "mine"), GAMES["holdem"], None).read_text()
    unused, written, copies = iter(functions), [], set()
    with closing(Database(str(folder / "arena.db"), create=True)) as database:
        for number in range(1, teams + 1):
            own = []
            if number % 10 == 0:
                theirs = rng.sample(written[-1], len(written[-1]))
                while size_of(own) < size_of(written[-1]) / 2:
                    own.append(disguised(theirs.pop()))
                copies.add((number - 1, number))
            while sum(text.count("\n") + 1 for text in own) < LINES:
                own.append(next(unused))
            written.append(own)
            archive = zipped({"bot.py": "\n\n".join([starter, *own]).encode()})
            team = create_team(database, f"Team {number}").id
            issue_token(database, team)
            upload = add_submission(database, team, "bot.py", "bot.py", archive, list)
            record_check(database, upload, "accepted", "bot.py", f"{number}", {})
    return copies


def server_seconds() -> float:
    """Sum the CPU time of the server and its workers."""
    return sum(sum(each.cpu_times()[:2]) for each in psutil.Process().children(recursive=True))


def measure(teams: int, functions: list[str]) -> bool:
    with TemporaryDirectory() as folder:
        copies = store_class(Path(folder), teams, functions, Random(teams))
        with serving(Path(folder) / "arena.db") as (port, token), ThreadPoolExecutor(1) as asker:
            reader, organiser = Client(port), Client(port, token)

            def page_seconds() -> float:
                time.sleep(0.5)
                return reader.timed("", "/").seconds

            idle, busy = [page_seconds() for _ in range(20)], []
            before, first = server_seconds(), asker.submit(organiser.timed, "", REPORT)
            while not first.done():
                busy.append(page_seconds())
            pairs = organiser.call(REPORT)["pairs"]
            seconds = server_seconds() - before
    flagged = {(pair["first"]["id"], pair["second"]["id"]) for pair in pairs}
    print_row(
        teams,
        f"{len(flagged & copies)} of {len(copies)}",
        f"{len(flagged - copies)} of {teams * (teams - 1) // 2 - len(copies):,}",
        f"{seconds:.0f}",
        f"{np.median(busy) / np.median(idle):.1f}",
    )
    return flagged == copies


if __name__ == "__main__":
    print_header("Teams", "Copies found", "Others flagged", "CPU seconds", "A page meanwhile, ×")
    library = functions_of_python(Random(1))
    are_right = [measure(teams, library) for teams in CLASSES]
    sys.exit(not all(are_right))
