"""What a hand can expect on the river, given everyone's cards and the board so far.

A hand's prospects are three expectations: its share of the pot above an even split, how strong it
will look to its holder, and the product of the two. They are sampled without bias, so whatever a
new card does to them is, on average, nothing.
"""

import numpy as np

from solvers.evaluator import apparent_strength, card_mask, strength
from solvers.kernels import kernel
from solvers.sampling import draw, mask_of
from solvers.variants import strength_by

PROSPECTS = 3

# Showdowns are sampled knowing nothing, the hole cards, the flop, the turn and the river. On
# the turn, every card is tried as the river.
_BOARD_SIZES = (0, 0, 3, 4, 5)
_SAMPLES = (24, 80, 56, 52, 1)
_UNSEEN, _TURN, _STAGES = 0, 3, 5


@kernel()
def sample_showdowns(
    holes: np.ndarray, runouts: np.ndarray, seed: int, ranking: int, missing: int
) -> tuple[np.ndarray, np.ndarray]:
    """Sample strengths and apparent strengths [deals, stages, players, samples], padded with zeros.

    From holes [deals, players, cards] and runouts [deals, 5], in a `Variant`.
    """
    deals, players, hole_cards = holes.shape
    strengths = np.zeros((deals, _STAGES, players, max(_SAMPLES)), np.int32)
    looks = np.zeros(strengths.shape, np.float32)
    hands = np.zeros(players, np.int64)
    state = seed
    for deal in range(deals):
        for stage in range(_STAGES):
            known = mask_of(runouts[deal, : _BOARD_SIZES[stage]])
            taken = known | missing
            for player in range(players):
                hands[player] = mask_of(holes[deal, player])
                taken |= hands[player]
            sample = 0
            for attempt in range(_SAMPLES[stage]):
                if stage == _UNSEEN:
                    taken = missing
                    for player in range(players):
                        state, hands[player] = draw(state, taken, hole_cards)
                        taken |= hands[player]
                if stage == _TURN:
                    rest = card_mask(attempt)
                    if rest & taken:
                        continue
                else:
                    state, rest = draw(state, taken, 5 - _BOARD_SIZES[stage])
                board = known | rest
                on_board = strength(board)
                for player in range(players):
                    held = strength_by(ranking, hands[player], board)
                    strengths[deal, stage, player, sample] = held
                    looks[deal, stage, player, sample] = apparent_strength(
                        hands[player], board, held, on_board
                    )
                sample += 1
    return strengths, looks


@kernel()
def changes_in_prospects(
    strengths: np.ndarray, looks: np.ndarray, first: int, live: np.ndarray
) -> np.ndarray:
    """Measure what cards did to each player, as [deals, n, players, 3].

    `first` is 0 for hole cards.

    live [deals, n] has a bit for each player who was in when they came, and is 0 if they never did.
    """
    (deals, steps), players = live.shape, strengths.shape[2]
    changes = np.zeros((deals, steps, players, PROSPECTS))
    before, after = np.zeros((players, PROSPECTS)), np.zeros((players, PROSPECTS))
    scratch = np.zeros((2, strengths.shape[3]), np.int32)
    for deal in range(deals):
        for step in range(steps):
            playing, stage = live[deal, step], first + step
            if not playing:
                break
            if step and playing == live[deal, step - 1]:
                before, after = after, before
            else:
                _average(strengths[deal, stage], looks[deal, stage], playing, before, scratch)
            _average(strengths[deal, stage + 1], looks[deal, stage + 1], playing, after, scratch)
            for player in range(players):
                for each in range(PROSPECTS):
                    changes[deal, step, player, each] = after[player, each] - before[player, each]
    return changes


@kernel(fastmath=True, error_model="numpy")
def _average(
    strengths: np.ndarray, looks: np.ndarray, live: int, prospects: np.ndarray, scratch: np.ndarray
) -> None:
    """Fill prospects [players, 3] from one stage's samples. The inner loops are vectorised."""
    (players, room), best, winners = strengths.shape, scratch[0], scratch[1]
    samples = contenders = 0
    for sample in range(room):
        samples += strengths[0, sample] > 0
        best[sample] = winners[sample] = 0
    for player in range(players):
        if live >> player & 1:
            contenders += 1
            for sample in range(samples):
                held = strengths[player, sample]
                tied = winners[sample] + (held == best[sample])
                winners[sample] = 1 if held > best[sample] else tied
                best[sample] = max(best[sample], held)
    for player in range(players):
        edges = seen = both = 0.0
        for sample in range(samples if live >> player & 1 else 0):
            edge = (strengths[player, sample] == best[sample]) / winners[sample] - 1 / contenders
            look = looks[player, sample]
            edges, seen, both = edges + edge, seen + look, both + edge * look
        for each, total in enumerate((edges, seen, both)):
            prospects[player, each] = total / samples


@kernel()
def prospects_of_holes(
    holes: np.ndarray, rivals: np.ndarray, board: int, dead: int, samples: int, seed: int
) -> np.ndarray:
    """Sample prospects [holes, 3] against all of `rivals`, without `dead` cards.

    Cards are masks.
    """
    prospects, counts = np.zeros((len(holes), PROSPECTS)), np.zeros(len(holes), np.int64)
    missing = 5
    for card in range(52):
        missing -= card_mask(card) & board != 0
    state = seed
    for _ in range(samples if missing else 1):
        state, rest = draw(state, dead | board, missing)
        runout = board | rest
        on_board = strength(runout)
        best = tied = 0
        for rival in rivals:
            theirs = strength(rival | runout)
            tied = 1 if theirs > best else tied + (theirs == best)
            best = max(best, theirs)
        for index, hole in enumerate(holes):
            if not hole & rest:
                held = strength(hole | runout)
                share = 1.0 if held > best else (held == best) / (tied + 1)
                look = apparent_strength(hole, runout, held, on_board)
                _add(prospects, index, share - 1 / (len(rivals) + 1), look)
                counts[index] += 1
    for index in range(len(holes)):
        _divide(prospects, index, max(counts[index], 1))
    return prospects


@kernel(inline="always")
def _add(prospects: np.ndarray, row: int, edge: float, look: float) -> None:
    prospects[row, 0] += edge
    prospects[row, 1] += look
    prospects[row, 2] += edge * look


@kernel()
def _divide(prospects: np.ndarray, row: int, count: int) -> None:
    """Divide a row in a loop, since an array expression takes seconds to compile."""
    for each in range(PROSPECTS):
        prospects[row, each] /= count
