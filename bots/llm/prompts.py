"""What the model is told."""

import re
from pathlib import Path

from arena import ArenaError

PROMPT = """\
You are playing poker as Hero. Win as many chips as you can in the long run.

{hand}

{actions}
"""

SECOND_TRY = "That cannot be played: {}. Try once more.\n\n{}"

MAX_PROMPT_BYTES = 100_000  # it is paid for at every decision

_PLACES = ("{hand}", "{actions}")
_PLACE = re.compile(r"\{\w+\}")


def read_prompt(file: str) -> str:
    """Read a user's prompt, or else give ours. A place that it lacks is added at its end."""
    if not file:
        return PROMPT
    try:
        if Path(file).stat().st_size > MAX_PROMPT_BYTES:
            raise ArenaError(f"The prompt {file} has over {MAX_PROMPT_BYTES:,} bytes.")
        prompt = Path(file).read_text(encoding="utf-8-sig").strip()
    except OSError as error:
        raise ArenaError(f"The prompt {file} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        prompt = ""
    if not prompt or "\0" in prompt:
        raise ArenaError(f"The prompt {file} has no text in UTF-8. Save it as that.")
    if unknown := [place for place in _PLACE.findall(prompt) if place not in _PLACES]:
        raise ArenaError(
            f"The prompt {file} has {unknown[0]}. It may have {' and '.join(_PLACES)}."
        )
    return "\n\n".join([prompt, *(place for place in _PLACES if place not in prompt)])


def filled(prompt: str, hand: str, actions: str) -> str:
    texts = dict(zip(_PLACES, (hand, actions), strict=True))
    return _PLACE.sub(lambda place: texts[place[0]], prompt).strip()
