"""A program that speaks ACPC, seated as an arena bot.

This runs inside an isolated seat, so the program shares that seat's clock, limits and sandbox.
"""

import os
import resource
import shlex
import signal
import socket
import subprocess
from contextlib import suppress
from tempfile import TemporaryFile

from arena.bot import Bot, MatchInfo
from arena.errors import ProgramEndedError
from arena.games.actions import Action, IllegalActionError
from arena.games.views import Outcome, View
from arena.protocols.acpc.games import definition_of
from arena.protocols.acpc.lines import lines_from
from arena.protocols.acpc.states import action_from, states_of

LOOPBACK = "127.0.0.1"
DYING_SECONDS = 0.1  # between closing its connection and having an exit status


def environment_for_runtimes() -> dict[str, str]:
    """Tell Java of this process's limits. It would size its heap and threads for the machine."""
    limit, _ = resource.getrlimit(resource.RLIMIT_DATA)
    memory = f"-XX:MaxRAM={limit} -XX:MaxRAMPercentage=50 " * (limit != resource.RLIM_INFINITY)
    options = f"{memory}-XX:ActiveProcessorCount=1 -XX:+UseSerialGC -XX:-UsePerfData"
    return {**os.environ, "JAVA_TOOL_OPTIONS": options}


class Program(Bot):
    """A program that speaks ACPC."""

    def __init__(self, command: str, fit_runtimes: bool = False) -> None:
        self._words = shlex.split(command)
        self._environment = environment_for_runtimes() if fit_runtimes else None
        self._hand_number = self._states_sent = 0

    def start_match(self, match: MatchInfo) -> None:
        with socket.create_server((LOOPBACK, 0)) as listener, TemporaryFile("w+") as definition:
            definition.write(definition_of(match.rules))
            definition.seek(0)
            command = self._command(listener.getsockname()[1], f"/dev/fd/{definition.fileno()}")
            try:
                self._process = subprocess.Popen(
                    command, pass_fds=[definition.fileno()], env=self._environment
                )
            except OSError as error:
                raise ProgramEndedError(f"cannot run {command[0]}: {error}") from None
            self._socket = self._accept(listener)
        self._lines = lines_from(self._socket)
        if not (greeting := self._read()).startswith("VERSION:2."):
            raise IllegalActionError(f"began with {greeting[:40]!r}, not VERSION:2.0.0")

    def act(self, view: View) -> Action:
        asked = self._send(view)
        while True:  # like the reference dealer, pass over answers to other states
            *state, token = self._read().split(":", 5)
            if ":".join(state).lower() == asked.lower():
                return action_from(token, view)
            if len(state) < 2 or state[0] != "MATCHSTATE":
                raise IllegalActionError(f"answered {token[:40]!r} without repeating the state")

    def end_hand(self, outcome: Outcome) -> None:
        self._send(outcome)
        self._hand_number, self._states_sent = self._hand_number + 1, 0

    def _command(self, port: int, game_file: str) -> list[str]:
        words = self._words
        if not any("{port}" in word for word in words):
            words = [*words, "{host}", "{port}"]
        seed = self.rng.getrandbits(31)
        values = {"{host}": LOOPBACK, "{port}": port, "{game}": game_file, "{seed}": seed}
        for name, value in values.items():
            words = [word.replace(name, str(value)) for word in words]
        return words

    def _accept(self, listener: socket.socket) -> socket.socket:
        listener.settimeout(0.05)
        while self._process.poll() is None:
            with suppress(TimeoutError):
                return listener.accept()[0]
        raise ProgramEndedError(f"exited with status {self._process.returncode} before connecting")

    def _send(self, seen: View | Outcome) -> str:
        states = list(states_of(seen, self._hand_number, self._states_sent))
        self._states_sent += len(states)
        try:
            self._socket.sendall("".join(f"{state}\r\n" for state in states).encode())
        except ConnectionError:
            raise self._ended() from None
        return states[-1]

    def _read(self) -> str:
        try:
            return next(self._lines)
        except (StopIteration, ConnectionError):
            raise self._ended() from None

    def _ended(self) -> ProgramEndedError:
        """Say how it ended. The wait also lets it finish printing why."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(DYING_SECONDS)
        how = ""
        if status := self._process.returncode:
            killed = status < 0 and f"was killed by a signal: {signal.strsignal(-status)}"
            how = f", and {killed or f'exited with status {status}'}"
        return ProgramEndedError(f"closed its connection{how}")
