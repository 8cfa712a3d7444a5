import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import arena
from arena import ArenaError, run_tournament, train
from arena.engine.workers.pool import pool_of
from benchmarks.players import tunable
from tests.support.bots import IS_A_FORK, built_program, native, stock, write
from tests.support.cluster import cluster_of, free_port, kill
from tests.support.commands import (
    by_label,
    hands_of,
    notes_of,
    sql,
    start,
    stored_matches,
    wait_until,
)
from tests.support.plugins import install_games, variant
from tests.support.programs import needs_bubblewrap
from tests.support.server import serving

pytestmark = [pytest.mark.slow, needs_bubblewrap]

DICE = "return self.rng.choice([FOLD, CALL, CALL])"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with cluster_of(tmp_path_factory.getbasetemp()) as started:
        started.add_worker("steady", threads=2)
        yield started


def test_a_worker_can_load_its_job_without_storage():
    code = "import sys, arena.engine.workers.hosting; sys.exit('storage' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code]) == 0


@pytest.mark.parametrize("isolation", ["auto", "sandbox"])
def test_a_worker_builds_a_program_for_itself(cluster, isolation):
    options = {"hands": 4, "isolation": isolation, "scheduler": cluster.address}
    board = run_tournament([built_program("mine"), "caller"], **options)
    assert (board.hands, by_label(board)["mine"].faults) == (4, 0)


def test_a_games_file_travels_and_an_installed_game_does_not(cluster, install):
    options = {"bots": ["caller", "random"], "hands": 10, "seed": 1}
    run_tournament(game=variant("mine.py"), scheduler=cluster.address, **options)
    run_tournament(game="mine.py", db="here.db", workers=1, **options)
    assert hands_of() == hands_of("here.db") != []
    variant((site := install()) / "only_here.py", "local")
    install_games(site, {"local": "only_here:GAME"})
    with pytest.raises(ArenaError, match="The game local is not installed as on the coordinator"):
        run_tournament(game="local", scheduler=cluster.address, **options)


@pytest.mark.parametrize("isolation", ["auto", "sandbox"])
def test_a_bot_travels_with_what_it_uses_of_its_repository(cluster, isolation):
    write("repo/solvers/table.py", "open('table.txt', 'w').write('learned')")
    bot = native("repo/bots/mine.py", top="import solvers.table")
    options = {"hands": 2, "isolation": isolation, "scheduler": cluster.address}
    assert by_label(run_tournament([bot, "caller"], **options))["mine"].faults == 0


@pytest.mark.parametrize("isolation", ["auto", "sandbox"])
def test_bots_travel_with_their_files_and_play_the_same_hands(cluster, isolation):
    write(
        "team/habits.py", f"import sys\nassert {IS_A_FORK}\nFOLDS = int(open('folds.txt').read())"
    )
    write("team/folds.txt", "2")
    native(
        "team/bot.py", "return CALL if self.rng.randrange(FOLDS) else FOLD", "from habits import *"
    )
    shutil.copy(Path(__file__).parents[3] / "support/acpc_player.py", "player.py")
    shutil.copy(Path(arena.__file__).parents[1] / "bots/qlambda/classic-holdem.npz", "q.npz")
    bots = ["team/bot.py", stock("old.py"), f"acpc:{sys.executable} player.py c"]
    bots.append(f"qlambda,weights={Path('q.npz').absolute()}")
    options = {"format": "gauntlet", "hands": 10, "seed": 1, "isolation": isolation}
    there = run_tournament(bots, scheduler=cluster.address, **options)
    run_tournament(bots, db="here.db", workers=2, **options)
    assert [row.faults for row in there.standings] == [0] * 4
    assert len(hands_of()) == 3 * 10 * 2
    assert hands_of() == hands_of("here.db")


def test_tuning_comes_to_the_same_answer(cluster):
    options = {"param": "stand=12/16", "game": "blackjack", "seats": 1, "hands": 300, "seed": 1}
    bot = f"{shutil.copy(tunable.__file__, 'tunable.py')}:Threshold"
    there = arena.tune(bot, scheduler=cluster.address, **options)
    assert there == arena.tune(bot, db="here.db", isolation="none", **options)
    assert hands_of() == hands_of("here.db")


def test_a_review_comes_to_the_same_answer(cluster):
    def losses(**where):
        """Hands are numbered as their matches finish, so the examples may differ."""
        played = arena.review("random", game="kuhn", hands=20, seed=1, **where)
        stored = arena.review(bot="cfr", **where)
        return [(each.hands, each.loss_bb_per_100) for each in (played, stored)]

    before = cluster.jobs_done()
    there = losses(scheduler=cluster.address)
    wait_until(lambda: cluster.jobs_done() > before)
    here = losses(db="here.db", workers=1)
    assert there == [(20, pytest.approx(loss, abs=1e-6)) for _, loss in here]


def test_a_function_travels_with_the_file_that_it_names(cluster):
    def thrifty(view):
        return arena.CALL if view.to_call <= int(Path("price.txt").read_text()) else arena.FOLD

    write("price.txt", "20")
    options = {"bots": [thrifty, "random"], "hands": 10, "seed": 1}
    there = run_tournament(scheduler=cluster.address, **options)
    run_tournament(db="here.db", isolation="none", **options)
    assert by_label(there)["thrifty"].faults == 0
    assert hands_of() == hands_of("here.db") != []


def test_clocks_and_the_sandbox_hold_on_a_worker(cluster):
    write("secret.txt", "the seed")
    native("field/slow.py", "time.sleep(60)")
    native("field/nosy.py", "print(os.listdir(), os.path.exists('secret.txt')); return CALL")
    Path("field/secret.txt").symlink_to(Path("secret.txt").absolute())
    options = {"hands": 2, "isolation": "sandbox", "time_limit": 1}
    board = run_tournament(["field"], scheduler=cluster.address, **options)
    assert (by_label(board)["slow"].faults > 0, by_label(board)["nosy"].faults) == (True, 0)
    assert "['nosy.py'] False" in "".join(notes_of("outputs", "nosy"))


def test_a_workers_own_trouble_is_named_and_charged_to_no_bot(cluster):
    (scratch,) = cluster.client.run(lambda dask_worker: dask_worker.local_directory).values()
    moved = Path(scratch).rename(f"{scratch}-moved")
    bots = [native("unseen.py", "return FOLD"), "caller"]
    try:
        with pytest.raises(ArenaError, match=r"On the worker steady: .*unpack.*No such file"):
            run_tournament(bots, hands=2, seed=1, scheduler=cluster.address)
    finally:
        moved.rename(scratch)
    board = run_tournament(resume=True, scheduler=cluster.address)
    assert (board.hands, [row.faults for row in board.standings]) == (2, [0, 0])


def test_no_hand_is_lost_or_doubled_when_a_worker_and_then_the_coordinator_is_killed(cluster):
    doomed = cluster.add_worker("doomed")
    bots = [native("dice.py", DICE, init="time.sleep(0.5)"), "random", "caller", "bluffer"]
    with start(
        "tournament", *bots, "--hands=4000", "--seed=1", "--scheduler", cluster.address
    ) as x:
        wait_until(lambda: stored_matches() and cluster.is_busy("doomed"))
        kill(doomed)
        before = stored_matches()
        wait_until(lambda: stored_matches() > before + 3)
        kill(x)
    assert sql("SELECT count(*) FROM hands")[0][0] < 24_000
    run_tournament(resume=True, scheduler=cluster.address)
    run_tournament(bots, hands=4000, seed=1, db="here.db")
    assert len(hands_of()) == 48_000
    assert hands_of() == hands_of("here.db")


def test_training_on_a_cluster_gives_the_same_weights(cluster):
    write(
        "counter.py",
        """
        from arena import *

        class Counting(Trainer):
            def train(self, gym, hands):
                copies = gym.play_copies(Counter(), hands)
                self.made = [x.won for x in copies] + list(gym.map(lambda x: x * x, range(9)))

            def weights(self):
                return {"made": self.made}

        class Counter(Bot):
            trainer, won = Counting, 0

            def __init__(self, weights=None):
                self.made = weights and load_weights(weights, self).arrays["made"]

            def act(self, view):
                return CALL

            def end_hand(self, outcome):
                self.won += outcome.won[outcome.position]
        """,
    )
    options = {"hands": 600, "every": 600, "test_hands": 20, "seed": 1}
    options["against"] = native("dice.py", DICE)
    there = train("counter.py:Counter", out="there.npz", scheduler=cluster.address, **options)
    here = train("counter.py:Counter", out="here.npz", workers=1, **options)
    assert there.tests == here.tests
    assert Path("there.npz").read_bytes() == Path("here.npz").read_bytes()


def test_a_server_plays_its_ladder_on_a_cluster(cluster):
    before = cluster.jobs_done()
    with serving("--scheduler", cluster.address, workers=None) as server:
        server.organise(
            "POST", "/api/tournaments", kind="ladder", bots=["caller"], settings={"hands": 20}
        )
        code = Path(native("bot.py", "return CALL")).read_bytes()
        assert server.submit(server.team("owls"), code)["state"] == "accepted"
        server.finished(1, "owls")
    assert sql("SELECT count(*) FROM hands") == [(20,)]
    assert sql("SELECT count(*) FROM faults") == [(0,)]
    assert cluster.jobs_done() > before


def test_a_worker_that_has_worked_ends_with_its_scheduler(tmp_path):
    with cluster_of(tmp_path) as cluster:
        worker = cluster.add_worker("used")
        with pool_of(cluster.address) as pool:
            assert list(pool(abs, iter([-1]))) == [1]
        cluster.client.close()
        kill(cluster.scheduler)
        wait_until(lambda: worker.poll() is not None)


@pytest.mark.parametrize(("scheme", "cause"), [("http", "must start with"), ("tls", "no TLS")])
def test_an_address_that_cannot_work_is_refused(cli, scheme, cause):
    address = f"{scheme}://127.0.0.1:{free_port()}"
    assert cause in cli("tournament", "caller", "random", "--scheduler", address, status=2).stderr


def test_only_a_few_jobs_are_in_flight(cluster):
    taken = []
    with pool_of(cluster.address) as pool:
        for done, _ in enumerate(pool(abs, (taken.append(x) or x for x in range(40)))):
            assert len(taken) <= done + 4
    assert len(taken) == 40


def test_another_version_is_refused_by_name_and_a_lost_scheduler_is_explained(tmp_path):
    with cluster_of(tmp_path) as cluster, TemporaryDirectory() as other:
        shutil.copytree(Path(arena.__file__).parent, Path(other, "arena"))
        write(Path(other, "arena/newer.py"), "NEW = True")
        command = ["tournament", "random", "caller", "--scheduler", cluster.address]
        with start(*command) as waiting:
            assert any("Waiting for a worker" in line for line in waiting.stderr)
            stale = cluster.add_worker("stale", PYTHONPATH=other)
            assert "The worker stale has arena" in waiting.stderr.read()
        with pytest.raises(
            ArenaError, match=r"worker stale has arena \S+, and the coordinator has"
        ):
            run_tournament(["random", "caller"], scheduler=cluster.address, db="new.db")
        assert not Path("new.db").exists()

        kill(stale)
        wait_until(lambda: not cluster.workers())
        with start(*command) as waiting:
            assert any("Waiting for a worker" in line for line in waiting.stderr)
            cluster.client.close()
            kill(cluster.scheduler)
            errors = waiting.stderr.read()
        assert (waiting.returncode, "Traceback" in errors) == (2, False), errors
        assert "has gone" in errors
        assert "--resume" in errors


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scheduler": f"127.0.0.1:{free_port()}"}, "nothing answers"),
        ({"scheduler": "ftp://127.0.0.1:1"}, "Cannot reach a Dask scheduler"),
        ({"scheduler": "127.0.0.1:1", "workers": 2}, "leave out --workers"),
        ({"scheduler": ""}, "scheduler"),
    ],
    ids=["closed", "protocol", "both", "blank"],
)
def test_a_wrong_scheduler_is_explained(options, message, monkeypatch):
    monkeypatch.setattr("arena.engine.workers.cluster.CONNECT_SECONDS", 0.2)
    with pytest.raises(ArenaError, match=message):
        run_tournament(["random", "caller"], **options)
