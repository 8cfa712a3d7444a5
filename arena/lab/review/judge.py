"""A judge, and asking it about one hand."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena.analysis.reviews.judged import Candidate, Chart, JudgedHand, JudgedMove, Spot, cell_of
from arena.bot import MatchInfo
from arena.engine.seats.direct import DirectSeat
from arena.engine.seats.isolation import Isolation
from arena.engine.seats.process import ProcessSeat
from arena.engine.seats.seat import FaultError
from arena.engine.seats.strategies import Opinion
from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.actions import BETS, Action
from arena.games.cards import UNKNOWN, Cards, split_cards
from arena.games.rules import Rules
from arena.games.views import View
from arena.hands.narration.decisions import decisions_of
from arena.hands.search.situations import facing_of, holding_of
from arena.plugins.finding import find_bot
from arena.plugins.given import BotLike
from arena.plugins.spec import BotSpec
from arena.plugins.versions import with_version
from arena.tournaments.opponents import check_opponents
from arena.tournaments.settings import Settings
from storage.hands import UNKNOWN_STACK
from storage.records import StoredHand

PATIENCE = 10  # time limits for a judgement, which may take several solves
MOST_HANDS = 10**6  # as it is told, so that its time bank never runs out
TURNS_REMEMBERED = 2000  # all that a small game has


class Judge(NamedTuple):
    """A bot that is to judge, as plain data for any worker."""

    spec: BotSpec
    rules: Rules
    isolation: Isolation

    @contextmanager
    def seated(self) -> Iterator["SeatedJudge"]:
        """Start it. A fault is an `ArenaError`, since a review with holes in it would mislead."""
        limits = self.isolation.limits
        patient = limits._replace(time_limit=PATIENCE * limits.time_limit, time_bank=None)
        with closing(self.isolation._replace(limits=patient).seat_for(self.spec)) as seat:
            assert isinstance(seat, DirectSeat | ProcessSeat)
            try:
                seat.open(seed=0)
                seat.start(MatchInfo(self.rules, 0, MOST_HANDS))
                yield SeatedJudge(seat)
            except FaultError as fault:
                raise ArenaError(
                    f"The judge {self.spec.label} had a fault ({fault.kind}):\n{fault.detail}\n"
                ) from None


def name_judge(named: BotLike | None, game_name: str) -> BotSpec:
    """Find the bot that was named, or else the game's usual judge."""
    game = GAMES.to_play(game_name)
    if game.is_banked:
        raise ArenaError(f"Only poker is reviewed, and not {game.title}.")
    if named is None and not game.usual_judge:
        judged = ", ".join(each.name for each in GAMES.playable() if each.usual_judge)
        raise ArenaError(
            f"There is no judge for {game.title}, only for {judged}. Name your own with --judge."
        )
    return find_bot(game.usual_judge or "" if named is None else named)


def find_judge(named: BotLike | None, settings: Settings, secrets: Collection[Path] = ()) -> Judge:
    """Find a judge for these settings' game, and check that it loads and plays it."""
    spec = with_version(name_judge(named, settings.game), secrets)
    if spec.is_program:
        raise ArenaError(f"{spec.label} speaks ACPC, so it can play but cannot judge.")
    isolation = settings.isolation_policy(secrets)
    check_opponents([spec], settings, isolation)
    return Judge(spec, settings.rules, isolation)


class SeatedJudge:
    def __init__(self, seat: DirectSeat | ProcessSeat) -> None:
        self._seat = seat
        self._judged = lru_cache(TURNS_REMEMBERED)(self._judge_move)

    def judge_hand(self, stored: StoredHand, position: int) -> JudgedHand | str:
        """Judge every move that one seat made, or say why that cannot be done."""
        record, spec = stored.hand, self._seat.spec
        if UNKNOWN in (own := split_cards(record.cards[position])) or not own:
            return "the player's cards are not known"
        if UNKNOWN in split_cards(record.board):
            return "the board is not known"
        if min(record.stacks) >= UNKNOWN_STACK:
            return "the stacks are not known"
        try:
            turns = [(view, action) for _, view, action in decisions_of(stored)]
        except ArenaError:
            return "the dealer cannot deal them again"
        numbers = [number for number, (view, _) in enumerate(turns) if view.position == position]
        if turns and not numbers:  # a walk costs nothing, but counts only at a table that it judges
            view, action = turns[0]
            if isinstance(refusal := self.opinion(view._replace(hole=own), action), str):
                return refusal
        moves = []
        for number in numbers:
            if isinstance(move := self._judged(*turns[number], record.big_blind), str):
                return move
            moves.append(move)
        return JudgedHand(stored.id, position, spec.version, spec.label, moves)

    def opinion(self, view: View, action: Action) -> Opinion:
        """Ask about one turn. The lists in the answer run over `holes_beside(view)`."""
        return self._seat.judge(view, action, holes_beside(view))

    def _judge_move(self, view: View, action: Action, big_blind: int) -> JudgedMove | str:
        if isinstance(opinion := self.opinion(view, action), str):
            return opinion
        (worth, mix, ranges), holes = opinion, holes_beside(view)
        worth.sort(key=lambda each: (each[0].kind != "fold", each[0].amount))
        actions = [each for each, _ in worth]
        chances = np.zeros((len(actions), len(holes)))
        for each, row in mix:
            chances[actions.index(each)] += row
        own = chances[:, [*map(set, holes)].index({*view.hole})].round(4).tolist()
        candidates = [
            Candidate(*_in_words(view, each), round(chips / big_blind, 6), chance if mix else None)
            for (each, chips), chance in zip(worth, own, strict=True)
        ]
        weights = np.array(ranges[view.position]) if ranges else np.ones(len(holes))
        chart = _chart(holes, chances * weights / (weights.max() or 1))
        return JudgedMove(len(view.history), _spot(view), actions.index(action), candidates, chart)


def holes_beside(view: View) -> list[Cards]:
    """List the holes that a judge is asked about: all, unless there are too many, as in Omaha."""
    if len(view.hole) > 2:
        return [view.hole]
    deck = [card for card in GAMES[view.setup.game].deck if card not in view.board]
    return list(combinations(deck, len(view.hole)))


def _spot(view: View) -> Spot:
    game, position = GAMES[view.setup.game], None
    if any(view.setup.blinds) and view.street == next(iter(game.streets)):
        position = game.position_names(len(view.stacks))[view.position]
    return Spot(view.street, position, facing_of(view), holding_of(view))


def _in_words(view: View, action: Action) -> tuple[str, str]:
    """Name an action's kind of move, and word it with its amount."""
    if action.kind not in BETS:
        return action.kind, dict(view.choices).get(action, action.kind).lower()
    if action.kind == "raise" and not any(view.bets):
        return "bet", f"bet {action.amount:,}"
    if action.kind == "raise":
        return "raise", f"raise to {action.amount:,}"
    if action.kind == "call":
        return ("call", f"call {view.to_call:,}") if view.to_call else ("check", "check")
    return "fold", "fold"


def _chart(holes: Sequence[Cards], shares: np.ndarray) -> Chart:
    """Average shares [actions, holes] over each cell of the usual grid."""
    if len(holes) == 1:
        return {}
    names, cells, sizes = np.unique([*map(cell_of, holes)], return_inverse=True, return_counts=True)
    means = (np.array([np.bincount(cells, row) for row in shares]) / sizes).T.round(3)
    return {name: row for name, row in zip(names.tolist(), means.tolist(), strict=True) if any(row)}
