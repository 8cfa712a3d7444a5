"""Seeding the global generators, for bots that use them in place of `self.rng`."""

import pickle
import random
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

Draws = tuple[int, int]  # how many words have come from Python's generator, and from numpy's
_STATE_WORDS = 624  # of a Mersenne Twister, which both are


def seed_globals(seed: int) -> None:
    random.seed(f"global {seed}")
    numpy_seed = seed % 2**32
    sys.meta_path[:] = [each for each in sys.meta_path if not isinstance(each, _SeedOnImport)]
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(numpy_seed)
    else:  # importing numpy for every bot would triple the time that a process takes to start
        sys.meta_path.insert(0, _SeedOnImport(numpy_seed))


def draws_since_seeding() -> Draws:
    """Count the few numbers that libraries draw as they are imported, as JAX and Keras do."""
    numpy = sys.modules.get("numpy.random")
    pythons_place, numpys_place = random.getstate()[1][-1], numpy.get_state()[2] if numpy else 0
    return pythons_place % _STATE_WORDS, numpys_place % _STATE_WORDS


def skip(draws: Draws) -> None:
    """Move the global generators on, as importing those libraries would have."""
    random.getrandbits(32 * draws[0])
    if draws[1]:
        sys.modules["numpy.random"].bytes(4 * draws[1])


def save_generators(own: random.Random) -> bytes:
    """Save the state of a bot's own generator, and of the global ones."""
    numpy = sys.modules.get("numpy.random")
    return pickle.dumps((own.getstate(), random.getstate(), numpy and numpy.get_state()))


def restore_generators(own: random.Random, saved: bytes) -> None:
    own_state, global_state, numpy_state = pickle.loads(saved)
    own.setstate(own_state)
    random.setstate(global_state)
    if numpy_state:
        sys.modules["numpy.random"].set_state(numpy_state)


class _SeedOnImport:
    def __init__(self, seed: int) -> None:
        self.seed = seed

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "numpy.random" or not (spec := PathFinder.find_spec(name, path)):
            return None
        seed = self.seed

        class SeedingLoader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                super().exec_module(module)
                module.seed(seed)

        spec.loader = SeedingLoader(name, str(spec.origin))
        return spec
