"""A test may skip for a missing program on a user's machine, and never in CI."""

import os
from importlib.util import find_spec
from shutil import which

import pytest

# The headless shell is the same browser without its windows, and takes far less of the processor.
CHROMIUM = which("chromium-headless-shell") or which("chromium")

needs_bubblewrap = pytest.mark.skipif(
    not which("bwrap") and not os.environ.get("CI"), reason="bubblewrap is not installed"
)
needs_chromium = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="Chromium is not installed"
)
needs_compilers = pytest.mark.skipif(
    not all(map(which, ("g++", "javac", "node"))) and not os.environ.get("CI"),
    reason="g++, javac or node is not installed",
)
needs_pypokergui = pytest.mark.skipif(
    not find_spec("pypokergui") and not os.environ.get("CI"), reason="PyPokerGUI is not installed"
)
