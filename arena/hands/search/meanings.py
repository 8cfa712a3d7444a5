"""What the street, position, cards and decision of a search mean in each game."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.game import FLOP_STREETS
from arena.games.positions import (
    POSITIONS,
    SECOND_NAMES,
    TABLE_SIZES,
    places_called,
    position_names,
)
from arena.hands.search.situations import Situation
from arena.hands.search.typed_cards import holdem_cards, holdings_in
from arena.options.values import choice
from storage.filters import Meaning
from storage.records import GameRecord

# Names that a search may always use, even if no stored game has them.
USUAL_POSITIONS = (*POSITIONS, "first", "second")
ONLY = " only"  # after a position's name, it leaves out the seats that have that as a second name


def meanings_of(
    given: Mapping[str, Any], games: Collection[GameRecord], meant: GameRecord | None
) -> tuple[Meaning, ...] | None:
    """Read these filters in each stored game that they fit. They must fit the one that is `meant`.

    With none of those filters, return None.
    """
    known = [*games, meant] if meant else games
    streets = [*FLOP_STREETS, *(name for game in known for name in game.streets)]
    positions = [*USUAL_POSITIONS, *(name for game in known for name in positions_of(game))]
    street = choice("street", given.get("street"), dict.fromkeys(streets))
    typed: Any = given.get("position")
    only = ONLY if str(typed).lower().endswith(ONLY) else ""
    position = choice("position", typed[: -len(only)] if only else typed, dict.fromkeys(positions))
    position = position and position + only
    if (cards := given.get("cards")) is not None:
        cards = ",".join(map(str, cards)) if isinstance(cards, list | tuple) else str(cards)
    situation = Situation.of(given)
    if street is position is cards is None and not situation:
        return None
    if meant:
        _meaning(meant, street, position, cards, situation)
    meanings = []
    for game in games:
        with suppress(ArenaError):
            meanings.append(_meaning(game, street, position, cards, situation))
    if cards is not None and not (meanings or meant):
        _check_cards(cards, [game for game in games if not game.is_banked])
    if situation and situation.action and not any(situation.action in x.kinds for x in known):
        choice("action", situation.action, dict.fromkeys(kind for x in known for kind in x.kinds))
    return tuple(meanings)


def positions_of(game: GameRecord) -> tuple[str, ...]:
    """List the names of a game's positions at any table, in the order in which they first act."""
    if _has_poker_positions(game):
        return POSITIONS
    return tuple(dict.fromkeys(name for names in game.positions.values() for name in names))


def exact_position(name: str) -> str:
    """Write the filter for the seats that have this name, and not just as their second."""
    return name + ONLY if name in SECOND_NAMES else name


def _meaning(
    game: GameRecord,
    street: str | None,
    position: str | None,
    cards: str | None,
    situation: Situation | None,
) -> Meaning:
    """Raise `ArenaError` if the filters mean nothing in this game."""
    if game.is_banked and (cards is not None or street):
        name = "street" if cards is None else "cards"
        raise ArenaError(f"The filter {name} is for poker, and means nothing in {game.name}.")
    street = street and _in_game("street", street, game, game.streets)
    return Meaning(
        game,
        street,
        _places(game, position) if position else None,
        None if cards is None else holdings_in(GAMES[game.name], cards),
        situation.sieve(game, street) if situation else None,
    )


def _places(game: GameRecord, position: str) -> frozenset[tuple[int, int]]:
    name = _in_game("position", position.removesuffix(ONLY), game, positions_of(game))
    if _has_poker_positions(game) and not position.endswith(ONLY):
        return places_called(name)
    tables = game.positions.items()
    return frozenset(
        (size, at) for size, names in tables for at in range(size) if names[at] == name
    )


def _in_game(what: str, word: str, game: GameRecord, names: Collection[str]) -> str:
    for name in names:
        if name.lower() == word.lower():
            return name
    raise ArenaError(f"The {what} {word} is not in {game.name}. Choose from: {', '.join(names)}.")


def _has_poker_positions(game: GameRecord) -> bool:
    return game.positions == {size: position_names(size) for size in TABLE_SIZES}


def _check_cards(cards: str, games: Collection[GameRecord]) -> None:
    """Refuse cards that are no range, and that none of these games can read either."""
    refusals = []
    for game in games:
        try:
            holdings_in(GAMES[game.name], cards)
        except ArenaError as error:
            refusals.append(error)
    if len(refusals) == len(games):
        try:
            holdem_cards(cards)
        except ArenaError as error:
            raise refusals[0] if len(games) == 1 else error from None
