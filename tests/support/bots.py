"""Writing small bots to disk."""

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
