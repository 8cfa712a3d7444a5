"""Reading an OpenSpiel policy into a table. OpenSpiel itself is never imported."""

import reprlib
from collections.abc import Iterator
from typing import Any

from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.cards import Cards
from arena.protocols.policies import MOVES, TabularBot

_GAMES = {"kuhn_poker": "kuhn", "leduc_poker": "leduc"}
_NO_SUITS = "suit_isomorphism"  # the one parameter that leaves the rules as they are


def from_openspiel(policy: Any, game: Any = None) -> TabularBot:
    """Ask a policy about every information state, and make a bot that plays by the answers."""
    if not hasattr(policy, "action_probabilities"):
        raise ArenaError(
            f"{reprlib.repr(policy)} is not an OpenSpiel policy. "
            "From a solver, give its average_policy()."
        )
    game = _game_of(policy, game)
    deck = GAMES[_our_name(game)].deck
    # Both number the cards from the lowest rank up.
    cards = tuple(dict.fromkeys(x[0] for x in deck)) if _parameters(game).get(_NO_SUITS) else deck
    table: dict[str, list[float]] = {}
    for key, state, moves in _turns(game.new_initial_state(), cards, (), ""):
        if key not in table:
            table[key] = _chances(policy, state, moves)
    try:
        return TabularBot(table)
    except ArenaError as error:
        raise ArenaError(f"The policy cannot be played: {error}") from None


def _game_of(policy: Any, given: Any) -> Any:
    own = getattr(policy, "game", None)  # one that is written in C++ does not know its game
    if not hasattr(game := own if given is None else given, "new_initial_state"):
        raise ArenaError(
            "Give the policy's game too, as in "
            "from_openspiel(policy, pyspiel.load_game('leduc_poker'))."
        )
    if own is not None and _parameters(own) != _parameters(game):
        raise ArenaError(f"The policy was made for {own}, not for {game}.")
    return game


def _our_name(game: Any) -> str:
    """Name the game here that has the same rules."""
    kind = game.get_type()
    if kind.short_name not in _GAMES:
        raise ArenaError(f"A policy must be for {' or '.join(_GAMES)}, not {kind.short_name}.")
    for name, value in _parameters(game).items():
        if name != _NO_SUITS and value != (usual := kind.parameter_specification[name]):
            raise ArenaError(
                f"The policy is for {kind.short_name} with {name}={value}, "
                f"and the arena plays it only with {name}={usual}."
            )
    return _GAMES[kind.short_name]


def _parameters(game: Any) -> dict[str, Any]:
    return {**game.get_type().parameter_specification, **game.get_parameters()}


def _turns(
    state: Any, cards: Cards, dealt: Cards, betting: str
) -> Iterator[tuple[str, Any, dict[int, str]]]:
    """Yield each state at which a player acts, with its key and what each action's number means."""
    if state.is_chance_node():
        for card in state.legal_actions():
            line = betting and f"{betting}/"
            yield from _turns(state.child(card), cards, (*dealt, cards[card]), line)
    elif not state.is_terminal():
        # In both games the legal actions run from the meekest, and a fold needs a bet to face.
        meanings = MOVES if betting.endswith("r") else MOVES[1:]
        moves = dict(zip(state.legal_actions(), meanings, strict=False))
        yield f"{dealt[state.current_player()]}{''.join(dealt[2:])}:{betting}", state, moves
        for action, move in moves.items():
            yield from _turns(state.child(action), cards, dealt, betting + move[0])


def _chances(policy: Any, state: Any, moves: dict[int, str]) -> list[float]:
    lack = (
        f"The policy has no answer at {state.information_state_string()!r}. "
        f"Was it made for {state.get_game()}, and for both players?"
    )
    try:
        given = policy.action_probabilities(state)
    except (LookupError, RuntimeError) as error:  # pyspiel.SpielError is a RuntimeError
        raise ArenaError(lack) from error
    if not given:
        raise ArenaError(lack)
    chances = {move: float(given.get(action, 0)) for action, move in moves.items()}
    return [chances.get(move, 0.0) for move in MOVES]
