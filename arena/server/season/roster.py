"""Bringing the teams and their members into line with a roster."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from arena._support.spreadsheet import csv_bytes
from arena.errors import ArenaError
from arena.server.season import teams
from arena.server.season.roster_file import Row, bad_row, read_roster
from arena.server.season.season import Season
from storage.members import MemberRecord, add_teams, add_tokens, read_members, replace_members
from storage.teams import TeamRecord, read_teams


class Imported(NamedTuple):
    teams: int  # in the file
    members: int
    new_teams: list[str]
    changes: list[str]  # sentences, about all but the new teams and their new members
    tokens: str | None  # CSV, with a row for each member of a team that got one


def import_roster(season: Season, content: bytes, new_tokens: bool = False) -> Imported:
    """Give each team in the file exactly the members in it, or refuse and change nothing.

    Other teams stay. A new team gets a token, and with `new_tokens` every team in the file does.
    """
    database, rows = season.database, read_roster(content)
    with database.writing() as connection:
        known, before = read_teams(database), {x.id: x for x in read_members(database)}
        rows = _with_team_names(rows, known, season.bots.house)
        _check_ids(rows, before)
        listed = list(dict.fromkeys(row.team for row in rows))
        numbers = {team.name: team.id for team in known}
        new = [name for name in listed if name not in numbers]
        teams.check_room(known, len(new))
        numbers |= add_teams(connection, new)
        after = {x.id: MemberRecord(x.id, numbers[x.team], x.name, x.email) for x in rows if x.id}
        replaced = {member.team for member in after.values()}
        leaving = [x for x in before.values() if x.team in replaced and x.id not in after]
        replace_members(connection, [member.id for member in leaving], list(after.values()))
        tokens = {name: teams.new_token("team") for name in (listed if new_tokens else new)}
        add_tokens(connection, {numbers[name]: teams.digest_of(x) for name, x in tokens.items()})
    names = {number: name for name, number in numbers.items()}
    changes = [
        _change_of(before.get(member.id), member, names)
        for member in after.values()
        if member != before.get(member.id)
        and (member.id in before or names[member.team] not in new)
    ]
    changes += [f"{_named(member)} left {names[member.team]}." for member in leaving]
    changes += _notes_on(known, listed)
    return Imported(len(listed), len(after), new, changes, _tokens_csv(rows, tokens))


def _with_team_names(
    rows: Sequence[Row], known: Sequence[TeamRecord], house_bots: Iterable[str]
) -> list[Row]:
    """Spell each row's team as it was first spelled, in the season or else in the file."""
    spelled = {team.name.casefold(): team.name for team in known}
    for row in rows:
        if row.team.casefold() not in spelled:
            try:
                spelled[row.team.casefold()] = teams.check_name(row.team, house_bots)
            except ArenaError as error:
                raise bad_row(row.number, error) from None
    return [row._replace(team=spelled[row.team.casefold()]) for row in rows]


def _check_ids(rows: Sequence[Row], before: Mapping[str, MemberRecord]) -> None:
    """Refuse an id that comes twice, or that a spreadsheet has robbed of its leading zeros."""
    first_rows = {row.id: row.number for row in reversed(rows)}
    stripped = {old.lstrip("0"): old for old in before.keys() - first_rows.keys()}
    for row in (row for row in rows if row.id):
        if first_rows[row.id] != row.number:
            raise bad_row(row.number, f"the id {row.id} is in row {first_rows[row.id]} too.")
        if row.id not in before and (old := stripped.get(row.id)):
            raise bad_row(row.number, f"the id {row.id} was {old}. Format the ids as text.")


def _change_of(old: MemberRecord | None, new: MemberRecord, names: Mapping[int, str]) -> str:
    if not old:
        return f"{_named(new)} joined {names[new.team]}."
    details = [x for x in ("name", "email") if getattr(old, x) != getattr(new, x)]
    news = [f"moved from {names[old.team]} to {names[new.team]}"] if old.team != new.team else []
    news += [f"has another {' and '.join(details)}"] if details else []
    return f"{_named(new)} {', and '.join(news)}."


def _notes_on(known: Sequence[TeamRecord], listed: Sequence[str]) -> list[str]:
    """Point out the teams that the organiser may want to withdraw, or to let back."""
    absent = [team.name for team in known if not team.withdrawn_at and team.name not in listed]
    withdrawn = [team.name for team in known if team.withdrawn_at and team.name in listed]
    notes = {"Not in the file, and still in the season": absent, "Still withdrawn": withdrawn}
    return [f"{note}: {', '.join(names)}." for note, names in notes.items() if names]


def _named(member: MemberRecord) -> str:
    return f"{member.name} ({member.id})" if member.name else member.id


def _tokens_csv(rows: Sequence[Row], tokens: Mapping[str, str]) -> str | None:
    issued = [(*row[1:], tokens[row.team]) for row in rows if row.team in tokens]
    return csv_bytes((*Row._fields[1:], "token"), issued).decode() if issued else None
