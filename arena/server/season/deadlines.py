"""Deadlines, which people type and read in a time zone, and which are stored in UTC."""

from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from arena.errors import ArenaError, did_you_mean

YEARS = range(2000, 3000)


@cache
def zone_names() -> list[str]:
    """List the IANA names of places, and UTC. One such as EST would miss summer time."""
    places = (name for name in available_timezones() if "/" in name and "Etc/" not in name)
    return ["UTC", *sorted(places)]


def zone_named(typed: str) -> str:
    """Find a time zone's proper name, in whatever case it was typed."""
    names = {name.casefold(): name for name in zone_names()}
    if name := names.get(typed.strip().replace(" ", "_").casefold()):
        return name
    hint = did_you_mean(typed, zone_names()) if "/" in typed else ""
    raise ArenaError(
        f"There is no time zone {typed!r}. {hint or 'Name one such as Europe/London, or UTC.'}"
    )


def read_deadline(typed: str, zone: str) -> datetime:
    """Turn a date and time into UTC. Without an offset it is the time on the clocks in `zone`."""
    try:
        moment = datetime.fromisoformat(typed := typed.strip())
    except ValueError:
        moment = None
    if not moment or ":" not in typed or moment.year not in YEARS:
        raise ArenaError(f"A deadline is a date and a time, as 2030-03-01 17:00, not {typed!r}.")
    if not moment.tzinfo:
        moment, again = (moment.replace(tzinfo=ZoneInfo(zone), fold=fold) for fold in (0, 1))
        when = f"{moment:%H:%M} on {moment.day} {moment:%B %Y}"
        if moment.timestamp() > again.timestamp():
            raise ArenaError(
                f"There is no {when} in {zone}, since the clocks go forward. Choose another time."
            )
        if moment.timestamp() < again.timestamp():
            raise ArenaError(
                f"{when} comes twice in {zone}, since the clocks go back. Choose another time."
            )
    return moment.astimezone(UTC).replace(tzinfo=None)


def local_time(moment: datetime, zone: str) -> datetime:
    """Show a stored time as the clocks in `zone` do."""
    return moment.replace(tzinfo=UTC).astimezone(ZoneInfo(zone))


def in_words(moment: datetime, zone: str) -> str:
    """Write a stored time with its zone, as "Fri 1 Mar 2030, 17:00 EST (America/New_York)"."""
    local = local_time(moment, zone)
    clock = f"{local:%H:%M:%S}".removesuffix(":00")
    place = "" if zone == "UTC" else f" ({zone})"
    return f"{local:%a} {local.day} {local:%b %Y}, {clock} {local:%Z}{place}"
