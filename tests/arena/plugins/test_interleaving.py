import pytest

from arena.engine.seats.isolation import Isolation
from arena.plugins.finding import find_bot
from arena.plugins.interleaving import may_interleave
from arena.plugins.versions import with_version
from tests.support.bots import native, stock, write


def interleaves(bot):
    (profile,) = Isolation("none").profiles([spec := with_version(find_bot(bot), ())])
    return may_interleave(spec, profile)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("chance = self.rng.random() * self.notes[0]", True),
        ("self.plan = view.hole", False),
        ("self.notes[0] += 1", False),
        ("notes = self.notes; notes.append(view)", False),
        ("global plan; plan = view.hole", False),
        ("self.tracker.see(view)", False),
        ("next(self.script)", False),
    ],
)
def test_a_bot_that_could_remember_is_not_interleaved(line, expected):
    assert (
        interleaves(native("bot.py", f"{line}\nreturn CALL", init="self.notes = [1]")) is expected
    )


def test_a_helper_may_remember_too():
    write("helper.py", "seen = []\ndef see(view):\n    seen.append(view)")
    assert not interleaves(native("bot.py", "helper.see(view)", top="import helper"))


@pytest.mark.parametrize(
    ("parent", "body", "expected"),
    [
        ("Bot", "interleaves = True\n    def act(self, view): self.cache = view", True),
        ("Bot", "interleaves = False", False),
        ("Bot", "def act_many(self, views): self.cache = views", True),
        ("Bot", "def act_many(self, views): pass\n    def end_hand(self, outcome): pass", False),
        ("Bot", "adapts = False\n    def end_hand(self, outcome): pass", False),
        ("Bot", "adapts = interleaves = True", False),
        ("Caller", "pass", True),
        ("Caller", "def act(self, view): self.plan = view", False),
        ("LeducPlayer", "pass", False),  # whose code is not in its own files
    ],
)
def test_what_a_class_declares_and_inherits(parent, body, expected):
    imports = "from arena import Bot\nfrom bots.caller import Caller\nfrom bots.leduc import *"
    source = f"{imports}\nclass Mine({parent}):\n    {body}\n"
    assert interleaves(write("bot.py", source)) is expected


def test_other_protocols_have_one_hand_at_a_time():
    assert not interleaves(stock("old.py"))


@pytest.mark.slow
def test_bundled_bots_interleave_unless_they_adapt_or_solve_as_a_hand_goes():
    assert all(map(interleaves, ["random", "equity", "qlambda", "cfr", "sarsa"]))
    assert not any(map(interleaves, ["sixnet", "deepstack"]))
