"""Phrases that several commands print."""


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def roughly(seconds: float) -> str:
    """Word a length of time no more exactly than an estimate deserves."""
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 1.5 * length:
            return f"about {counted(round(seconds / length), unit)}"
    return f"about {max(5, 5 * round(seconds / 5))} seconds"
