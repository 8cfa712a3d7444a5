"""Play the stored season, in the current folder. `record.sh` runs this with the first release.

It reaches into that release in order to stop each unfinished event at a known point.
"""

import gzip
import json
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import arena
from arena.tournaments import starting
from arena.training import training
from tests.support.commands import ARENA, wait_until
from tests.support.postgres import programs, running_postgres
from tests.support.server import serving

HERE = {"isolation": "none", "workers": 1}


def interrupt(_):
    raise KeyboardInterrupt


def finished_events():
    def play(*bots, **options):
        arena.run_tournament(bots, seed=1, **HERE, **options)

    play("equity", "random", "clumsy.py", hands=60)
    play("cfr", "random", "sparring.py", game="leduc", hands=20)
    play("flat17", "optimal", game="blackjack", hands=20)
    play("equity", "bluffer", "random", "stock.py", format="freezeout", seats=4, games=4, stack=200)
    arena.compare("equity", "bluffer", game="limit", hands=100, seed=1, **HERE)
    arena.import_hands("club.phhs")
    sitting = [ARENA, "play", "equity", "--hands=2", "--seed=1"]
    subprocess.run(sitting, input="c\n" * 20, text=True, check=True)
    lessons = {"game": "limit", "hands": 40, "every": 20, "test_hands": 10}
    arena.train("qlambda", against="bluffer", out="learned.npz", seed=1, **lessons, **HERE)
    play("learned=qlambda,weights=learned.npz", "stock.py", game="limit", hands=20)


def unfinished_events():
    bots = ["equity", "qlambda", "random", "sixnet", "sparring.py"]
    options = {"seats": 3, "hands": 12, "seed": 2, **HERE}
    with starting.prepared(bots, None, False, options) as (event, _), suppress(KeyboardInterrupt):
        event.play(1, lambda played: played == 31 and interrupt(played))
    for bot, options in {
        "qlambda": {"game": "limit", "hands": 60, "test_hands": 10},
        "sarsa": {"hands": 40},
        "sixnet": {"hands": 40, "against": "random"},
        "deepstack,preset=classic": {"game": "leduc", "hands": 40},
    }.items():
        options = {"every": 20, "test_hands": 0, "seed": 2, **options, **HERE}
        with training.prepared(bot, False, options) as run, suppress(KeyboardInterrupt):
            run.train(interrupt)


def matches_of(team):
    query = "SELECT match_id FROM match_seats JOIN entries ON entries.id = entry_id WHERE label = ?"
    return len(arena.run_sql(query, [team]))


def competition():
    """Kill the server while its ladder runs and an upload waits. Return the tokens."""
    with serving() as server:
        tokens = {name: server.team(name) for name in ("Rats", "Sharks", "Late", "Gone")}
        server.organise("PATCH", "/api/teams/4", withdrawn=True)
        terms = {"hands": 4, "time_limit": 60, "load_time": 120}
        ladder = server.organise(
            "POST", "/api/tournaments", kind="ladder", bots=["random"], settings=terms
        )["id"]
        server.submit(tokens["Rats"], Path("clumsy.py").read_bytes())  # which is refused
        server.submit(tokens["Rats"], Path("stock.py").read_bytes())
        server.finished(ladder, "Rats")
        server.submit(tokens["Rats"], Path("sparring.py").read_bytes())
        wait_until(lambda: matches_of("Rats") == 4)
        friendly = server.organise(
            "POST", "/api/tournaments", title="Friendly", bots=["Rats", "caller"], settings=terms
        )["id"]
        server.finished(friendly)
        server.organise("PATCH", f"/api/tournaments/{friendly}", published=True)
        server.submit(tokens["Sharks"], Path("stock.py").read_bytes())
        wait_until(lambda: matches_of("Sharks"))
        server.upload(tokens["Late"], Path("sparring.py").read_bytes().replace(b"0.85", b"0.5"))
        server.process.kill()
        server.process.wait()
    assert not arena.read_leaderboard(tournament=ladder).finished
    return tokens | {"organiser": server.organiser}


def store(folder, tokens):
    folder.mkdir(exist_ok=True)
    (folder / "tokens.json").write_text(json.dumps(tokens, indent=2) + "\n")
    (folder / "learned.npz").write_bytes(Path("learned.npz").read_bytes())
    with closing(sqlite3.connect("arena.db")) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    (folder / "sqlite.gz").write_bytes(gzip.compress(Path("arena.db").read_bytes()))
    with running_postgres() as postgres:
        subprocess.run([ARENA, "copy", "arena.db", url := postgres.new_database()], check=True)
        dump = subprocess.check_output([programs() / "pg_dump", "--no-owner", url])
    (folder / "postgres.sql.gz").write_bytes(gzip.compress(dump))


if __name__ == "__main__":
    finished_events()
    unfinished_events()
    store(Path(sys.argv[1]), competition())
