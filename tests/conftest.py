import gc
import os
import random
import signal
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from arena.cli import main
from tests.support.bots import write
from tests.support.databases import use_postgres, working_in
from tests.support.plugins import forget_plugins
from tests.support.postgres import programs, running_postgres
from tests.support.programs import CHROMIUM
from tests.support.seeded import sitecustomize

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

# The tests fill every core already, and OpenBLAS's spare threads spin while they wait for work.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_configure():
    folders = [str(Path(sitecustomize.__file__).parent), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, folders))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    """Seed whatever a test or its fixtures leave to chance."""
    import numpy as np  # not before OPENBLAS_NUM_THREADS is set

    sitecustomize.restart_seeds()
    random.seed(0)
    np.random.seed(0)
    np.random.bit_generator.randbits = random.Random(0).getrandbits  # what default_rng() draws on


@pytest.fixture(autouse=True)
def _seeded_generators(monkeypatch):
    """Seed a bot or a hand that a test builds itself, and the checks of a published strategy."""

    def seeded(seed=None):
        return random.Random(0 if seed is None else seed)

    for module in ("arena.bot", "arena.engine.luck.publisher", "arena.lab.dealing"):
        monkeypatch.setattr(f"{module}.Random", seeded)


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="store in PostgreSQL, not SQLite")


def pytest_collection_modifyitems(config, items):
    def is_for_the_other_database(item):
        if not config.option.postgres:
            return item.get_closest_marker("postgres")
        # A browser meets only pages and routes, which other tests ask of both databases.
        return item.get_closest_marker("sqlite") or {"browser", "firefox"} & {*item.fixturenames}

    config.hook.pytest_deselected(items=[x for x in items if is_for_the_other_database(x)])
    items[:] = [item for item in items if not is_for_the_other_database(item)]


def pytest_collection_finish():
    gc.freeze()  # or every full collection would go through all the libraries that tests import


@pytest.fixture(scope="session", autouse=True)
def _jax_compiles_once(tmp_path_factory):
    """A test of resuming builds the same model three times."""
    os.environ["JAX_COMPILATION_CACHE_DIR"] = str(tmp_path_factory.mktemp("jax"))
    os.environ["JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS"] = "0"


@pytest.fixture(scope="session", autouse=True)
def _programs_are_built_afresh(tmp_path_factory):
    os.environ["ARENA_BUILDS"] = str(tmp_path_factory.mktemp("builds"))


@pytest.fixture(scope="session", autouse=True)
def postgres(request):
    if not request.config.option.postgres:
        yield None
        return
    if not programs() and not os.environ.get("CI"):
        pytest.skip("PostgreSQL is not installed")
    with running_postgres(fsync="off") as server:
        use_postgres(server)
        yield server


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path):
    with working_in(tmp_path):
        yield


@pytest.fixture(scope="module", autouse=True)
def _plugins_stay_in_their_module():
    yield
    forget_plugins()


@pytest.fixture
def cli():
    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


@pytest.fixture
def quick_pokerkit(monkeypatch):
    """PokerKit ranks every hand afresh for each player at a showdown. This keeps its answers."""
    from pokerkit import StandardHighHand

    rank = cache(StandardHighHand.from_game)
    monkeypatch.setattr(
        StandardHighHand, "from_game", lambda hole, board=(): rank(tuple(hole), tuple(board))
    )


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs entry points, as pip would, in the folder that it returns."""
    site = tmp_path / "site"
    site.mkdir()
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)

    def add(**entry_points):
        lines = "".join(f"{name} = {target}\n" for name, target in entry_points.items())
        write(site / "plugin-1.dist-info/METADATA", "Name: plugin\nVersion: 1\n")
        write(site / "plugin-1.dist-info/entry_points.txt", f"[arena.bots]\n{lines}")
        return site

    return add
