"""Deadlines against the law: in 2030, New York's clocks change on 10 March and 3 November."""

from datetime import datetime

import pytest

from arena.errors import ArenaError
from arena.server.season.deadlines import in_words, read_deadline, zone_named

NEW_YORK = "America/New_York"


@pytest.mark.parametrize(
    ("typed", "zone", "utc"),
    [
        ("2030-03-09 17:00", NEW_YORK, "2030-03-09 22:00"),
        (" 2030-03-10T17:00 ", NEW_YORK, "2030-03-10 21:00"),
        ("2030-03-10 03:00", NEW_YORK, "2030-03-10 07:00"),
        ("2030-11-03 01:30-05:00", NEW_YORK, "2030-11-03 06:30"),
        ("2030-01-01T00:00:30Z", NEW_YORK, "2030-01-01 00:00:30"),
        ("2030-01-01 00:00", "Asia/Kathmandu", "2029-12-31 18:15"),
    ],
)
def test_a_deadline_is_read_on_its_zones_clocks(typed, zone, utc):
    assert read_deadline(typed, zone) == datetime.fromisoformat(utc)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("2030-03-10 02:30", "There is no 02:30 on 10 March 2030 in America/New_York"),
        ("2030-11-03 01:30", "01:30 on 3 November 2030 comes twice"),
        ("2030-03-01", "a date and a time"),
        ("03/04/2030 17:00", "a date and a time"),
        ("0001-01-01 00:00", "a date and a time"),
        ("", "a date and a time"),
    ],
)
def test_a_deadline_that_names_no_one_moment_is_refused(typed, message):
    with pytest.raises(ArenaError, match=message):
        read_deadline(typed, NEW_YORK)


def test_a_deadline_is_shown_with_its_zone():
    summer = datetime(2030, 7, 1, 3, 59)
    assert in_words(summer, NEW_YORK) == "Sun 30 Jun 2030, 23:59 EDT (America/New_York)"
    assert in_words(summer.replace(second=7), "UTC") == "Mon 1 Jul 2030, 03:59:07 UTC"


def test_zones_go_by_their_iana_names():
    assert zone_named(" america/new york") == NEW_YORK
    with pytest.raises(ArenaError, match="Europe/London"):
        zone_named("Europe/Lndon")
    for name in ("EST", "Etc/GMT+5", "../../etc/passwd", ""):
        with pytest.raises(ArenaError, match="There is no time zone"):
            zone_named(name)
