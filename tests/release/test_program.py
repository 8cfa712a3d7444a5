"""A program that was written for the first release gets the same answers."""

import json
import re
import shutil
import sys
from subprocess import check_output

import pytest

import arena
import arena.odds
from tests.release.golden import HERE, check


@pytest.mark.slow
def test_the_program_runs_unchanged():
    shutil.copy(HERE / "program.py", ".")
    check("program/answers", json.loads(check_output([sys.executable, "program.py"])))


def test_it_uses_every_released_name():
    used = set(re.findall(r"\w+", (HERE / "program.py").read_text()))
    check("program/names", {name: name in used for name in (*arena.__all__, *arena.odds.__all__)})
