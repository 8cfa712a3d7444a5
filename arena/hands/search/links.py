"""Some filters as the command, or the site's address, that lists their hands."""

from collections.abc import Mapping
from shlex import join
from typing import Any
from urllib.parse import urlencode

from arena.options.option import without_nones


def command_for(filters: Mapping[str, Any]) -> str:
    """Write `arena hands` with these filters as its flags, quoted for a shell."""
    words = ["arena", "hands"]
    for name, value in without_nones(filters).items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            words += [f"--{flag}", str(value)]
    return join(words)


def url_for(filters: Mapping[str, Any]) -> str:
    """Write the path of the search page with these filters, which must name a `tournament`."""
    query = {
        name: str(value).lower() if isinstance(value, bool) else value
        for name, value in without_nones(filters).items()
    }
    return f"/tournaments/{query.pop('tournament')}/hands?{urlencode(query)}"
