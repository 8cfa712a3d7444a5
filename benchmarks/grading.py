"""How often a bot at the pass mark gets a sure verdict, and what a class costs.

`python -m benchmarks.grading`. Simulated results go through the stopping rule of `arena grade`,
and real hands of Kuhn poker, whose exact value is known, through the whole command.
Arguments choose among the parts: `simulated`, `short`, `played` and `cost`.
"""

import logging
import resource
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import binomtest

from arena import grade
from arena.analysis.leaderboards.lead import Lead
from arena.options.grading import HANDS
from arena.tournaments.marking import FEWEST_MATCHES, SHORTEST_MATCH
from arena.tournaments.rounds import LONGEST_MATCH
from arena.tournaments.settings import Settings
from benchmarks.players import tunable
from benchmarks.running import ARENA, print_header, print_row
from benchmarks.tuning import queen_value

RULES = Settings.new({}).rules  # heads-up no-limit hold'em
STACK = 5000  # bb/100: what a deal's result changes by when one of its two hands loses 100 bb
DEVIATION = 500  # bb/100, of one deal
PASS_MARK = 25


def normal(rng, deals):
    return DEVIATION * rng.standard_normal(deals)


def heavy_tails(rng, deals):
    """Student's t with 2 degrees of freedom, whose variance only the stacks keep finite."""
    return np.clip(DEVIATION / 3 * rng.standard_t(2, deals), -STACK, STACK)


def stacked(chance, stacks=1):
    """Make a bot that wins a little on every deal, and by this chance loses it all again."""

    def results(rng, deals):
        return stacks * STACK * (chance - (rng.random(deals) < chance))

    return results


RESULTS = {
    "Normal": normal,
    "Heavy tails": heavy_tails,
    "Loses a stack in 1 deal of 50": stacked(1 / 50),
    "Loses a stack in 1 deal of 500": stacked(1 / 500),
    "Loses both hands' stacks in 1 deal of 50": stacked(1 / 50, 2),
    "Loses both hands' stacks in 1 deal of 500": stacked(1 / 500, 2),
    "Loses both hands' stacks in 1 deal of 2,000": stacked(1 / 2000, 2),
    "Wins both hands' stacks in 1 deal of 500": stacked(1 / 500, -2),
}


def simulated(results, rng, runs, above=0, match_deals=None, deals=HANDS // RULES.seats):
    """Count the verdicts on a bot whose true rate is so far `above` the pass mark."""
    verdicts = Counter()
    for _ in range(runs):
        samples = PASS_MARK + above + results(rng, deals)
        sequence = Lead(RULES, 0, match_deals, PASS_MARK).sequence
        sequence.add(samples.reshape(-1, match_deals or 1).mean(axis=1))
        verdicts[sequence.verdict] += 1
    return verdicts


def played(runs, hands):
    """Count the verdicts on a Kuhn bot whose pass mark is its exact value."""
    verdicts = Counter()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "class")
        folder.mkdir()
        (folder / "queen.py").write_text(
            f"from {tunable.__name__} import Queen\nclass Entry(Queen):\n    act = Queen.act\n"
        )
        options = {
            "against": f"{tunable.__file__}:Stealer",
            "pass_mark": queen_value(),
            "out": Path(scratch, "marks.csv"),
            "feedback": Path(scratch, "feedback"),
            "db": Path(scratch, "arena.db"),
        }
        for seed in range(runs):
            grades = grade(folder, game="kuhn", hands=hands, seed=seed, isolation="none", **options)
            verdicts[grades.marks[0].verdict] += 1
    return verdicts


def share(sure, runs):
    low, high = binomtest(sure, runs).proportion_ci()
    return f"{sure / runs:.1%} ({low:.1%} to {high:.1%})"


def class_cost(entries):
    """Grade a class of starter bots in sandboxes. Returns the command's CPU seconds."""
    with TemporaryDirectory() as folder:
        subprocess.run([ARENA, "new", "starter"], cwd=folder, check=True, capture_output=True)
        Path(folder, "class").mkdir()
        for number in range(entries):
            shutil.copy(Path(folder, "starter.py"), Path(folder, "class", f"Student {number}.py"))
        flags = "--against caller --against equity --hands 400 --workers 1 --seed 1"
        before = busy_seconds()
        command = [ARENA, "grade", "class", *flags.split()]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return busy_seconds() - before


def busy_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def print_simulated(runs=1000):
    rng = np.random.default_rng(1)
    print_header("At the pass mark", "Sure, by deals (95%)", "Sure, by matches (95%)")
    for name, results in RESULTS.items():
        counts = (simulated(results, rng, runs, 0, each) for each in (None, LONGEST_MATCH))
        print_row(name, *(share(runs - each["undecided"], runs) for each in counts))
    print_header("Above the pass mark by", "Passes, by deals", "Passes, by matches")
    for above in (10, 20, 40):
        counts = (simulated(normal, rng, runs // 4, above, each) for each in (None, LONGEST_MATCH))
        print_row(above, *(f"{each['better'] / each.total():.0%}" for each in counts))


def print_short(runs=1000, lengths=(SHORTEST_MATCH, 50, 100)):
    """Do the same where a low cap has cut the matches short."""
    rng = np.random.default_rng(1)
    print_header("At the pass mark", *(f"Sure, by matches of {each} (95%)" for each in lengths))
    for name, results in RESULTS.items():
        counts = (simulated(results, rng, runs, 0, each, each * FEWEST_MATCHES) for each in lengths)
        print_row(name, *(share(runs - each["undecided"], runs) for each in counts))


def print_played(runs=100, hands=4000):
    logging.getLogger("arena").setLevel(logging.ERROR)  # this bot needs no sandbox
    print_header("Played at the pass mark", "Runs", "Sure (95%)")
    print_row(f"Kuhn, {hands:,} hands", runs, share(runs - played(runs, hands)["unsure"], runs))


def print_cost():
    class_cost(1)  # so that no compiling is timed
    few, many = map(class_cost, (15, 60))
    print_header("Class", "CPU seconds", "Over that of 15 entries")
    print_row("60 entries", f"{many:.0f}", f"{many / few:.1f}")


PARTS = {
    "simulated": print_simulated,
    "short": print_short,
    "played": print_played,
    "cost": print_cost,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
