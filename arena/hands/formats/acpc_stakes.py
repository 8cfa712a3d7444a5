"""The stakes of an ACPC log, which its hands do not state."""

import re
from collections import Counter
from collections.abc import Iterable

from arena.errors import ArenaError
from arena.games.rules import Rules

_COMMENT = re.compile(
    r"# *arena: (\w+), (\d{1,2}) seats, blinds (\d{1,15})/(\d{1,15}), stacks (\d{1,15})"
)
_ALL_IN = re.compile(r"r(\d+)[cf]+/+$")  # nobody acts on the streets after it


def comment_of(rules: Rules) -> str:
    """Write the line in which our own logs state their stakes. Other readers pass over it."""
    return f"# arena: {describe(rules)}"


def describe(rules: Rules) -> str:
    blinds = f"{rules.small_blind}/{rules.big_blind}"
    return f"{rules.game}, {rules.seats} seats, blinds {blinds}, stacks {rules.stack}"


def rules_in(comment: str) -> Rules | None:
    if not (found := _COMMENT.match(comment)):
        return None
    seats, small_blind, big_blind, stack = map(int, found.groups()[1:])
    rules = Rules(found[1], seats, stack, small_blind, big_blind, 0)
    rules.check()
    return rules


def assumed_rules(hands: Iterable[tuple[str, list[str]]]) -> Rules:
    """Work out which competition game this is, from each hand's betting and results.

    Most hands would fit the wrong stakes too, and be stored wrongly. So this refuses the whole log
    if it shows a blind or a stack that the game does not have, more often than damage explains.
    """
    sizes: Counter[int] = Counter()
    raises: Counter[str] = Counter()
    blinds: Counter[str] = Counter()
    stacks: Counter[str] = Counter()
    for betting, results in hands:
        sizes[len(results)] += 1
        if "r" not in betting:
            blinds.update({won[1:] for won in results if won.startswith("-")})
        else:
            raises["holdem" if re.search(r"r\d", betting) else "limit"] += 1
            stacks.update(_ALL_IN.findall(betting))

    seats = max(sizes, key=sizes.__getitem__, default=2)
    if raises["limit"] > raises["holdem"] or (not raises and blinds.keys() & {"5", "10"}):
        rules = Rules("limit", seats, 100 * 10, 5, 10, 0)
    else:
        rules = Rules("holdem", seats, 10_000 if seats == 6 else 20_000, 50, 100, 0)
    for what, seen, expected in (
        ("a blind", blinds, (rules.small_blind, rules.big_blind)),
        ("a stack", stacks, (rules.stack,)),
    ):
        for amount, count in seen.most_common():
            is_usual = count > max(1, seen.total() / 20)
            if is_usual and amount.isdecimal() and float(amount) not in (0, *expected):
                raise ArenaError(
                    f"its hands show {what} of {amount[:20]}, so it is not the competition's game "
                    f"({describe(rules)}). Give its definition with --game-file."
                )
    return rules
