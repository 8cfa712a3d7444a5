"""Writing small bots to disk."""

import sys
from pathlib import Path
from textwrap import dedent, indent

IS_A_FORK = "sys.modules['__main__'].__spec__.name.endswith('fork_server')"


def write(path, text) -> str:
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dedent(text), encoding="utf-8")
    return str(path)


def _body(text):
    return indent(dedent(text).strip(), " " * 8)


def native(path, act="return CALL", top="", init="pass") -> str:
    return write(
        path,
        "import os, sys, time\nfrom arena import *\n"
        f"{dedent(top)}\n"
        "class Player(Bot):\n"
        f"    def __init__(self):\n{_body(init)}\n"
        f"    def act(self, view):\n{_body(act)}\n",
    )


def stock(path, declare="return 'call', valid_actions[1]['amount']", top="") -> str:
    return write(
        path,
        "from pypokerengine.players import BasePokerPlayer\n"
        f"{dedent(top)}\n"
        "class OldPlayer(BasePokerPlayer):\n"
        f"    def declare_action(self, valid_actions, hole_card, round_state):\n{_body(declare)}\n",
    )


def program(path, script) -> str:
    """A shell script that stands in for a real program. Its path is returned in full."""
    Path(write(path, f"#!/bin/sh\n{script}\n")).chmod(0o755)
    return str(Path(path).absolute())


CALLING_PROGRAM = """\
import socket, sys
with socket.create_connection(sys.argv[1:3]) as dealer:
    dealer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    dealer.sendall(b"VERSION:2.0.0\\r\\n")
    for state in dealer.makefile("rb"):  # answers out of turn are passed over
        dealer.sendall(state.strip() + b":c\\r\\n")
"""


def built_program(folder, build="true", run="./built") -> str:
    """A folder that always calls. Its build, which ends with `build`, makes the file that runs."""
    write(f"{folder}/source.txt", f"#!{sys.executable} -IS\n{CALLING_PROGRAM}")
    write(f"{folder}/bot.toml", f"build = '''cp source.txt built; {build}'''\nrun = '{run}'\n")
    return str(folder)
