"""OpenSpiel's Leduc and Kuhn, as the answers to test against."""

import numpy as np
import pyspiel

from arena.games.leduc import DECK
from solvers.leduc import NO_BOARD, Spot

MOVES = {"leduc_poker": "fcr", "kuhn_poker": "cr"}


def states_of(name):
    """Every state at which no card is due, with the players' cards and the spot."""

    def below(state, cards, betting):
        if not state.is_chance_node():
            yield state, cards[:2], Spot(betting, cards[2] if cards[2:] else NO_BOARD)
        for action in state.legal_actions():
            if state.is_chance_node():
                yield from below(
                    state.child(action), (*cards, action), betting + "/" * bool(betting)
                )
            else:
                yield from below(
                    state.child(action), cards, betting + move_of(name, action, betting)
                )

    return below(pyspiel.load_game(name).new_initial_state(), (), "")


def move_of(name, action, betting):
    """Kuhn's pass and bet are a fold and a call when there is a bet to face."""
    return ("fc" if name == "kuhn_poker" and betting.endswith("r") else MOVES[name])[action]


def policy_of(name, chance_of):
    """`chance_of(card, spot, move)` is the strategy."""
    return {
        state.information_state_string(): [
            (action, chance_of(cards[state.current_player()], spot, move_of(name, action, spot[0])))
            for action in state.legal_actions()
        ]
        for state, cards, spot in states_of(name)
        if not state.is_terminal()
    }


def exploitability_of(name, chance_of):
    return pyspiel.exploitability(pyspiel.load_game(name), policy_of(name, chance_of))


def exploitability_of_file(policy):
    def chance_of(card, spot, move):
        board = "" if spot.board == NO_BOARD else DECK[spot.board][0]
        return policy[f"{DECK[card][0]}{board}:{spot.betting}"]["fcr".index(move)]

    return exploitability_of("leduc_poker", chance_of)


def random_strategy(game, seed):
    tree, spots = game.whole
    strategy, rng = np.ones((len(spots), len(game.ranks))), np.random.default_rng(seed)
    for children in map(tree.children, tree.turns()):
        strategy[children] = rng.dirichlet(np.ones(len(spots[children])), len(game.ranks)).T
    return strategy
