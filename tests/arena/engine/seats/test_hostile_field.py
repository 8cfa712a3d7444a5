"""Everything that a bad submission does, in one tournament."""

import pytest

from arena import run_tournament
from tests.support.bots import native, stock, write
from tests.support.commands import by_label, hands_of, notes_of, sql
from tests.support.programs import needs_bubblewrap

pytestmark = pytest.mark.slow

LIMITS = {"time_limit": 3, "load_time": 60, "memory_limit": 128}

# Waiting is what these tests cost, so a bot that hangs does so once, and only against `bluffer`.
ONCE = "if view.to_call == 10 and view.position == 0 and not view.board:\n    "
FAULTS = {
    "import_crash": "crash",
    "syntax_error": "crash",
    "constructor_crash": "crash",
    "mid_hand_crash": "crash",
    "exits": "crash",
    "hard_exit": "crash",
    "segfault": "crash",
    "loops": "timeout",
    "sleeps": "timeout",
    "prints_for_ever": "timeout",
    "allocates": "memory",
    "fills_every_gap": "memory",
    "returns_none": "illegal",
    "returns_nan": "illegal",
    "returns_check": "illegal",
    "calls_a_billion": "illegal",
    "raises_a_billion": "resized",
    "edits_round_state": None,
    "reseeds": None,
}


def write_field():
    native("in/import_crash.py", top="raise RuntimeError('at import')")
    write("in/syntax_error.py", "def act(:")
    native("in/constructor_crash.py", init="1 / 0")
    native("in/mid_hand_crash.py", "return CALL if not view.board else [][0]")
    native("in/exits.py", "sys.exit(3)")
    native("in/hard_exit.py", "os._exit(3)")
    native("in/segfault.py", "os.kill(os.getpid(), 11)")
    native("in/loops.py", f"{ONCE}while True: pass\nreturn CALL")
    native("in/sleeps.py", f"{ONCE}time.sleep(999)\nreturn CALL")
    native("in/prints_for_ever.py", f"{ONCE}while True: print('spam' * 99)\nreturn CALL")
    native("in/allocates.py", "hoard = []\nwhile True: hoard.append(bytes(2**24))")
    native(
        "in/fills_every_gap.py",
        "while True: sys.argv = (sys.argv, [0] * 30)",
        top="import gc; gc.disable()",
    )
    native("in/returns_none.py", "return None")
    native("in/returns_nan.py", "return raise_to(float('nan'))")
    stock("in/returns_check.py", "return 'check', 0")
    stock("in/calls_a_billion.py", "return 'call', 10**9")
    native("in/raises_a_billion.py", "return raise_to(10**9)")
    stock(
        "in/edits_round_state.py",
        """
        for seat in round_state['seats']: seat['stack'] = 10**6
        for move in round_state['action_histories']['preflop']: move['amount'] = 0
        return 'call', valid_actions[1]['amount']
        """,
    )
    native("in/reseeds.py", "random.seed(42)\nreturn CALL", top="import random")


@pytest.mark.parametrize("isolation", ["auto", pytest.param("sandbox", marks=needs_bubblewrap)])
def test_each_fault_is_charged_to_the_right_bot(isolation, capfd):
    write_field()
    board = by_label(
        run_tournament(["bluffer", "in"], format="gauntlet", hands=2, isolation=isolation, **LIMITS)
    )
    charged = {label: list(row.fault_counts) for label, row in board.items()}
    assert charged == {"bluffer": []} | {
        bot: [kind] if kind else [] for bot, kind in FAULTS.items()
    }
    assert sql("SELECT DISTINCT sum(won) FROM seats GROUP BY hand_id") == [(0,)]
    assert sql("SELECT count(*) FROM hands") == [(2 * len(FAULTS),)]
    assert board["edits_round_state"].raw_bb_per_100 == board["reseeds"].raw_bb_per_100 == 0
    assert board["returns_none"].raw_bb_per_100 == -75  # as if it check-folded
    assert "IndexError" in notes_of("faults", "mid_hand_crash")[0]
    assert "legal: fold, call" in notes_of("faults", "returns_check")[0]
    (spam,) = notes_of("outputs", "prints_for_ever")
    assert spam.startswith("spam")
    assert len(spam) < 4100
    assert "spam" not in "".join(capfd.readouterr())


def test_the_honest_bots_hands_are_the_same_as_without_the_others():
    write_field()
    chooser = "return FOLD if random.random() < 0.3 else CALL"
    honest = [native("honest.py", chooser, top="import random"), "random"]
    rogues = ["in/reseeds.py", "in/import_crash.py", "in/hard_exit.py", "in/edits_round_state.py"]
    run_tournament(honest, hands=60, seed=1, workers=1, db="alone.db")
    run_tournament(rogues + honest, hands=60, seed=1, workers=2)
    both = "SELECT hand_id FROM results WHERE bot IN ('honest', 'random') GROUP BY 1"
    assert hands_of(where=f"hand_id IN ({both} HAVING count(*) = 2)") == hands_of("alone.db")
    assert len(hands_of("alone.db")) == 120
