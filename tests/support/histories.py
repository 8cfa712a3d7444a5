"""A small PHH hand, and ways to vary it and to see what an import made of it."""

import json
from pathlib import Path

from tests.support.commands import sql

PLURIBUS = Path(__file__).parents[3] / "shared/data/pluribus.phhs"

SPLIT_POT = """
variant = 'NT'
antes = [0, 0, 0]
blinds_or_straddles = [5, 10, 0]
min_bet = 10
starting_stacks = [100, 100, 100]
actions = [
  'd dh p1 7c2d', 'd dh p2 AsKd', 'd dh p3 AhKc', 'p3 cc', 'p1 f', 'p2 cc',
  'd db Ad9h8s', 'p2 cc', 'p3 cc', 'd db 4c', 'p2 cbr 10', 'p3 cc',
  'd db 3d', 'p2 cc', 'p3 cc', 'p2 sm AsKd', 'p3 sm AhKc',
]
players = ['Zoë', 'José', 'Łukasz']
finishing_stacks = [95, 103, 102]
"""


def heads_up(actions, stacks="1000, 1000", **fields):
    """A hand with blinds of 5/10. Its actions are separated by commas."""
    lines = [
        "variant = 'NT'",
        "antes = [0, 0]",
        "blinds_or_straddles = [5, 10]",
        "min_bet = 10",
        f"starting_stacks = [{stacks}]",
        f"actions = {actions.split(', ')}",
        *(f"{name} = {value}" for name, value in fields.items()),
    ]
    return "".join(f"\n{line}" for line in lines) + "\n"


def edited(*edits, text=SPLIT_POT):
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return text


def write_hands(name, *hands):
    sections = (f"[{number}]{hand}" for number, hand in enumerate(hands, 1))
    Path(name).write_text("".join(sections), encoding="utf-8")
    return name


def stored_hands(db=None):
    """Everything that is stored about each seat of each hand, free of ids."""
    return sorted(
        sql(
            "SELECT game, deal, big_blind, board, street, pot, showdown, all_in, moves, position,"
            " label, stack, blind, ante, cards, won FROM hands"
            " JOIN matches ON matches.id = match_id JOIN seats ON hand_id = hands.id"
            " JOIN entries ON entries.id = entry_id",
            db=db,
        ),
        key=json.dumps,
    )
