"""In a folder of submissions a shared base class is a library, and its subclasses play."""

import pytest

from arena import check_bot, run_tournament
from arena.plugins.finding import find_bot, find_bots
from tests.support.bots import write
from tests.support.commands import by_label

ACT = "    def act(self, view):\n        return arena.CALL\n"
AGENT = f"import arena\nclass Agent(arena.Bot):\n{ACT}"
STUB = "import arena\nclass Agent(arena.Bot):\n    def act(self, view): raise NotImplementedError"
ABSTRACT = f"""import abc, arena
class Agent(arena.Bot, abc.ABC):
{ACT}
    @abc.abstractmethod
    def style(self): ...
"""
STOCK = """
from pypokerengine.players import BasePokerPlayer
class Agent(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state): return "call"
"""
PLAIN = "from agent import Agent\nclass Mine(Agent): pass"

WAYS = {
    "from": ({"agent.py": AGENT}, PLAIN),
    "import": ({"agent.py": AGENT}, "import agent\nclass Mine(agent.Agent): pass"),
    "import as": ({"agent.py": AGENT}, "import agent as a\nclass Mine(a.Agent): pass"),
    "name as": ({"agent.py": AGENT}, "from agent import Agent as A\nclass Mine(A): pass"),
    "same name": ({"agent.py": AGENT}, "from agent import Agent\nclass Agent(Agent): pass"),
    "star": ({"agent.py": AGENT}, "from agent import *\nclass Mine(Agent): pass"),
    "relative": ({"agent.py": AGENT}, "from .agent import Agent\nclass Mine(Agent): pass"),
    "from here": ({"agent.py": AGENT}, "from . import agent\nclass Mine(agent.Agent): pass"),
    "alias": ({"agent.py": AGENT}, "import agent\nA = agent.Agent\nclass Mine(A): pass"),
    "stub": ({"agent.py": STUB}, f"import arena, agent\nclass Mine(agent.Agent):\n{ACT}"),
    "abstract": ({"agent.py": ABSTRACT}, PLAIN.replace("pass", "style = 1")),
    "stock": ({"agent.py": STOCK}, PLAIN),
    "underscore": ({"_agent.py": AGENT}, PLAIN.replace("agent", "_agent")),
    "bot.py": ({"bot.py": AGENT}, PLAIN.replace("agent", "bot")),
    "folder": ({"kit/agent.py": AGENT}, PLAIN.replace("agent", "kit.agent")),
    "folder's bot.py": ({"kit/bot.py": AGENT}, PLAIN.replace("agent", "kit.bot")),
    "package": (
        {"agent/core.py": AGENT, "agent/__init__.py": "from .core import Agent"},
        PLAIN,
    ),
    "two levels": (
        {"core.py": AGENT, "agent.py": f"import arena, core\nclass Agent(core.Agent):\n{ACT}"},
        PLAIN,
    ),
    "mixin": (
        {"agent.py": f"import arena\nclass Calls:\n{ACT}"},
        "from agent import Calls\nfrom arena import Bot as B\nclass Mine(Calls, B): pass",
    ),
}


def entered(folder="in"):
    return [spec.label for spec in find_bots([folder])]


@pytest.mark.parametrize(("library", "subclass"), WAYS.values(), ids=WAYS)
def test_the_subclasses_play_and_the_base_does_not(library, subclass):
    for name, text in (library | {"first.py": subclass, "second.py": subclass}).items():
        write(f"in/{name}", text)
    board = by_label(run_tournament(["in"], hands=2, seed=1, isolation="none"))
    assert {label: row.faults for label, row in board.items()} == {"first": 0, "second": 0}


def test_the_tournament_and_the_check_agree_and_the_base_can_be_named(caplog):
    write("in/agent.py", AGENT)
    for name in ("first", "second"):
        write(f"in/{name}.py", PLAIN)
    assert entered() == ["first", "second"]
    (warning,) = caplog.messages
    assert "agent.py holds a base class of first.py, second.py" in warning
    assert check_bot("in/first.py", game="limit", seats=2, isolation="none").problems == []
    assert [spec.label for spec in find_bots(["in", "in/agent.py"])][-1] == "agent"


def test_a_base_may_be_installed_or_be_put_on_the_path(install):
    write("in/lib/engine.py", AGENT.replace("Agent", "BaseEngine"))
    write(
        "in/second.py",
        "import sys\nsys.path.append('lib')\nimport engine\nclass A(engine.BaseEngine): pass",
    )
    write(install() / "course_kit.py", AGENT)
    write("in/first.py", PLAIN.replace("agent", "course_kit"))
    write("in/agent.py", AGENT)
    for name in ("ann", "bob"):
        write(f"in/{name}/bot.py", f"import sys\nsys.path.append('..')\n{PLAIN}")
    assert entered() == ["ann", "bob", "first", "second"]


@pytest.mark.parametrize(
    ("base", "labels"),
    [
        (AGENT, ["agent", "mine"]),
        (AGENT.replace("Agent", "Baseline") + "Agent = Baseline", ["agent", "mine"]),
        (AGENT.replace("Agent", "Base") + "Agent = Base", ["mine"]),
        (ABSTRACT, ["mine"]),
        (STUB, ["mine"]),
    ],
    ids=["whole", "Baseline", "Base", "abstract", "stub"],
)
def test_a_whole_bot_with_one_variant_still_plays(base, labels):
    write("in/agent.py", base)
    write("in/mine.py", PLAIN)
    assert entered() == labels


def test_a_whole_bot_plays_beside_variants_that_each_have_their_own_act():
    write("in/agent.py", AGENT)
    for name in ("first", "second"):
        write(f"in/{name}.py", f"import arena, agent\nclass Mine(agent.Agent):\n{ACT}")
    assert entered() == ["agent", "first", "second"]
    write("in/second.py", PLAIN)
    assert entered() == ["first", "second"]


@pytest.mark.parametrize(
    ("name", "base", "main"),
    [("agent", AGENT, "mine.py"), ("bot", STUB, "mine.py"), ("bot", AGENT, "bot.py")],
    ids=["agent.py", "a stub in bot.py", "a whole bot in bot.py"],
)
def test_a_subfolders_main_file_is_not_its_base_class(name, base, main, caplog):
    write(f"in/ann/{name}.py", base)
    write("in/ann/mine.py", PLAIN.replace("agent", name))
    assert [spec.target for spec in find_bots(["in"])] == [main]
    assert not caplog.messages
    assert find_bot("in/ann").target == main


def test_files_that_import_each_other_in_a_circle_are_still_read():
    write("in/a.py", "from b import *\nclass A(B): pass\nclass C(Missing): pass")
    write("in/b.py", "from a import *\nclass B(A): pass")
    write("in/whole.py", AGENT)
    assert entered() == ["whole"]
