"""Reading a roster, as spreadsheets and learning platforms save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from arena.errors import ArenaError, TooLargeError

MAX_BYTES, MAX_ROWS, MAX_CELL = 2**20, 2000, 200
TITLE_ROWS = 20  # that may stand above the headings

# The headings that each column may have, without their spaces and marks. The first found is used.
HEADINGS = {
    "team": ("team", "teamname", "group", "groupname", "groups"),
    "id": (
        "id",
        "memberid",
        "studentid",
        "studentnumber",
        "idnumber",
        "sid",
        "sisuserid",
        "userid",
    ),
    "name": ("name", "fullname", "studentname", "member", "student"),
    "first": ("firstname", "givenname"),
    "last": ("lastname", "surname", "familyname"),
    "email": ("email", "emailaddress"),
}

_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([-+=@\d].*)""")  # the ways to stop a spreadsheet's guesses
_INVISIBLE = re.compile("[\u200b\ufeff]")
_END = "\ud800"  # a last line that no UTF-8 holds, which a quotation left open would swallow
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


class Row(NamedTuple):
    """One member. In a file of nothing but teams, the `id` is empty."""

    number: int  # as a spreadsheet counts
    team: str
    id: str
    name: str
    email: str


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TooLargeError(f"A roster is at most {MAX_BYTES // 2**20} MB.")


def read_roster(content: bytes) -> list[Row]:
    """Read every row that is not blank, or refuse the file and name the first bad one."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ArenaError("The roster is not UTF-8 text. Save it as “CSV UTF-8”.") from None
    delimiter, top, headings = _find_headings(text)
    columns = _columns_among(headings)
    rows: list[Row] = []
    for number, cells in _records(text, delimiter):
        if number > top and any(cells) and cells != headings:
            if any(cells[len(headings) :]):
                raise bad_row(number, f"it has more cells than headings. Quote any {delimiter!r}.")
            given = {field: cells[at] for field, at in columns.items() if at < len(cells)}
            rows.append(_row(number, given))
        if len(rows) > MAX_ROWS:
            raise TooLargeError(f"A roster has at most {MAX_ROWS:,} rows.")
    if not rows:
        raise ArenaError("The roster has no rows under its headings.")
    if any(row.id for row in rows) and (bare := next((x for x in rows if not x.id), None)):
        raise bad_row(bare.number, f"{bare.team!r} has no member.")  # it may be a footnote
    return rows


def bad_row(number: int, reason: object) -> ArenaError:
    return ArenaError(f"Row {number}: {reason} Nothing was imported.")


def _find_headings(text: str) -> tuple[str, int, list[str]]:
    """Find the row that heads a column of teams: its delimiter, its number and its cells."""
    found = []
    for delimiter in ",;\t":
        records = csv.reader(io.StringIO(text[: csv.field_size_limit()], None), delimiter=delimiter)
        for number, record in zip(range(1, TITLE_ROWS + 2), records, strict=False):
            if set(map(_plain, record)) & set(HEADINGS["team"]):
                found.append((len(_columns_among(record)), delimiter, number))
    if not found:
        raise ArenaError(
            "The roster has no column headed “team”. Its first row should be: team,id,name,email"
        )
    _, delimiter, top = max(found, key=lambda each: each[0])  # a title may say "Teams" too
    return delimiter, top, next(x for number, x in _records(text, delimiter) if number == top)


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's number and its tidied cells."""
    lines = io.StringIO(f"{text}\n{_END}", None)
    number = 0
    try:
        for record in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
            if record == [_END]:
                return
            number += 1
            if record and record[-1].endswith(_END):
                raise bad_row(number, "a quotation mark is never closed.")
            yield number, list(map(_tidy, record))
    except csv.Error:
        raise bad_row(number + 1, "a cell is too long, or its quotation is not closed.") from None


def _columns_among(headings: list[str]) -> dict[str, int]:
    """Find the place of each column that is there."""
    plain, columns = list(map(_plain, headings)), {}
    for field, names in HEADINGS.items():
        if name := next(filter(plain.__contains__, names), None):
            if plain.count(name) > 1:
                raise ArenaError(f"The roster has two columns headed “{name}”. Remove one.")
            columns[field] = plain.index(name)
    return columns


def _row(number: int, cells: dict[str, str]) -> Row:
    team, id_, name, first, last, email = (cells.get(field, "") for field in HEADINGS)
    row = Row(number, team, id_, name or f"{first} {last}".strip(), email)
    for cell in row[1:]:
        if len(cell) > MAX_CELL:
            raise bad_row(number, f"a cell must be at most {MAX_CELL} characters.")
        if any(unicodedata.category(each) == "Cc" for each in cell):
            raise bad_row(number, f"{cell!r} has a character that is not printable.")
    if not row.team:
        raise bad_row(number, "it has no team.")
    if "id" not in cells and (row.name or row.email):
        raise bad_row(number, "a member needs an id, in a column headed “id”.")
    if not row.id and (row.name or row.email):
        raise bad_row(number, f"{row.name or row.email} has no id.")
    if _ROUNDED.fullmatch(row.id):
        raise bad_row(number, f"the id {row.id} has been rounded. Format the ids as text.")
    return row


def _tidy(cell: str) -> str:
    text = unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", cell).split()))
    kept = _KEPT_AS_TEXT.fullmatch(text)
    return (kept[1] or kept[2] or "") if kept else text


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold()
