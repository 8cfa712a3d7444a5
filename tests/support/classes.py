"""Making up what a class hands in."""

import io
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile


def bot(act="return CALL", top=""):
    return (
        f"from arena import *\n{top}\nclass Player(Bot):\n"
        f"    games = ('holdem', 'kuhn')\n    def act(self, view):\n        {act}\n"
    )


def zipped(files):
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def saved(name, files):
    """Save files as a zip, or as a folder, in which a name that ends in a slash is one too."""
    path = Path(name)
    if path.suffix == ".zip":
        path.write_bytes(zipped(files))
        return path
    for inner, content in files.items():
        (path / inner).parent.mkdir(parents=True, exist_ok=True)
        if inner.endswith("/"):
            (path / inner).mkdir()
        else:
            (path / inner).write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
