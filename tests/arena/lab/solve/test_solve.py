import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from arena import ArenaError, solve
from arena.games.ranges import parse_weights

pytestmark = pytest.mark.slow

RIVER = "Ks9d7d2c5h"
POLARISED = {"oop": "AA, 33", "ip": "QQ", "stack": 100, "bets": "none", "target": 0.1}
ARGUMENTS = [RIVER, *(f"--{name}={value}" for name, value in POLARISED.items())]


def cells(strategy):
    return {cell.hand: cell for row in strategy.grid for cell in row if cell.chances}


def test_half_the_air_bluffs_and_half_the_calls_are_made():
    first = solve(RIVER, **POLARISED)
    assert (first.player, first.actions) == ("oop", ["check", "all-in 100"])
    assert first.chances == pytest.approx([0.25, 0.75], abs=0.02)
    assert first.oop_value == pytest.approx(75, abs=0.1)
    assert first.exploitability_percent <= 0.1
    assert {name: cell.share for name, cell in cells(first).items()} == {"AA": 0.5, "33": 0.5}
    second = solve(RIVER, after="All in", **POLARISED)
    assert (second.player, second.after, second.actions) == ("ip", ["all-in 100"], ["fold", "call"])
    assert [second.reached, *second.chances] == pytest.approx([0.75, 0.5, 0.5], abs=0.02)


def test_shares_allow_for_weights_the_board_and_the_other_range():
    strategy = solve(RIVER, oop="AKs:0.5, QJo", ip="AhAd, AhQd")
    shares = {hand.hand: hand.share for hand in strategy.hands}
    assert len(shares) == 2 + 12  # the board has Ks, and the other player always has Ah
    assert shares["QsJh"] == pytest.approx(2 * shares["AcKc"], abs=1e-5)
    assert shares["QsJh"] == pytest.approx(2 * shares["QdJh"], abs=1e-5)
    assert shares["AcKc"] == pytest.approx(2 * shares["AdKd"], abs=1e-5)
    assert (strategy.grid[0][1].hand, strategy.grid[3][2].hand) == ("AKs", "QJo")
    assert cells(strategy).keys() == {"AKs", "QJo"}


def test_the_grid_and_the_json(cli):
    lines = cli("solve", *ARGUMENTS).stdout.splitlines()
    names, bars = " ".join(lines[4:30:2]).split(), " ".join(lines[5:30:2]).split()
    grid = dict(zip(names, bars, strict=True))
    assert (len(grid), grid["AA"], grid["QQ"]) == (169, "!!!!!", ".....")
    assert grid["33"] in ("xx!!!", "xxx!!")
    assert re.fullmatch(r"!  all-in 100 +7[3-6]\.\d%", lines[32])
    result = json.loads(cli("solve", *ARGUMENTS, "--json").stdout)
    assert result["grid"][11][11]["chances"] == pytest.approx([0.5, 0.5], abs=0.02)


def test_spots_are_read_as_people_write_them():
    options = {"oop": "AA", "ip": "KK", "pot": "90", "stack": "900/600", "iterations": 1}
    strategy = solve(
        "10s, 9D 7d 2c 5h", bets="1/3 150%", raises=[0.5], after="check,bet 30", **options
    )
    assert strategy.actions == ["fold", "call", "raise 105", "all-in 600"]
    assert [*parse_weights("any, AKs : 25%, 22+:0").values()].count(1) == 1326 - 4 - 78


def test_a_turn_that_card_removal_decides_is_solved_exactly():
    strategy = solve("Ks9d7d2c", oop="KK, AdQd, T8s", ip="AK", stack=150, bets="none", target=0.5)
    assert strategy.exploitability_percent <= 0.5


def test_it_warns_of_an_unfinished_solve_and_of_moves_never_played(cli):
    assert "did not reach" in cli("solve", RIVER, "--iterations=2").stderr
    spot = [RIVER, "--oop=KK", "--ip=QQ", "--target=0"]
    assert "hardly ever" in cli("solve", *spot, "--after=bet 50, all-in").stderr


def test_the_manuals_commands_run(cli):
    page = (Path(__file__).parents[4] / "docs/guides/solve.md").read_text("utf-8")
    commands = re.findall(r"^arena (solve .*)", page, re.MULTILINE)
    assert commands
    for command in commands:
        assert "Warning" not in cli(*shlex.split(command)).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("Ks9d7d", "4 or 5 cards, not 3"),
        ("Ks9d7dKs", "Ks is on the board twice"),
        ("Ks9d7d2x", "'2x' is not a card"),
        (f"{RIVER} --oop=AKx", "In the oop range: 'AKx' is not a part"),
        (f"{RIVER} --ip=AK:2", "needs a weight from 0 to 1"),
        (f"{RIVER} --ip=", "The range is empty"),
        (f"{RIVER} --ip=KsQs", "The ip range has no hand"),
        (f"{RIVER} --ip=KK --oop=KK", "The ranges cannot meet"),
        (f"{RIVER} --pot=0", "pot must be from 1"),
        (f"{RIVER} --stack=1/2/3", "one amount, or two"),
        (f"{RIVER} --bets=50", "as in 0.5, 1/2 or 50%"),
        (f"{RIVER} --raises=nan", "as in 0.5, 1/2 or 50%"),
        (f"{RIVER} --bets=1,2,3,4,5,6,7,8,9,10", "at most 9 sizes"),
        (f"{RIVER} --target=-1", "a percentage of the pot"),
        (f"{RIVER} --iterations=0", "iterations must be from 1"),
        (f"{RIVER} --after='check, bet 60'", "one of: check, bet 50, bet 100, all-in 400."),
        (f"{RIVER} --after=bet", "At the start, 'bet' must be one of"),
        (f"{RIVER} --after=check,check", "The round is over"),
        ("Ks9d7d2c --stack=9000 --bets=.2,.5,1,2", "limit for a turn with 1,128 hands"),
    ],
)
def test_bad_input_is_explained(cli, arguments, message):
    assert message in cli("solve", *shlex.split(arguments), status=2).stderr


def test_an_unknown_option_is_explained():
    with pytest.raises(ArenaError, match=r"'stacks'.*stack"):
        solve(RIVER, stacks=5)


def test_reading_a_spot_loads_no_solver():
    code = "import sys, arena.cli, arena.lab.solve.problem; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
