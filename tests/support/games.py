"""The example plugin's module, loaded as its author's tests would import it."""

import runpy
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples/pineapple"

_names = runpy.run_path(str(EXAMPLE / "open_pineapple.py"))
PINEAPPLE, PineappleHand = _names["GAME"], _names["PineappleHand"]
