import numpy as np
import pytest

from solvers.cfr import solve
from solvers.leduc import KUHN, LEDUC, SUITED_LEDUC, Spot, equilibrium, pair_values
from solvers.values import best_response, exploitability, winnings
from tests.support.leduc import exploitability_of, random_strategy


@pytest.mark.slow
@pytest.mark.parametrize("method", ["dcfr", "cfr+"])
@pytest.mark.parametrize(("game", "value"), [(KUHN, -1 / 18), (LEDUC, -0.085606)])
def test_it_finds_the_games_value_and_stops_at_its_target(game, value, method):
    tree, _ = game.whole
    solution = solve(tree, game.matchups, np.ones((2, 3)), 10**6, target=1e-6, method=method)
    assert solution.iterations < 10**6
    assert winnings(tree, game.matchups, solution.strategy, 0) == pytest.approx(value, abs=2e-6)
    truth = exploitability(tree, game.matchups, solution.strategy)
    assert solution.exploitability == pytest.approx(truth, abs=1e-10)
    assert 0 <= truth <= 1e-6


@pytest.mark.parametrize(("game", "uniform"), [(KUHN, 0.458333), (LEDUC, 2.373611)])
def test_one_iteration_leaves_the_uniform_strategy(game, uniform):
    solution = solve(game.whole[0], game.matchups, np.ones((2, 3)), 1)
    assert (solution.iterations, solution.exploitability) == (1, pytest.approx(uniform, abs=1e-6))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("game", [KUHN, LEDUC, SUITED_LEDUC])
def test_best_responses_agree_with_openspiels(game, seed):
    (tree, spots), strategy = game.whole, random_strategy(game, seed)
    by_spot = dict(zip(spots, strategy, strict=True))

    def chance_of(card, spot, move):
        after = spot._replace(betting=spot.betting + move)
        return (
            by_spot[after.by_rank(SUITED_LEDUC.ranks)][card // 2]
            if game is LEDUC
            else by_spot[after][card]
        )

    truth = exploitability_of("kuhn_poker" if game is KUHN else "leduc_poker", chance_of)
    assert exploitability(tree, game.matchups, strategy) == pytest.approx(truth, abs=1e-9)
    responses = [best_response(tree, game.matchups, strategy, player) for player in range(2)]
    won = [winnings(tree, game.matchups, each, player) for player, each in enumerate(responses)]
    assert np.mean(won) == pytest.approx(truth, abs=1e-9)


def test_the_values_of_pairs_of_hands_add_up_to_the_games():
    at_the_start = pair_values(LEDUC, equilibrium(LEDUC))[Spot()]
    assert np.sum(at_the_start * LEDUC.matchups.chances[-1]) == pytest.approx(-0.085606, abs=2e-5)
