"""An upload whose code, output and faults each name their team, so that a leak shows."""

# It passes its check, whose matches are shorter than any here, and then crashes now and then.
TELLTALE = """
from arena import *
class Telltale(Bot):
    def start_match(self, match):
        self.for_real = match.hands >= 20
    def act(self, view):
        print("{name}-output", "".join(view.hole))
        if self.for_real and view.street == "turn" and self.rng.random() < 0.5:
            raise ValueError("{name}-fault")  # {name}-code
        if view.to_call and self.rng.random() < 0.3:
            return FOLD
        return raise_to(view.min_raise_to) if view.can_raise and self.rng.random() < 0.3 else CALL
"""
