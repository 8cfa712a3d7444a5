"""A filter as SQL text for a `Browser`. It names tables in full, so those must not be aliased."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any

from storage.dialect import Dialect
from storage.filters import ANY_FAULT, NO_VERSION, HandFilter, Holdings
from storage.records import CODES

SAME_HAND = "FROM seats AS other WHERE other.hand_id = seats.hand_id"
SEAT_KEY = "seats.hand_id * 10 + seats.position"


class Conditions:
    """A filter as conditions in SQL, with the `values` that they need.

    Those on hands and seats are for one game, which the filter must name if it has meanings.
    If every hand has the same `big_blind`, a seat's result can be judged without reading its hand.
    """

    def __init__(self, where: HandFilter, dialect: Dialect, big_blind: int | None = None) -> None:
        self._where, self._dialect = where, dialect
        self.values: dict[str, Any] = {}
        self.pot = in_big_blinds("hands.pot", big_blind)
        self.result = in_big_blinds("seats.won", big_blind)

    def value(self, value: object) -> str:
        """Keep a value, and return what stands for it in the text."""
        self.values[name := f"value_{len(self.values)}"] = value
        return f"${name}"

    def on_matches(self) -> str:
        """Write the condition on `matches` that may hold such hands. The other two include it."""
        return all_of(self.match_terms())

    def on_hands(self) -> str:
        """Write the condition on `hands`: that they match, with at least one matching seat."""
        return all_of([*self._in_such_a_match(), *self.matching_hand_terms()])

    def on_seats(self) -> str:
        """Write the condition on `hands` joined to `seats`.

        All seats match if none is described.
        """
        return all_of([*self._in_such_a_match(), *self.hand_terms(), *self.seat_terms()])

    def match_terms(self) -> Iterator[str]:
        where = self._where
        if where.event is not None:
            yield f"matches.event_id = {self.value(where.event)}"
        if where.matches is not None:
            yield f"matches.id {self._among(where.matches)}"
        if where.after_match is not None:
            yield f"matches.id > {self.value(where.after_match)}"
        if where.still_counting:
            yield (
                "NOT EXISTS (SELECT 1 FROM match_seats JOIN entries ON entries.id = entry_id"
                " WHERE match_seats.match_id = matches.id AND entries.superseded)"
            )
        if where.game is not None:
            yield f"matches.game = {self.value(where.game)}"
        if where.meanings is not None:
            yield f"matches.game {self._among(each.game.name for each in where.meanings)}"
        if lineup := " AND ".join(self._lineup_terms()):
            yield f"(matches.lineup_id IS NULL OR {lineup})"  # an import's players come and go

    def hand_terms(self) -> Iterator[str]:
        where = self._where
        if where.all_in is not None:
            yield "hands.all_in" if where.all_in else "NOT hands.all_in"
        for street in self._earlier_streets():
            yield f"hands.street != {self.value(street)}"
        if pattern := self._move_pattern():
            yield self._dialect.has_pattern.format("hands.moves", pattern)
        if where.showdown or (where.showdown is not None and not where.describes_a_seat):
            yield "hands.showdown" if where.showdown else "NOT hands.showdown"
        if where.min_pot is not None:
            yield f"{self.pot} >= {self.value(where.min_pot)}"
        if where.max_pot is not None:
            yield f"{self.pot} <= {self.value(where.max_pot)}"

    def matching_hand_terms(self) -> Iterator[str]:
        """Yield the conditions on a hand, and that one of its seats matches."""
        yield from self.hand_terms()
        if seat := " AND ".join(self.seat_terms()):
            yield f"EXISTS (SELECT 1 FROM seats WHERE seats.hand_id = hands.id AND {seat})"

    def seat_terms(self) -> Iterator[str]:
        """Yield the conditions on a seat, the cheapest first."""
        where, meaning = self._where, self._where.meaning
        if not where.describes_a_seat:
            return
        if where.bot is not None:
            yield self._is_called("seats", where.bot)
        if where.version is not None:
            yield self._has_version("seats", where.version)
        if where.seats is not None:
            yield f"{SEAT_KEY} {self._among(where.seats)}"
        if where.min_result is not None:
            yield f"{self.result} >= {self.value(where.min_result)}"
        if where.max_result is not None:
            yield f"{self.result} <= {self.value(where.max_result)}"
        if meaning and meaning.cards:
            yield f"({' OR '.join(self._holding_terms(meaning.cards))})"
        if meaning and not meaning.sieve and (earlier := self._earlier_streets()):
            yield f"NOT {self._folded_before(meaning.game.first_street + len(earlier))}"
        if where.showdown is not None:
            folded = self._folded_before(CODES)
            yield f"NOT {folded}" if where.showdown else f"(NOT hands.showdown OR {folded})"
        if meaning and meaning.places:
            places = ", ".join(str(players * 10 + position) for players, position in meaning.places)
            yield f"(SELECT max(position) + 1 {SAME_HAND}) * 10 + seats.position IN ({places})"
        if where.opponent is not None:
            yield (
                f"EXISTS (SELECT 1 {SAME_HAND} AND other.position != seats.position"
                f" AND {self._is_called('other', where.opponent)})"
            )
        if where.fault is not None:
            yield (
                "EXISTS (SELECT 1 FROM faults WHERE faults.hand_id = seats.hand_id"
                f" AND faults.position = seats.position AND {self.on_faults()})"
            )

    def on_faults(self) -> str:
        """Write the condition on `faults`: that they are of the filter's kind."""
        return f"{self.value(self._where.fault)} IN (faults.kind, '{ANY_FAULT}')"

    def _earlier_streets(self) -> tuple[str, ...]:
        if (meaning := self._where.meaning) is None or meaning.street is None:
            return ()
        return meaning.game.streets[: meaning.game.streets.index(meaning.street)]

    def _move_pattern(self) -> str:
        """Match the end of the code of the sieve's move, by anyone. A code has no leading zeros."""
        if not ((meaning := self._where.meaning) and meaning.sieve and meaning.sieve.kind):
            return ""
        street = meaning.game.first_street + len(self._earlier_streets()) if meaning.street else 0
        kind = meaning.game.kinds.index(meaning.sieve.kind)
        return f"{street}[0-9]{kind}[],]" if street else f"{kind}[],]"

    def _holding_terms(self, cards: Holdings) -> Iterator[str]:
        if cards.pairs:
            among = self._among(cards.pairs)
            held = [f"substr(seats.cards, {2 * card + 1}, 2)" for card in range(cards.dealt)]
            pairs = map(" || ".join, combinations(held, 2)) if cards.dealt != 2 else ["seats.cards"]
            yield from (f"{pair} {among}" for pair in pairs)
        for group in sorted(cards.groups):
            # Each card, and each rank as often as the group has it, among its cards or by itself.
            letters = "".join(group)
            yield all_of(
                f"length(seats.cards) - length(replace(seats.cards, {self.value(part)}, ''))"
                f" >= {len(part) * letters.count(part)}"
                for part in sorted(set(group))
            )

    def _lineup_terms(self) -> Iterator[str]:
        where = self._where
        seated = "SELECT count(*) FROM match_seats WHERE match_seats.match_id = matches.id"
        copies = 2 if where.bot == where.opponent else 1
        for label in (where.bot, where.opponent):
            if label is not None:
                yield f"({seated} AND {self._is_called('match_seats', label)}) >= {copies}"
        if where.version is not None:
            yield f"({seated} AND {self._has_version('match_seats', where.version)}) > 0"
        if sizes := [size for each in where.meanings or () for size, _ in each.places or ()]:
            yield f"({seated}) >= {min(sizes)}"

    def _in_such_a_match(self) -> Iterator[str]:
        if terms := " AND ".join(self.match_terms()):
            yield f"hands.match_id IN (SELECT id FROM matches WHERE {terms})"

    def _among(self, values: Iterable[Any]) -> str:
        return self._dialect.among.format(self.value(sorted(values)))

    def _is_called(self, table: str, label: str) -> str:
        return f"{table}.entry_id IN (SELECT id FROM entries WHERE label = {self.value(label)})"

    def _has_version(self, table: str, start: str) -> str:
        begins = f"substr(coalesce(version, '{NO_VERSION}'), 1, {len(start)})"
        entries = "SELECT entries.id FROM entries LEFT JOIN bots ON bots.id = bot_id"
        return f"{table}.entry_id IN ({entries} WHERE {begins} = {self.value(start)})"

    def _folded_before(self, street: int) -> str:
        """Whether the seat folded before the street with this code.

        Only a fold's code ends in 0, so most hands need no unpacking.
        """
        has_a_fold = self._dialect.has_pattern.format("hands.moves", "0[],]")
        moves = self._dialect.numbers.format("hands.moves", "move")
        return (
            f"(seats.won <= 0 AND {has_a_fold} AND EXISTS (SELECT 1 FROM {moves}"
            f" WHERE value < {street * 100} AND value % 100 = seats.position * 10))"
        )


def all_of(terms: Iterable[str]) -> str:
    return " AND ".join(terms) or "TRUE"


def in_big_blinds(chips: str, big_blind: int | None = None) -> str:
    """Divide as Python does, and not as PostgreSQL's exact numbers would."""
    return f"CAST({chips} AS DOUBLE PRECISION) / {big_blind or 'hands.big_blind'}"
