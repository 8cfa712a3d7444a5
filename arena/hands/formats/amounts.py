"""Stored chips in the units of the file that they came from."""

from decimal import Decimal

from storage.records import StoredHand


def in_units(chips: float, stored: StoredHand) -> int | Decimal:
    """Convert chips to the file's units exactly, as an int if the amount is whole."""
    if stored.details is None and isinstance(chips, int):
        return chips
    amount = Decimal(str(chips)) * Decimal((stored.details or {}).get("chip", 1))
    return int(amount) if amount == int(amount) else amount.normalize()
