"""Comparing the figures that the arena publishes with exact ones."""

import pytest


def as_rounded(exact):
    """Figures have six decimals or more, so a relative tolerance would fail those near zero."""
    return pytest.approx(exact, abs=1e-6)
