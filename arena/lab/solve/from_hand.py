"""The start of a stored hand's turn or river, as a problem with the judge's ranges."""

from collections.abc import Sequence
from typing import Any

from arena._support.database import database_files, open_database
from arena.errors import ArenaError
from arena.games import GAMES
from arena.games.actions import CALL
from arena.games.cards import UNKNOWN, Cards
from arena.games.compiled import has_holdems_cards
from arena.games.views import View
from arena.hands.narration.decisions import Decision, decisions_of
from arena.hands.search.showing import stored_hand
from arena.lab.review.judge import find_judge, holes_beside
from arena.options.lab import SOLVER_TARGETS
from arena.options.option import Given
from arena.tournaments.settings import Settings
from storage.hands import UNKNOWN_STACK

LEAST_WEIGHT = 0.001  # of the likeliest hand. A rarer one is left out, unless it was really held


def spot_in_hand(options: Given) -> tuple[Cards, dict[str, Any]]:
    """Return the board, and the options that the hand settles."""
    with open_database(options["db"]) as database:
        stored = stored_hand(database, options["hand"])
        game = GAMES[stored.game]
        if game.betting != "no-limit" or not has_holdems_cards(game):
            raise ArenaError(
                f"Hand {stored.id} is {game.title}, and only no-limit hold'em is solved."
            )
        turns = _round(decisions_of(stored), options["street"], stored.id)
    view: View = turns[0].view
    live = [position for position, folded in enumerate(view.folded) if not folded]
    if len(live) > 2:
        raise ArenaError(f"Hand {stored.id} has {len(live)} players on the {view.street}, not two.")
    if min(view.setup.stacks) >= UNKNOWN_STACK or UNKNOWN in view.board:
        raise ArenaError(f"The stacks or the board of hand {stored.id} are not known.")
    stack = min(view.stacks[position] for position in live)
    settled = {"pot": view.pot, "stack": stack, **_sizes(turns, stack, options)}
    if not {"oop", "ip"} <= options.keys():
        ranges, held = _ranges(view, options), {x.view.position: x.view.hole for x in turns}
        for player, position in zip(("oop", "ip"), live, strict=True):
            settled[player] = _typed(holes_beside(view), ranges[position], held.get(position, ()))
    return view.board, settled


def _round(decisions: Sequence[Decision], street: str | None, hand_id: int) -> list[Decision]:
    """Pick the decisions of this street, or else of the last one."""
    late = [each for each in decisions if len(each.view.board) in SOLVER_TARGETS]
    meant = street or (late[-1].view.street if late else "turn or river")
    if turns := [each for each in late if each.view.street == meant]:
        return turns
    raise ArenaError(f"Nobody acted on the {meant} in hand {hand_id}.")


def _sizes(turns: Sequence[Decision], stack: int, options: Given) -> dict[str, list[str]]:
    """Put the round's real bet and raise in place of the nearest sizes, so `after` can follow."""
    sizes, raises = {}, (each for each in turns if each.action.kind == "raise")
    for name, (_, view, action) in zip(("bets", "raises"), raises, strict=False):
        if name not in options and action.amount < stack:
            real = (action.amount - max(view.bets)) / (view.pot + view.to_call)
            _, *others = sorted(map(float, options[name].split(",")), key=lambda x: abs(x - real))
            sizes[name] = [f"{size:.9%}" for size in (real, *others)]
    return sizes


def _ranges(view: View, options: Given) -> list[list[float]]:
    settings = Settings.new({"game": view.setup.game})
    judge = find_judge(options["judge"], settings, database_files(options["db"]))
    with judge.seated() as seated:  # ranges are public, so any cards will do
        opinion = seated.opinion(view._replace(hole=holes_beside(view)[0]), CALL)
    if isinstance(opinion, str) or not opinion[2]:
        reason = f": {opinion}" if isinstance(opinion, str) else ""
        raise ArenaError(f"{judge.spec.label} has no ranges here{reason}. Give --oop and --ip.")
    return opinion[2]


def _typed(holes: Sequence[Cards], weights: Sequence[float], held: Cards) -> list[str]:
    """Write a range as a user would."""
    most = max(weights) or 1
    return [
        f"{''.join(hole)}:{max(weight / most, LEAST_WEIGHT):.4f}"
        for hole, weight in zip(holes, weights, strict=True)
        if weight / most >= LEAST_WEIGHT or {*hole} == {*held}
    ]
