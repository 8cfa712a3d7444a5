"""Checking hand histories against the dealer."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from arena.hands.formats.history import BadHandError
from arena.hands.formats.importing import game_in
from arena.hands.formats.recognising import passages_in
from arena.hands.formats.recording import recording_of
from arena.hands.formats.replay import Replay
from arena.hands.formats.results import check_stacks_so_far, check_unraked
from arena.hands.formats.showdowns import UndecidedError


@dataclass(frozen=True)
class Failure:
    file: str
    hand: str
    problem: str


@dataclass
class Verification:
    hands: int = 0
    without_stacks: int = 0  # legal, but with no finishing stacks to compare
    unfinished: int = 0  # legal as far as they go
    failures: list[Failure] = field(default_factory=list)


def verify(paths: Iterable[Path], game_file: str | None = None) -> Verification:
    """Read and judge each hand as an import does, but store nothing."""
    verdict, rules = Verification(), game_in(game_file)
    for path in paths:
        for line, section, read, note in passages_in(path, rules):
            verdict.hands += 1
            try:
                recorded = read()
                verdict.unfinished += not _check(Replay(recorded))
            except BadHandError as error:
                name = section or ("1" if line == 1 else f"on line {line}")
                verdict.failures.append(Failure(str(path), name, f"{error}{note}"))
            else:
                verdict.without_stacks += recorded.finishing_stacks is None
    return verdict


def _check(replay: Replay) -> bool:
    """Check a hand as far as it goes, and return whether it goes far enough to have a result."""
    if not replay.is_over:
        check_stacks_so_far(replay)
        return False
    try:
        won = recording_of(replay).hand.won
    except UndecidedError:
        if replay.recorded.has_results:
            raise
        return False
    check_unraked(replay, won)
    return True
