"""The libraries that a bot counts on: a backend for Keras, and what to say of a missing one."""

import json
import os
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

# Keras's backends, and the modules that they need.
_BACKENDS = {"jax": "jax", "numpy": "jax", "tensorflow": "tensorflow", "torch": "torch"}

# Packages that pip knows by another name than `import` does.
_ON_PYPI = {
    "Bio": "biopython",
    "Crypto": "pycryptodome",
    "PIL": "pillow",
    "attr": "attrs",
    "bayes_opt": "bayesian-optimization",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "dotenv": "python-dotenv",
    "haiku": "dm-haiku",
    "imblearn": "imbalanced-learn",
    "mpl_toolkits": "matplotlib",
    "neat": "neat-python",
    "pkg_resources": "setuptools",
    "pylab": "matplotlib",
    "pyspiel": "open-spiel",
    "rl": "keras-rl2",
    "serial": "pyserial",
    "skfuzzy": "scikit-fuzzy",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "skopt": "scikit-optimize",
    "websocket": "websocket-client",
    "yaml": "pyyaml",
    "zmq": "pyzmq",
}


def choose_keras_backend() -> None:
    """Have Keras use JAX, unless the user chose a backend or the one that it would use is here."""
    if os.environ.get("KERAS_BACKEND"):
        return
    # Keras writes its default into this file, so the file alone shows no choice.
    settings = Path(os.path.expanduser(os.environ.get("KERAS_HOME", "~/.keras")), "keras.json")
    backend = "tensorflow"
    with suppress(OSError, ValueError, KeyError):
        backend = json.loads(settings.read_bytes())["backend"]
    if not find_spec(_BACKENDS.get(backend, backend)):
        os.environ["KERAS_BACKEND"] = "jax"


def missing_package(error: BaseException, root: str, is_upload: bool) -> str:
    """Say in one line which package a bot lacks and how to get it, if that is what failed."""
    from traceback import extract_tb

    if not isinstance(error, ModuleNotFoundError) or not (name := error.name):
        return ""
    if not name.isidentifier() or name in sys.stdlib_module_names:
        return ""
    frames = extract_tb(error.__traceback__)
    own = [x for x in frames if root and x.filename.startswith(f"{root}/")]
    where = f" ({os.path.relpath(own[-1].filename, root)}, line {own[-1].lineno})" if own else ""
    command = f"pip install {_ON_PYPI.get(name, name)}"
    advice = f"If it is a package, install it with: {command}"
    if is_upload:
        advice = f"Put it in the upload, or ask the organiser to install it with: {command}"
    return f"ModuleNotFoundError: No module named {name!r}{where}. {advice}"
