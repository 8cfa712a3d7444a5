"""Finishing in Python a filter that SQL can only narrow."""

from storage.backend import Browser
from storage.conditions import SAME_HAND, SEAT_KEY, Conditions
from storage.filters import HandFilter

# What a `Sieve` is given, from `hands` joined to `seats`.
SIFTED_COLUMNS = (
    f"hands.moves, seats.position, (SELECT max(position) {SAME_HAND}), seats.cards, hands.board"
)


def sifted(browser: Browser, where: HandFilter, within: str) -> HandFilter:
    """Give a filter the list of the seats that pass its sieve, in the hands that meet `within`."""
    if not (sieve := where.sieve):
        return where
    sql = Conditions(where, browser.dialect)
    query = (
        f"SELECT {SEAT_KEY}, {SIFTED_COLUMNS}"
        f" FROM hands {browser.dialect.join} seats ON seats.hand_id = hands.id"
        f" WHERE {within} AND {sql.on_seats()}"
    )
    rows = browser.stream(query, **sql.values)
    return where._replace(seats=frozenset(key for key, *seat in rows if sieve.passes(*seat)))
