"""The solves that teach the nets. Each job is plain data, and can run on any worker.

A job follows both ranges from the blinds to a few rivers, and solves each round on the way. One
solve says how both players play every hand at every turn of its round, so it gives many lessons.
"""

from collections.abc import Iterator, Mapping
from math import inf
from typing import NamedTuple

import numpy as np

from bots.deepstack.holdem.menus import MENUS
from bots.deepstack.holdem.threads import one_thread
from bots.deepstack.holdem.value_nets import ValueNets
from bots.deepstack.instant.lines import BOARD_SIZES, CHOICES, Line, choices_at, pot_after
from solvers.holdem.betting import Menu, Spot
from solvers.holdem.boards import Board
from solvers.holdem.buckets import bucketed
from solvers.holdem.features import shares_of
from solvers.holdem.hands import HANDS
from solvers.holdem.lookahead import Effort, LeafValuer, Lookahead, look_ahead
from solvers.holdem.turns import Turn

BIG_BLIND = 100
OPENINGS, FLOPS = 2, 4  # in a job. Each flop follows each opening, as a flop is slow to set up
BRANCHES = 2  # turns after each flop solve, and rivers after each turn solve
ITERATIONS = (120, 90, 100, 150)  # by street
LESSONS = (40, 20, 10, 7)  # from each solve, by street
HELD = 48  # hands in a lesson
LONGEST_LINE = 32

ODD_TURNS = 0.25  # the share of turns whose bets are of random sizes
ALL_INS = 0.5  # the share of solves in which an all-in of any size may be made
ANY_HAND = 0.02  # the part of a range that is all hands alike, so that each has a lesson
STRAYING = 0.4  # an exponent on the opponent's chances, for it may do what the solver rarely does

LESSON = np.dtype(
    [
        ("opening", np.int32, 3),  # the antes, the stack and the small blind
        ("bets", np.int32, LONGEST_LINE),  # padded with -1
        ("board", np.int8, 5),
        ("met", np.float16),  # the share of the opponent's range that comes this far in the round
        ("shares", np.float16, CHOICES),  # of the player's range that makes each choice
        ("hands", np.int16, HELD),
        ("reach", np.float16, HELD),  # each hand's chance of coming this far in the round
        ("chances", np.float16, (HELD, CHOICES)),
        ("own_values", np.float16, (HELD, CHOICES)),
        ("their_values", np.float16, (HELD, CHOICES)),  # if the opponent holds the hand
    ]
)


def line_in(lesson: np.void) -> Line:
    (antes, stack, small_blind), bets = lesson["opening"].tolist(), lesson["bets"].tolist()
    return Line(antes, stack, BIG_BLIND, (BIG_BLIND, small_blind), tuple(x for x in bets if x >= 0))


class _OddMenu(Menu):
    """A menu with other sizes at some turns, so that the nets learn to answer any bet."""

    rng: np.random.Generator

    def raises(self, spot: Spot) -> list[int]:
        if spot.raises > 1 or self.rng.random() > ODD_TURNS:
            return super().raises(spot)
        count = len(self.sizes[spot.raises])
        bounds = np.linspace(np.log(0.15), np.log(4), count + 1)
        sizes = tuple(np.exp(self.rng.uniform(bounds[:-1], bounds[1:])).tolist())
        return Menu((sizes, sizes), self.largest_all_in).raises(spot)


class _Round(NamedTuple):
    """A solved round."""

    line: Line  # up to its start
    solved: Lookahead

    def chances(self, spot: Spot) -> np.ndarray:
        """The share of each player's range that plays to this spot."""
        reach = self.solved.solution.reach
        shares: np.ndarray = self.solved.ranges(spot).sum(axis=1) / reach[:, 0].sum(axis=1)
        return shares

    def odds(self, spot: Spot, player: int) -> float:
        """How much a spot matters to a player: more if it is often there, and the pot is large."""
        chances = self.chances(spot).astype(float)
        return float(chances[player] * chances[1 - player] ** STRAYING * pot_after(spot, 0) ** 0.2)


class LessonJob(NamedTuple):
    teacher: Mapping[str, np.ndarray]  # the re-solver's `ValueNets`
    rng: np.random.Generator

    @one_thread
    def run(self) -> list[np.ndarray]:
        """Make an array of `LESSON` for each street."""
        lessons = [[np.zeros(0, LESSON)] for _ in BOARD_SIZES]
        for each in self._rounds(ValueNets(self.teacher)):
            street = BOARD_SIZES.index(len(each.solved.board.cards))
            lessons[street].append(self._lessons(street, each))
        return [np.concatenate(each) for each in lessons]

    def _rounds(self, nets: ValueNets) -> Iterator[_Round]:
        valuer = LeafValuer(nets.net("before_flop"), nets.preflop.buckets)
        everything = np.ones((2, HANDS))
        openings = [
            self._solved(self._opening(), nets.preflop, everything, valuer) for _ in range(OPENINGS)
        ]
        yield from openings
        for _ in range(FLOPS):
            flop, buckets = bucketed(self.rng.choice(52, 3, replace=False).tolist())
            for opening in openings:
                yield from self._after(opening, flop, LeafValuer(nets.net("before_turn"), buckets))

    def _opening(self) -> Line:
        """Draw the stakes. Half of the stacks are near 100 big blinds."""
        rng = self.rng
        near, far = rng.lognormal(np.log(100), 0.1), np.exp(rng.uniform(np.log(6), np.log(300)))
        stack = round(BIG_BLIND * (near if rng.random() < 0.4 else far))
        antes = int(rng.integers(BIG_BLIND)) if rng.random() < 0.1 else 0
        return Line(antes, stack, BIG_BLIND, (BIG_BLIND, BIG_BLIND // 2))

    def _after(
        self, earlier: _Round, board: Board, valuer: LeafValuer | None = None
    ) -> Iterator[_Round]:
        """Solve the round after one of the ways that the earlier can end, and some after that."""
        ends = earlier.solved.ends
        odds = np.array([earlier.odds(end, 0) + earlier.odds(end, 1) for end in ends]) + 1e-30
        end = ends[self.rng.choice(len(ends), p=odds / odds.sum())]
        ranges = earlier.solved.board.widened(earlier.solved.ranges(end))
        yield (now := self._solved(earlier.line._replace(bets=end.line), board, ranges, valuer))
        if now.solved.ends:
            for card in self.rng.choice(board.unseen, BRANCHES, replace=False).tolist():
                cards = (*board.cards, card)
                yield from self._after(now, Turn(cards) if len(cards) == 4 else Board(cards))

    def _solved(
        self, line: Line, board: Board, ranges: np.ndarray, valuer: LeafValuer | None
    ) -> _Round:
        *_, (street, root) = line.turns()
        ranges = shares_of(board.narrowed(ranges), 0) + np.float32(ANY_HAND / len(board.hands))
        sizes, largest = MENUS[len(board.cards)]
        menu = _OddMenu(sizes, inf if self.rng.random() < ALL_INS else largest)
        menu.rng = self.rng
        effort = Effort(menu, ITERATIONS[street])
        return _Round(line, look_ahead(board, root, ranges, effort, valuer))

    def _lessons(self, street: int, played: _Round) -> np.ndarray:
        """Draw lessons from the turns at which the solver had the net's own choices."""
        solved = played.solved
        turns = [
            spot
            for spot, node in solved.nodes.items()
            if solved.tree.kinds[node] == spot.actor
            and all(spot.after(bet) in solved.nodes for bet in choices_at(street, spot).values())
        ]
        odds = np.array([played.odds(spot, spot.actor) for spot in turns]) + 1e-30
        drawn = self.rng.choice(len(turns), LESSONS[street], p=odds / odds.sum())
        lessons = np.zeros(len(drawn), LESSON)
        for lesson, turn in zip(lessons, drawn, strict=True):
            self._fill(lesson, street, played, turns[turn])
        return lessons

    def _fill(self, lesson: np.void, street: int, played: _Round, spot: Spot) -> None:
        (line, solved), player = played, spot.actor
        board, (own, theirs) = solved.board, solved.ranges(spot)[[player, 1 - player]].astype(float)
        odds = 0.75 * own / own.sum() + 0.15 * theirs / theirs.sum() + 0.1 / len(own)
        held = self.rng.choice(len(own), HELD, p=odds / odds.sum())
        lesson["opening"] = line.antes, line.stack, line.blinds[1]
        lesson["bets"] = spot.line + (-1,) * (LONGEST_LINE - len(spot.line))
        lesson["board"][: len(board.cards)] = board.cards
        lesson["met"], lesson["hands"] = played.chances(spot)[1 - player], board.hands[held]
        lesson["reach"] = own[held] / solved.solution.reach[player, 0, held]
        for choice, bet in choices_at(street, spot).items():
            after, pot = spot.after(bet), pot_after(spot, bet)
            chances = solved.solution.strategy[solved.nodes[after]]
            lesson["shares"][choice] = chances @ own / own.sum()
            lesson["chances"][:, choice] = chances[held]
            lesson["own_values"][:, choice] = solved.worth(after, player)[held] / pot
            lesson["their_values"][:, choice] = solved.worth(after, 1 - player)[held] / pot
