import shutil
from pathlib import Path

import pytest

from arena import run_tournament
from arena.engine.seats.sandbox import shown_to
from arena.plugins.finding import find_bot, find_bots
from arena.plugins.repositories import withheld_from, withholding_in_words
from arena.plugins.versions import with_version
from tests.support.bots import native, write
from tests.support.layouts import faults_of

FROM_THE_ROOT = """
    from common.ranges import TIGHT
    from src.agents.helper import LIMIT
    from ..shared import SIZE
    assert open("data/table.txt").read() == "shipped"
"""


def repository(root="repo"):
    write(f"{root}/common/ranges.py", "import settings\nTIGHT = 1")
    for name in ("README.md", "settings.py", "train.py", "data/hands.txt"):
        write(f"{root}/{name}", "")
    write(f"{root}/data/table.txt", "shipped")
    write(f"{root}/src/shared.py", "SIZE = 1")
    write(f"{root}/src/agents/helper.py", "LIMIT = 1")
    return native(f"{root}/src/agents/mine.py", top=FROM_THE_ROOT)


def shown(spec, *rivals):
    return shown_to(with_version(spec), [each.home for each in (spec, *rivals)])


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ["none", "process", "sandbox"])
def test_a_bot_imports_from_its_repositorys_root(isolation):
    repository("in/ann")
    bots = repository(), "in"
    assert faults_of(*bots, isolation=isolation) == {"mine": 0, "ann": 0}
    assert {row.faults for row in run_tournament(resume=True).standings} == {0}


def test_its_files_and_version_are_what_it_uses():
    spec = find_bot(repository())
    assert spec.files == (
        "common/ranges.py", "data/table.txt", "settings.py",
        "src/agents/helper.py", "src/agents/mine.py", "src/shared.py",
    )  # fmt: skip
    assert with_version(spec) == spec
    shutil.copytree("repo", "moved")
    write("moved/train.py", "# unused")
    assert find_bot("moved/src/agents/mine.py").version == spec.version
    write("moved/settings.py", "# used")
    assert find_bot("moved/src/agents/mine.py").version != spec.version


@pytest.mark.slow
def test_one_that_edits_the_path_keeps_its_version_and_folder_and_plays_in_the_sandbox():
    top = "sys.path += ['..', '../lib']\nimport above, aside\nopen('table.txt')"
    write("repo/team/table.txt", "")
    alone = find_bot(native("repo/team/mine.py", top=top)).version
    write("repo/above.py", "")
    write("repo/lib/aside.py", "")
    assert find_bot("repo/team/mine.py").version == alone
    assert faults_of("repo/team/mine.py", isolation="sandbox") == {"mine": 0}


@pytest.mark.parametrize(
    "top",
    [
        "def demo():\n    import above",
        "if __name__ == '__main__':\n    import above",
        "try:\n    import above\nexcept ImportError:\n    pass\nelse:\n    raise ValueError",
    ],
)
def test_one_that_loads_without_its_repository_keeps_its_version_and_folder(top):
    bot = native("repo/team/mine.py", top=f"assert os.path.exists('mine.py')\n{top}")
    alone = find_bot(bot).version
    write("repo/above.py", "")
    assert find_bot(bot).version == alone
    assert faults_of(bot) == {"mine": 0}


@pytest.mark.parametrize("isolation", ["none", pytest.param("sandbox", marks=pytest.mark.slow)])
@pytest.mark.parametrize("path", ["team/table.txt", "data/table.txt", "../data/table.txt"])
def test_a_path_alone_may_lead_to_the_root(path, isolation):
    for name in ("README.md", "team/table.txt", "data/table.txt"):
        write(f"repo/{name}", "")
    bot = native("repo/team/mine.py", top=f"open({path!r})")
    assert faults_of(bot, isolation=isolation) == {"mine": 0}


def test_one_that_was_entered_without_its_repository_resumes():
    bot = native("repo/team/mine.py", top="import above")
    assert faults_of(bot)["mine"] > 0
    write("repo/above.py", "")
    assert len(run_tournament(resume=True).standings) == 2


def test_a_sandbox_gets_only_code_from_a_folder_that_is_not_marked_as_a_root():
    write("repo/lib.py", "")
    write("repo/diary.txt", "")
    bot = native("repo/team/mine.py", top="import lib\nWANTED = 'diary.txt'")
    assert shown(find_bot(bot)) == ["lib.py", "team/mine.py"]
    write("repo/README.md", "")
    assert shown(find_bot(bot)) == ["diary.txt", "lib.py", "team/mine.py"]


def test_the_root_is_never_a_home_folder_or_above_a_checkout(monkeypatch):
    write("private.py", "")
    bot = native("repo/team/mine.py", top="import private")
    assert "private.py" in find_bot(bot).files
    Path("repo/.git").mkdir()
    assert find_bot(bot).files == ("mine.py",)
    Path("repo/.git").rmdir()
    monkeypatch.setenv("HOME", str(Path.cwd()))
    assert find_bot(bot).files == ("mine.py",)


def test_it_gets_a_whole_folder_only_from_a_marked_root_and_nothing_hidden():
    for name in ("lib.py", "papers/a.txt", ".keys/key"):
        write(f"repo/{name}", "")
    bot = native("repo/team/mine.py", top="import lib\nWANTED = 'papers', '.keys/key'")
    assert find_bot(bot).files == ("lib.py", "team/mine.py")
    write("repo/requirements.txt", "")
    assert find_bot(bot).files == ("lib.py", "papers/a.txt", "team/mine.py")


def test_a_sandbox_gets_nothing_of_a_rivals_and_a_submission_nothing_from_outside():
    top = "import ann.helper, bob.lib.ranges, answers"
    native("in/ann/bot.py", top=top)
    native("in/bob/src/bot.py")
    for name in ("ann/helper.py", "bob/lib/ranges.py", "answers.py"):
        write(f"in/{name}", "")
    own = ["ann/bot.py", "ann/helper.py"]
    assert shown(*find_bots(["in/ann/bot.py", "in/bob/src/bot.py"])) == [*own, "answers.py"]
    assert shown(*find_bots(["in"])) == own


def test_the_warning_for_an_unmarked_root_says_how_to_mark_it():
    write("course/tables/reader.py", "TABLE = open('tables/odds.txt').read()")
    write("course/tables/odds.txt", "1")
    spec = find_bot(native("course/agents/mine.py", top="import tables.reader"))
    (file,) = withheld_from(spec, [])
    assert withholding_in_words(spec, file).endswith("mark that with a README.md.")
    write("course/README.md", "")
    assert withheld_from(spec, []) == []
    assert withholding_in_words(spec, file).endswith("will not get it.")
