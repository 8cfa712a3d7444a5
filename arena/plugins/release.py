"""Which arena this is."""

import hashlib
from functools import cache
from importlib.metadata import version

from arena.plugins.files import OUR_FOLDER, OUR_PACKAGES


@cache
def release() -> str:
    """Name the release, with a hash of its code and weights, since checkouts can share a number."""
    digest = hashlib.sha256()
    for package in (OUR_FOLDER / name for name in OUR_PACKAGES):
        for path in sorted(package.rglob("*")):
            # A wheel has the migrations inside `storage`, and a checkout has them beside it.
            is_migration = package / "migrations" in path.parents
            if path.suffix in (".py", ".npz", ".toml") and not is_migration:
                digest.update(path.read_bytes())
    return f"{version('poker-arena')}+{digest.hexdigest()[:8]}"
