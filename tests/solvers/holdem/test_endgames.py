from functools import cache

import numpy as np
import pytest
from phevaluator import evaluate_cards

from solvers.holdem.betting import Menu, Spot
from solvers.holdem.endgames import Endgame, has_more_nodes_than
from solvers.holdem.exact_rivers import ExactRivers
from solvers.holdem.hands import CARDS
from solvers.holdem.rivers import Rivers
from solvers.regrets import strategy_of
from solvers.tree import FOLD, LEAF, SHOWDOWN
from tests.support.ranges import numbers, ranges_of

pytestmark = pytest.mark.slow

ALL_IN, TWO_SIZES = Menu(()), Menu(((0.5, 1), (1,)))
NARROW = ranges_of("KhKc, AdQd, Td8d:0.5, 6s5s", "AhKh, AdKd, 9s8s, JdTd:0.3")


def node_at(game, *line):
    return [spot.line for spot in game.spots].index(line)


def chance_of(game, solution, line, hands):
    weights = game.board.narrowed(ranges_of(hands))[0]
    return np.average(solution.strategy[node_at(game, *line)], weights=weights)


def first_players_value(solution):
    best = (solution.reach[:, 0] * solution.values[:, 0]).sum(axis=1)
    return (best[0] - best[1]) / 2


@pytest.mark.parametrize("bet", [50, 100, 300])
def test_nuts_or_air_against_a_bluff_catcher(bet):
    ranges = ranges_of("AA, 33", "QQ")
    game = Endgame(numbers("Ks9d7d2c5h"), Spot(100, bet, 1), ALL_IN, ranges)
    solution, bluffs = game.solve(0, 1000), bet / (100 + bet)
    assert chance_of(game, solution, [bet], "AA") == pytest.approx(1, abs=0.005)
    assert chance_of(game, solution, [bet], "33") == pytest.approx(bluffs, abs=0.005)
    assert chance_of(game, solution, [bet, bet], "QQ") == pytest.approx(1 - bluffs, abs=0.005)
    assert first_players_value(solution) == pytest.approx(50 * bluffs, abs=0.05)
    assert 0 <= solution.exploitability < 0.05


def test_nuts_or_air_over_two_streets():
    """Four aces stay the nuts. Two pot-sized bets carry (3/2)² - 1 bluffs for each of them."""
    ranges = ranges_of("AdAc, 3d2c, 3c2d, 3h2s", "KdKc")
    game = Endgame(numbers("AsAhKs9h"), Spot(100, 400, 1), Menu(((1,),)), ranges)
    solution = game.solve(0.3, 400)
    assert solution.exploitability <= 0.3
    assert chance_of(game, solution, [100], "3d2c, 3c2d, 3h2s") == pytest.approx(1.25 / 3, abs=0.02)
    assert first_players_value(solution) == pytest.approx(100 * 2.25 / 4 - 50, abs=0.3)


def best_by_brute_force(tree, node, player, chances, hole, rivals, at_the_end):
    """What one hand wins from {rival: reach}, with `chances(node, rival)` as their strategy."""
    kind, children = tree.kinds[node], range(*tree.offspring[node : node + 2])
    if kind == FOLD:
        return sum(rivals.values()) * tree.stakes[node] * (-1 if player else 1)
    if kind in (SHOWDOWN, LEAF):
        return at_the_end(node, rivals)
    values = []
    for child in children:
        there = {x: w * (1 if kind == player else chances(child, x)) for x, w in rivals.items()}
        values.append(best_by_brute_force(tree, child, player, chances, hole, there, at_the_end))
    return max(values) if kind == player else sum(values)


def exploitability_by_brute_force(game, solution, forest, river_chances):
    board, leaves = game.board, np.flatnonzero(game.tree.kinds == LEAF).tolist()
    holes = [set(cards) for cards in CARDS[board.hands].tolist()]
    rank = cache(lambda hand, card: -evaluate_cards(*board.cards, card, *holes[hand]))

    def wins(player, hand):
        def shown(stake, card, rivals):
            return stake * sum(
                w * np.sign(rank(hand, card) - rank(x, card)) for x, w in rivals.items()
            )

        def on_a_river(node, card, rivals):
            if node not in leaves:
                return shown(game.tree.stakes[node], card, rivals)
            return best_by_brute_force(
                *(forest, leaves.index(node), player, river_chances(card), hand, rivals),
                lambda end, there: shown(forest.stakes[end], card, there),
            )

        def on_the_rivers(node, rivals):
            return (
                sum(
                    on_a_river(
                        node, card, {x: w for x, w in rivals.items() if card not in holes[x]}
                    )
                    for card in {*board.unseen} - holes[hand]
                )
                / 44
            )

        theirs = solution.reach[1 - player, 0]
        rivals = {x: theirs[x] for x in np.flatnonzero(theirs) if not holes[x] & holes[hand]}
        chances = solution.strategy.item
        return best_by_brute_force(game.tree, 0, player, chances, hand, rivals, on_the_rivers)

    held = np.argwhere(solution.reach[:, 0])
    return sum(solution.reach[player, 0, hand] * wins(player, hand) for player, hand in held) / 2


def test_the_true_exploitability_of_bucketed_rivers():
    game = Endgame(numbers("Ks9d7d2c"), Spot(100, 250, 1), Menu(((0.5,),)), NARROW)
    solution, rivers = game.solve_in_buckets(20)
    mean_reach = np.hstack(rivers._play.learnt[2]).take(rivers._rows, axis=0)
    strategy = strategy_of(rivers.tree, mean_reach)

    def chances_on(card):
        slots = rivers._by_hand[game.board.unseen.index(card)]
        return lambda node, hand: strategy[node, slots[hand]]

    expected = exploitability_by_brute_force(game, solution, rivers.tree, chances_on)
    assert game.judged(solution, rivers).exploitability == pytest.approx(expected, abs=1e-3)


def test_the_true_exploitability_of_exact_rivers():
    game = Endgame(numbers("Ks9d7d2c"), Spot(100, 250, 1), Menu(((0.5,),)), NARROW)
    forest = game.solve_in_buckets(1)[1].tree
    rivers = ExactRivers(game.board, forest, game.board.narrowed(NARROW))
    solution = game._solve_exactly(rivers, 0, 15)

    @cache
    def chances_on(card):
        river = rivers._rivers[game.board.unseen.index(card)]
        strategy, held = strategy_of(forest, river._mean_reach), river.held.tolist()
        return lambda node, hand: strategy[node, held.index(hand)]

    expected = exploitability_by_brute_force(game, solution, forest, chances_on)
    assert solution.exploitability == pytest.approx(expected, abs=1e-3)


def test_buckets_add_what_betting_adds_on_exact_rivers():
    everything = ranges_of("any", "any")
    game = Endgame(numbers("Ks9d7d2c"), Spot(100, 100, 1), ALL_IN, everything)
    turn, end = game.board, game.spots[node_at(game, 0, 0)]
    reach = turn.dealt(turn.narrowed(everything))[:, None]
    rough = Rivers(turn, [end], reach[:, 0], ALL_IN)
    exact = ExactRivers(turn, rough.tree, reach[:, 0])
    for iteration in range(1, 41):
        for player in range(2):
            added, values = rough(player, reach), exact.update(player, reach, iteration)
    truly_added = values - 50 * turn.shown(reach[0])
    assert abs(added - truly_added).mean() < 0.15 * abs(truly_added).mean()


def test_full_ranges_and_two_sizes_reach_their_targets_in_100_iterations():
    spot = Spot(100, 400, 10), TWO_SIZES, ranges_of("any", "any")
    river, turn = Endgame(numbers("Ks9d7d2c3h"), *spot), Endgame(numbers("Ks9d7d2c"), *spot)
    assert 0 < river.solve(0.5, 100).exploitability <= 0.5
    assert 0 < turn.judged(*turn.solve_in_buckets(100)).exploitability <= 1.5


def test_nodes_are_counted_without_building_the_tree():
    root = Spot(100, 400, 10)
    game = Endgame(numbers("Ks9d7d2c"), root, TWO_SIZES, NARROW)
    nodes = len(game.spots) + len(game.solve_in_buckets(1)[1].tree.kinds)
    assert has_more_nodes_than(nodes - 1, root, TWO_SIZES, is_last=False)
    assert not has_more_nodes_than(nodes, root, TWO_SIZES, is_last=False)
