"""A bundled bot's play is recorded under its version, so the two can only change together.

If a test here fails and the change is meant, raise the bot's revision in bots/versions.toml and
record the new version: `RECORD=1 .venv/bin/pytest tests/release/test_play.py`.
"""

import inspect
import pickle
from hashlib import sha256
from importlib.metadata import distribution
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from llvmlite.binding import get_host_cpu_features

import arena
from arena.plugins.finding import find_bot
from tests.release.golden import IN_PROCESS, check, copy_users_files, hands_of
from tests.support.chat import chat_server, playing

BUNDLED = distribution("poker-arena").entry_points.select(group="arena.bots")
TABLES = {
    "holdem": [{}, {"seats": 6, "ante": 1}, {"seats": 3, "stack": "12bb"}],
    "limit": [{}, {"seats": 6}],
    "leduc": [{}],
    "blackjack": [{}, {"seats": 1, "dealer": "casino"}],
}
LEARNERS = [f"{name},preset=classic" for name in ("qlambda", "sixnet", "sarsa")]
QUICK = [*sorted(BUNDLED.names - {"deepstack", "llm"}), *LEARNERS, "equity,value=0.1"]
THINKERS = {  # the games of each, and the hands that it plays at each table
    "deepstack": {"holdem": 12, "leduc": 200},
    "deepstack,strength=strong": {"holdem": 6},
    "deepstack,strength=instant": {"holdem": 100},
    "deepstack,preset=classic": {"leduc": 100},
}
# Wider vectors round sums differently, and a solve magnifies that. Each width has its own record.
RE_SOLVERS = ("deepstack", "deepstack,strength=strong")
PROCESSOR = "+avx512" if get_host_cpu_features().get("avx512f") else ""
SPY = """
import pickle
from arena import CALL, Bot, raise_to

class Spy(Bot):
    def act(self, view):
        with open("views.pickle", "ab") as file:
            pickle.dump(view, file)
        return raise_to(view.pot_raise(0.5)) if view.can_raise and not view.to_call else CALL
"""


def class_of(bot):
    return BUNDLED[bot.partition(",")[0]].load()


def play_of(bot, hands_by_game):
    """Its version, and its hands at each kind of table."""
    copy_users_files()
    played = {}
    for game, hands in hands_by_game.items():
        for table in TABLES[game]:
            field = [f"it={bot}", "sparring.py"]
            options = {"game": game, "hands": hands, "seed": 1, "time_limit": 600, **table}
            board = arena.run_tournament(field, **options, **IN_PROCESS)
            (standing,) = [each for each in board.standings if each.bot == "it"]
            assert not standing.faults
            played[f"{game} {table}"] = hands_of(board.tournament)
    return standing.version, played


def weights_of(bot):
    """A digest of each shipped file, since a short match meets few of a net's mistakes."""
    digests, maker = {}, class_of(bot)
    for path in Path(inspect.getfile(maker)).parent.glob("*.npz"):
        arrays = sorted(arena.load_weights(path, maker).arrays.items())
        digests[path.name] = sha256(b"".join(x.tobytes() for _, x in arrays)).hexdigest()[:16]
    return digests


@pytest.mark.slow
@pytest.mark.parametrize("bot", QUICK)
def test_a_bot_plays_as_its_version_always_has(bot):
    recorded = [game for game in class_of(bot).games if game in TABLES]
    version, played = play_of(bot, dict.fromkeys(recorded, 300))
    check(f"play/{bot}@{version}", {"played": played, "weights": weights_of(bot)})


@pytest.mark.slow
@pytest.mark.parametrize("bot", THINKERS)
def test_deepstack_plays_as_its_version_always_has(bot):
    """It has time for few hands, so its chances in some spots are held as well."""
    version, played = play_of(bot, THINKERS[bot])
    chances = chances_of(bot) if "holdem" in THINKERS[bot] else {}
    record = {"played": played, "weights": weights_of(bot), "chances": chances}
    check(f"play/{bot}@{version}{PROCESSOR * (bot in RE_SOLVERS)}", record, tolerance=2e-3)


def test_the_language_model_is_asked_as_its_version_always_has():
    with chat_server() as server:
        server.script = [playing("dance")]
        player = class_of("llm")("tiny", server.url)
        player.act(arena.spot("AsKd", "raise 30, call, bet 40", board="Qs Jh 2c"))
    check(f"play/llm@{find_bot('llm').version}", {"request": server.requests[-1]})


def chances_of(bot):
    """How its whole range plays at each decision of one hand."""
    Path("spy.py").write_text(SPY)
    arena.run_tournament(["spy.py", "caller"], hands=2, seed=1, **IN_PROCESS)
    player = class_of(bot)(**dict(option.split("=") for option in bot.split(",")[1:]))
    deck, chances = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"], {}
    with Path("views.pickle").open("rb") as file:
        for view in (pickle.load(file) for _ in range(4)):
            holes = list(combinations([card for card in deck if card not in view.board], 2))
            strategy = player.strategy(view._replace(hole=()), holes)
            for (kind, amount), by_hole in strategy.items():
                chances[f"{view.street} {kind} {amount}"] = float(np.mean(by_hole))
    return chances


def test_a_bot_that_is_named_by_its_class_keeps_its_version():
    named = [f"{point.name}={point.value}" for point in BUNDLED if point.name in ("random", "cfr")]
    board = arena.run_tournament(named, game="leduc", hands=20, seed=1, **IN_PROCESS)
    versions = {standing.bot: standing.version for standing in board.standings}
    check("play/by-class", {"versions": versions, **hands_of(board.tournament)})
