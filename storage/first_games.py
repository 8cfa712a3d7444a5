"""The games that a database of revision 0001 can hold, which it does not describe itself.

Migration 0002 stores these descriptions, so like a migration this file must never change.
"""

from storage.records import GameRecord

_TABLES = (
    "BB BTN",
    "SB BB BTN",
    "SB BB CO BTN",
    "SB BB HJ CO BTN",
    "SB BB UTG HJ CO BTN",
    "SB BB UTG LJ HJ CO BTN",
    "SB BB UTG UTG+1 LJ HJ CO BTN",
    "SB BB UTG UTG+1 UTG+2 LJ HJ CO BTN",
    "SB BB UTG UTG+1 UTG+2 UTG+3 LJ HJ CO BTN",
)
_HOLDEM = GameRecord(
    name="holdem",
    title="no-limit hold'em",
    unit="big blinds",
    is_banked=False,
    streets=("preflop", "flop", "turn", "river"),
    kinds=("fold", "check", "call", "bet", "raise"),
    positions={len(names): tuple(names) for names in map(str.split, _TABLES)},
    details={},
)
_LIMIT = _HOLDEM._replace(name="limit", title="fixed-limit hold'em")
_LEDUC = _HOLDEM._replace(
    name="leduc",
    title="Leduc poker",
    unit="chips",
    streets=("preflop", "flop"),
    positions={2: ("first", "second")},
)
_BLACKJACK = _HOLDEM._replace(
    name="blackjack",
    title="blackjack",
    unit="stakes",
    is_banked=True,
    streets=("draw",),
    kinds=(*_HOLDEM.kinds, "hit", "stand"),
    positions={1: ("first",), 2: ("first", "second")},
)

FIRST_GAMES = {game.name: game for game in (_HOLDEM, _LIMIT, _LEDUC, _BLACKJACK)}
