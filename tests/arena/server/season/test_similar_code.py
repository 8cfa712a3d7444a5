"""Which uploads are flagged as alike, and which lines are marked."""

import re
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from arena.analysis import similarity
from arena.errors import ArenaError
from arena.games import GAMES
from arena.lab.authoring import scaffold
from arena.server.season import similar_code
from arena.server.season.archives import zipped
from storage.database import Database
from storage.submissions import add_submission, record_check
from storage.teams import create_team
from tests.support.copies import ORIGINAL, bundled, disguised
from tests.support.databases import database_in

pytestmark = pytest.mark.slow

# A function that reads the same in C++, Java and JavaScript, but for its types.
IN_BRACES = """
{function} outs({int} seen, {int} suited, {int} gaps) {{
    {int} total = suited == 4 ? 9 : 0;
    for ({int} step = 0; step < gaps; step++) {{
        if (step % 2 == 0 && seen > step * 3) {{ total += 4 - suited / 4; }}
        else {{ total = total * 2 - (seen + step) / 7; }}
    }}
    while (total > 21 || total + seen > 47) {{ total -= gaps + 1; }}
    return total * (seen < 6 ? 4 : 2);
}}
"""
LANGUAGES = {"cpp": "bot.cpp", "java": "Bot.java", "javascript": "bot.js"}


class Course:
    """A season's uploads, compared in this process."""

    def __init__(self, database):
        self.database = database
        self._reader = SimpleNamespace(code=SimpleNamespace(kept=self._at_once))

    def _at_once(self, key, stamp, is_final, compute, *given):
        (future := Future()).set_result(compute(self.database, *given))
        return future

    def upload(self, team, files, assignment=1):
        files = {"bot.py": files} if isinstance(files, str) else files
        archive = zipped({name: text.encode() for name, text in files.items()})
        owner = create_team(self.database, team).id
        number = add_submission(self.database, owner, "bot.zip", "", archive, list, assignment)
        record_check(self.database, number, "accepted", "", team, {})
        return number

    def findings(self):
        return similar_code.findings_for(self.database, self._reader, 1).result()

    def flagged(self):
        found = self.findings()
        groups = [*found.identical, *(pair[:2] for pair in found.pairs)]
        return {" ".join(upload.name for upload in group) for group in groups}

    def sides(self, *uploads):
        return similar_code.side_by_side(self.database, self._reader, 1, *uploads).result()


@pytest.fixture
def course(tmp_path):
    with closing(Database(database_in(tmp_path), create=True)) as database:
        yield Course(database)


def files_at(path):
    found = path.rglob("*") if path.is_dir() else [path]
    return {str(x.relative_to(path.parent)): x.read_text() for x in found if x.is_file()}


def starter(language):
    return {x.name: x.read_text() for x in scaffold.starter_files() if x.parent.name == language}


def test_a_copy_with_renamed_variables_is_flagged_and_bots_written_apart_are_not(course):
    for name in ("equity.py", "random.py", "flat17.py", "cfr.py", "qlambda/player.py"):
        course.upload(name, bundled(name))
    course.upload("Author", ORIGINAL)
    course.upload("Cheat", disguised(ORIGINAL))
    assert "strength" not in disguised(ORIGINAL)
    assert course.flagged() == {"Author Cheat"}
    assert min(course.findings().pairs[0][2:]) > 0.8


def test_a_copy_is_found_inside_a_larger_bot(course):
    course.upload("Author", ORIGINAL)
    course.upload("Cheat", {"a.py": bundled("qlambda/player.py"), "b.py": disguised(ORIGINAL)})
    (pair,) = course.findings().pairs
    assert pair.first_share > 0.8 > 0.5 > pair.second_share


@pytest.mark.parametrize(("language", "main"), LANGUAGES.items())
def test_a_renamed_copy_is_flagged_in_every_language(course, language, main):
    types = ("function", "let") if language == "javascript" else ("int", "int")
    added = IN_BRACES.format(**dict(zip(("function", "int"), types, strict=True)))
    renamed = re.sub(r"\b(outs|seen|suited|gaps|total|step)\b", lambda x: x[0][::-1] + "2", added)
    files = starter(language)
    for team, code in {"Author": added, "Cheat": renamed, "Idle": ""}.items():
        course.upload(team, files | {main: files[main] + code})
    assert course.flagged() == {"Author Cheat"}


def test_untouched_starters_are_not_flagged(course):
    for twin in "ab":
        Path(twin).mkdir()
        written = [
            scaffold.write_bot(f"{twin}/mine", GAMES["holdem"], None),
            scaffold.write_bot(f"{twin}/team-{twin}", GAMES["kuhn"], "kuhn"),
            scaffold.write_package(f"{twin}/our-bot", GAMES["holdem"], None),
            scaffold.write_package(f"{twin}/our-kuhn", GAMES["kuhn"], "kuhn"),
        ]
        for number, files in enumerate([*map(files_at, written), *map(starter, LANGUAGES)]):
            course.upload(f"{twin}{number}", files)
    assert course.flagged() == set()
    assert len(course.findings().only_starter) == course.findings().compared == 14


def test_starters_with_the_same_numbers_changed_are_not_flagged(course):
    for team in ("one", "two"):
        text = scaffold.write_bot(team, GAMES["holdem"], None).read_text()
        course.upload(team, text.replace("0.75", "1.5").replace("0.7", "0.6").replace("02", "1"))
    assert (course.flagged(), course.findings().only_starter) == (set(), [])


def test_identical_uploads_are_one_group_whatever_their_files_are_called(course):
    for team in "ABC":
        course.upload(team, {f"{team}.py": ORIGINAL})
    course.upload("D", ORIGINAL + "# Mine\n")
    course.upload("Elsewhere", ORIGINAL, assignment=2)
    assert course.flagged() == {"A B C", "A D"}


def test_the_organisers_own_starter_is_ignored(course):
    course.upload("A", ORIGINAL + bundled("flat17.py"))
    course.upload("B", ORIGINAL + bundled("random.py"))
    assert course.flagged() == {"A B"}
    similar_code.set_starter(course.database, 1, "start.py", ORIGINAL.encode())
    assert course.flagged() == set()
    with pytest.raises(ArenaError, match="holds no source code"):
        similar_code.set_starter(course.database, 1, "start.zip", zipped({"a.txt": b"Hello"}))


def test_each_line_is_marked_as_shared_the_starters_or_its_own(course):
    given = scaffold.write_bot("mine", GAMES["holdem"], None).read_text()
    own = "\n\nwhile [] and {1: 2}[3:4:5] ** -6 // 7 or not lambda: (yield):\n    pass\n"
    first = course.upload("A", {"bot.py": own + given + ORIGINAL, "b.py": bundled("cfr.py")})
    second = course.upload("B", given + disguised(ORIGINAL))
    (file,) = course.sides(first, second)[0].files
    assert [line for _, line in file.lines] == (own + given + ORIGINAL).splitlines()
    origins = {" ".join(line.split()[:2]): origin for origin, line in file.lines}
    assert origins["while []"] == origins["# The"] == "own"
    assert origins["share ="] == origins["self.strong ="] == "starter"
    assert origins["high, low"] == origins["suited ="] == origins["price ="] == "shared"
    with pytest.raises(ArenaError, match="has no upload 3"):
        course.sides(first, course.upload("C", ORIGINAL, assignment=2))


def test_a_big_table_is_cut_short_and_hides_no_copy(course, monkeypatch):
    monkeypatch.setattr(similarity, "MAX_CODE", 5000)
    course.upload("Author", ORIGINAL)
    course.upload("Cheat", {"a.py": f"TABLE = {[*range(9999)]}", "b.py": disguised(ORIGINAL)})
    course.upload("Odd", {"empty.py": "", "note.py": "# Nothing\n", "odd.js": "'\\ \ufffd`/*"})
    assert course.flagged() == {"Author Cheat"}
    assert [upload.name for upload in course.findings().cut_short] == ["Cheat"]
