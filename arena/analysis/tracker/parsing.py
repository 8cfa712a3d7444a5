"""From the text of a stored batch to arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.games.cards import CARD_NUMBERS
from solvers.kernels import kernel
from storage.batches import Batch

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Letters = NDArray[np.uint8]

UNKNOWN_CARD, NO_CARD = -1, -2

_COMMA, _MINUS, _ZERO, _NINE, _CLOSING = b",-09]"
_CARD_NUMBERS = np.full((128, 128), UNKNOWN_CARD, np.int8)  # by the letters of rank and suit
for _card, _number in CARD_NUMBERS.items():
    _CARD_NUMBERS[ord(_card[0]), ord(_card[1])] = _number


class Hands(NamedTuple):
    id: Integers
    big_blind: Integers
    deal: Integers
    pot: Integers
    showdown: Integers
    board: Integers  # [hands, 5]
    first_moves: Integers  # [hands + 1]: where each hand's moves begin
    moves: Integers  # their codes, end to end


class Seats(NamedTuple):
    """A batch's seats, in order of hand, then position."""

    position: Integers
    stack: Integers
    blind: Integers
    ante: Integers
    entry: Integers
    chosen: Integers
    won: Floats
    hole: Integers  # [seats, 2]: the first two cards


def parsed(batch: Batch) -> tuple[Hands, Seats]:
    hands, seats = batch.pot.count(",") + 1, batch.entry.count(",") + 1
    ids = numbers_in(batch.id, hands) + (0 if "," in batch.id else np.arange(hands))
    of_hands = (batch.big_blind, batch.deal, batch.pot, batch.showdown)
    of_seats = (batch.position, batch.stack, batch.blind, batch.ante, batch.entry, batch.chosen)
    won = np.fromstring(batch.won, sep=",") if "." in batch.won else numbers_in(batch.won, seats)
    return (
        Hands._make(
            [
                ids,
                *(numbers_in(column, hands) for column in of_hands),
                _cards(_letters(batch.board), _CARD_NUMBERS, hands, 5),
                *_moves(_letters(batch.moves), hands),
            ]
        ),
        Seats._make(
            [
                *(numbers_in(column, seats) for column in of_seats),
                won.astype(float),
                _cards(_letters(batch.cards), _CARD_NUMBERS, seats, 2),
            ]
        ),
    )


def numbers_in(column: str, rows: int) -> Integers:
    """Read a column of integers, repeating them if there are fewer than `rows`."""
    return _numbers(_letters(column), rows)


def _letters(column: str) -> Letters:
    return np.frombuffer(f"{column},".encode(), np.uint8)


@kernel(nogil=True)
def _numbers(letters: Letters, rows: int) -> Integers:
    numbers = np.empty(rows, np.int64)
    count, number, sign = 0, 0, 1
    for letter in letters:
        if letter == _COMMA and count < rows:
            numbers[count] = sign * number
            count, number, sign = count + 1, 0, 1
        elif letter == _MINUS:
            sign = -1
        else:
            number = 10 * number + letter - _ZERO
    for row in range(count, rows):
        numbers[row] = numbers[row - count]
    return numbers


@kernel(nogil=True)
def _cards(letters: Letters, numbers: NDArray[np.int8], rows: int, width: int) -> Integers:
    """Read the first `width` cards of each row, as [rows, width]."""
    cards = np.full((rows, width), NO_CARD)
    at = row = place = 0
    while at < len(letters) and row < rows:
        if letters[at] == _COMMA:
            at, row, place = at + 1, row + 1, 0
            continue
        if place < width:
            cards[row, place] = numbers[letters[at] & 127, letters[at + 1] & 127]
        at, place = at + 2, place + 1
    return cards


@kernel(nogil=True)
def _moves(letters: Letters, hands: int) -> tuple[Integers, Integers]:
    """Read a JSON array for each hand. Return where each begins [hands + 1], and all the codes."""
    firsts, codes = np.zeros(hands + 1, np.int64), np.empty(len(letters) // 2, np.int64)
    hand = count = code = digits = 0
    for letter in letters:
        if _ZERO <= letter <= _NINE:
            code, digits = 10 * code + letter - _ZERO, digits + 1
            continue
        if digits:
            codes[count] = code
            count, code, digits = count + 1, 0, 0
        if letter == _CLOSING and hand < hands:
            hand += 1
            firsts[hand] = count
    return firsts, codes[:count]
