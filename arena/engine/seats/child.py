"""An isolated bot's program: `python -P -m arena.engine.seats.child REQUESTS REPLIES`.

Requests are pickles, since the child trusts the arena. Replies are lines of JSON, since the arena
does not trust the child. It starts for every match, so it imports as little as it can.
"""

import json
import os
import resource
import sys
from contextlib import suppress
from typing import Any

from arena.engine.seats.direct import DirectSeat
from arena.engine.seats.randomness import Draws, seed_globals, skip
from arena.engine.seats.requests import (
    METERED,
    ONLY_COUNTS,
    OUTCOME,
    VIEW,
    outcome_in,
    requests_from,
    view_in,
)
from arena.engine.seats.seat import FaultError, StoppedError
from arena.errors import ArenaError
from arena.games import GAMES
from arena.plugins.spec import BotSpec
from arena.plugins.surroundings import Surroundings
from arena.protocols.pypokerengine.hosted import HostedPlayer

# Made in advance: a bot that has filled its memory leaves none to make it with.
OUT_OF_MEMORY = b'["fault", ["memory", "ran out of memory", true]]\n'


class _ChildSeat(DirectSeat):
    """Spares a `BasePokerPlayer` with no code for a hand's messages a round trip at each end."""

    def listening(self) -> bool | str:
        if isinstance(self._bot, HostedPlayer) and not self._bot.narrator.follows_hands:
            return ONLY_COUNTS
        return METERED if self.metered else self.listens

    def count_hands(self, ended: int) -> None:
        assert isinstance(self._bot, HostedPlayer)
        self._bot.narrator.count_hands(ended)

    def start_shell(self) -> None:
        from arena.engine.seats.builder import Builder

        self._builder = Builder()

    def build(self, command: str) -> int:
        """Build a program in that shell. `next_piece` then hands over what the build has left."""
        return self._builder.run(command)

    def next_piece(self) -> tuple[str, str] | None:
        return next(self._builder.pieces, None)


def serve(requests_fd: int, replies_fd: int, draws: Draws) -> None:
    for descriptor in (requests_fd, replies_fd):
        os.set_inheritable(descriptor, False)
    requests = requests_from(requests_fd)
    game, files, *seating = next(requests)
    if game:  # its views may be of its own class
        GAMES.to_play(game.name)
    if files is not None:
        _unpack(files)
    os.write(replies_fd, b"ready\n")  # any failure until here is the arena's
    seat = _seat(*seating)
    skip(draws)
    for request in requests:
        reply: list[Any]
        try:
            if request[0] == VIEW:
                if hands_ended := request[-1]:
                    seat.count_hands(hands_ended)
                kind, amount = seat.act(view_in(request))
                os.write(replies_fd, b'["ok", ["%s", %d]]\n' % (kind.encode(), amount))
                continue
            if request[0] == OUTCOME:
                seat.end_hand(outcome_in(request))
                os.write(replies_fd, b'["ok", null]\n')
                continue
            method, *arguments = request
            if method in ("profile", "start"):
                take_kernels(arguments.pop())
            value = getattr(seat, method)(*arguments)
            reply = ["ok", seat.listening() if method == "start" else value]
        except FaultError as fault:
            reply = ["fault", [fault.kind, fault.detail, fault.fatal]]
        except StoppedError as error:
            reply = ["stopped", str(error)]
        except ArenaError as error:
            reply = ["refused", str(error)]
        os.write(replies_fd, json.dumps(reply).encode() + b"\n")


def take_kernels(kernels: dict[str, bytes]) -> None:
    """Take the kernels that the arena compiled, so that the bot needs neither time nor a cache."""
    if kernels:
        from solvers.kernel_cache import in_memory

        in_memory.update(kernels)


def _unpack(archive_fd: int) -> None:
    """Fill a sandbox's folder with its own copy of the bot's files."""
    import tarfile

    os.lseek(archive_fd, 0, os.SEEK_SET)
    with os.fdopen(archive_fd, "rb") as file, tarfile.open(fileobj=file, mode="r:") as archive:
        archive.extraction_filter = lambda member, _: member  # the arena made it
        archive.extractall()


def _seat(spec: BotSpec, seed: int, resource_limits: dict[int, int]) -> _ChildSeat:
    for kind, limit in resource_limits.items():
        with suppress(ValueError):  # the machine's own limit is lower already
            resource.setrlimit(kind, (limit, limit))
    if spec.is_submission:  # which may print its environment
        os.environ.pop("ARENA_LLM_KEY", None)
    sys.argv[:] = [spec.target]
    sys.dont_write_bytecode = True
    Surroundings(spec).enter()
    seed_globals(seed)
    seat = _ChildSeat(spec)
    seat.open(seed)
    return seat


def main(draws: Draws = (0, 0)) -> None:
    """Serve the arena. `draws` were made by the imports that a fork server has done for the bot."""
    requests_fd, replies_fd = map(int, sys.argv[1:])
    try:
        serve(requests_fd, replies_fd, draws)
    except MemoryError:
        os.write(replies_fd, OUT_OF_MEMORY)
        os._exit(1)
    except (StopIteration, BrokenPipeError):
        pass


if __name__ == "__main__":
    main()
