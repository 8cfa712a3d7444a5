"""Canvas's names follow its lib/content_zipper.rb, and Moodle's its mod/assign downloader."""

from pathlib import Path

import pytest

from arena import ArenaError
from arena._support.unpacking import MAX_FILES, MAX_UNPACKED
from arena.lab.grading.checking import holds_a_class
from arena.lab.grading.entries import entries_in
from arena.lab.grading.feedback import page_names
from tests.support.classes import bot, saved, zipped

BOT, HELPED = bot(), bot("return helper.ACTION", "import helper")
either_form = pytest.mark.parametrize("form", ["class", "class.zip"])


def read(download):
    """Each entry's files, or else why it has no bot."""
    with entries_in(Path(download)) as entries:
        found = [(x.name, sorted(x.spec.files) if x.spec else x.defect) for x in entries]
    assert not any(entry.folder.exists() for entry in entries)
    assert len(dict(found)) == len(found)
    return dict(found)


@either_form
def test_canvas(form):
    files = {
        "1student_101_9001_My Bot.zip": zipped({"My Bot/bot.py": BOT, "__MACOSX/._bot.py": "?"}),
        "1student_102_9002_bot.py": BOT,
        "3student_LATE_103_9003_bot-2.py": HELPED,
        "3student_LATE_103_9004_helper-1.py": "ACTION = 1",
        "3student_LATE_103_9005_model-1.zip": zipped({"weights": "1"}),
        "3student_LATE_103_9006_table-1.json": "{}",
        "4student_104_text.html": "<p>Sorry</p>",
        "LATE_anon_x7Kq2_9007_bot.py": BOT,
        "added by hand.py": BOT,
    }
    found = read(saved(form, files))
    assert found.pop("4student_104").endswith("only text.html.")
    assert found == {
        "1student_101": ["bot.py"],
        "1student_102": ["bot.py"],
        "3student_103": ["bot.py", "helper.py", "model.zip", "table-1.json", "table.json"],
        "added by hand": ["added by hand.py"],
        "anon_x7Kq2": ["bot.py"],
    }


@either_form
def test_moodle_with_folders_and_without(form):
    files = {
        "Student 1_11_assignsubmission_file/bot.py": BOT,
        "Student 1_11_assignsubmission_onlinetext/onlinetext.html": "Hello",
        "Student 1_12_assignsubmission_file_/work.zip": zipped({"a/b/tight.py": BOT}),
        "Stude\u0301nt 3_13_assignsubmission_file_bot.py": HELPED,
        "Stude\u0301nt 3_13_assignsubmission_file_helper.py": "ACTION = 1",
    }
    assert read(saved(form, files)) == {
        "Student 1_11": ["bot.py", "onlinetext.html"],
        "Student 1_12": ["tight.py"],
        "Stud\xe9nt 3_13": ["bot.py", "helper.py"],
    }


@either_form
def test_gradescope(form, caplog):
    metadata = (
        "submission_1:\n  :submitters:\n  - :name: Student 1\n    :sid: 007\n"
        "  - :name: Student 2\n    :sid:\n  :created_at: 2026-01-05 10:00:00.000000000 Z\n"
        "submission_2:\n  :submitters:\n  - :name: Student 3\n"
        "submission_3:\n  :submitters:\n  - :name: Student 3\n"
    )
    files = {f"assignment_9_export/submission_{n}/bot.py": BOT for n in (1, 2, 3, 4)}
    key = "assignment_9_export/submission_metadata.yml"
    assert list(read(saved(form, files | {key: metadata}))) == [
        "Student 1_007, Student 2",
        "Student 3 (submission_2)",
        "Student 3 (submission_3)",
        "submission_4",
    ]
    assert not caplog.messages
    assert len(read(saved(form, files | {key: "- [a"}))) == 4
    assert "go by their folders" in caplog.text


@either_form
def test_any_other_download_has_an_entry_for_each_thing_at_its_top(form, caplog):
    files = {
        "Student 1/a/b/c/d/e/bot.py": BOT,
        "Student 2.zip": zipped({"inner.zip": zipped({"x\\bot.py": BOT})}),
        "Student 2.py": BOT,
        "bot.py": BOT,
        "hw_1_2025_a.py": BOT,
        "hw_1_2025_b.py": BOT,
        "__MACOSX/Student 1/._bot.py": "?",
        ".DS_Store": "?",
        "roster.csv": "name",
    }
    assert list(read(saved(form, files))) == [
        "bot",
        "hw_1_2025_a",
        "hw_1_2025_b",
        "Student 1",
        "Student 2 (Student 2.py)",
        "Student 2 (Student 2.zip)",
    ]
    assert all(isinstance(files, list) for files in read(form).values())
    assert set(caplog.messages) == {
        "roster.csv is no folder, archive or Python file, so it is left out."
    }


@either_form
def test_a_bad_entry_has_its_reason_and_stops_no_other(form):
    good = zipped({"bot.py": BOT})
    nested = good
    for _ in range(9):
        nested = zipped({"again.zip": nested})
    bad = {
        "cut.zip": (good[:40], "cannot be read"),
        "escape.zip": (zipped({"../bot.py": BOT}), "leads out"),
        "many.zip": (zipped({f"{n}.py": "" for n in range(MAX_FILES + 1)}), "at most 500 files"),
        "huge.zip": (zipped({"bot.py": bytes(MAX_UNPACKED + 1)}), "at most 50 MB"),
        "nested.zip": (nested, "within 5 zips"),
        "two.zip": (zipped({"a.zip": good, "b.zip": good}), "(two/a/bot.py, two/b/bot.py)"),
        "clash.zip": (zipped({"a.zip": good, "a": ""}), "the same name"),
        "packed.rar": (b"Rar!", "only packed.rar."),
        "notebook.ipynb": ("{}", "only notebook.ipynb."),
        "empty/": ("", "no bot.toml."),
    }
    found = read(saved(form, {"good.zip": good} | {name: x[0] for name, x in bad.items()}))
    assert found.pop("good") == ["bot.py"]
    assert len(found) == len(bad)
    for name, (_, reason) in bad.items():
        assert reason in found[Path(name).stem]


def test_a_damaged_file_of_the_download_itself_costs_only_its_own_entry():
    whole = saved("class.zip", {"a/bot.py": BOT, "b/bot.py": BOT}).read_bytes()
    Path("class.zip").write_bytes(whole[:45] + b"\xff\xff" + whole[47:])
    found = read("class.zip")
    assert ("cannot be read" in found["a"], found["b"]) == (True, ["bot.py"])


def test_no_link_is_followed():
    saved("class", {"a/bot.py": BOT, "b/bot.py": BOT})
    saved("teacher", {"solution.py": BOT})
    Path("class/a/answers.py").symlink_to("../../teacher/solution.py")
    Path("class/c").symlink_to("../teacher")
    found = read("class")
    assert ["is a link" in found[name] for name in "abc"] == [True, False, True]


@pytest.mark.parametrize(
    ("form", "files", "names"),
    [
        ("class.zip", {"week 1/a.py": BOT, "week 1/b.py": BOT}, ["a", "b"]),
        ("class", {"x/y/a/bot.py": BOT, "x/y/b/bot.py": BOT}, ["a", "b"]),
        ("class", {"all.zip": zipped({"a_1_100_bot.py": BOT}), "roster.csv": ""}, ["a_1"]),
        ("class", {"a/src/bot.py": BOT, "a/README.md": ""}, ["a"]),
        ("class", {"a/tight.py": HELPED, "a/helper.py": "ACTION = 1"}, ["a"]),
        ("class", {"a.zip": zipped({"tight.py": HELPED, "helper.py": "ACTION = 1"})}, ["a"]),
        ("class", {"a.zip": zipped({"x/tight.py": HELPED, "x/helper.py": "ACTION = 1"})}, ["a"]),
        ("class.zip", {"a/src/bot.py": HELPED, "a/src/helper.py": "ACTION = 1"}, ["a"]),
    ],
)
def test_a_wrapped_class_is_told_from_a_class_of_one(form, files, names):
    assert list(read(saved(form, files))) == names


def test_what_is_no_class_is_refused():
    saved("class", {".DS_Store": "", "bot.txt": ""})
    Path("bad.zip").write_text("?")
    for name, message in {
        "class": "no entries",
        "class/bot.txt": "neither a folder nor a zip",
        "gone": "does not exist",
        "bad.zip": "cannot be read",
    }.items():
        with pytest.raises(ArenaError, match=message):
            read(name)


@pytest.mark.parametrize(
    ("files", "is_a_class"),
    [
        ({"bot.py": BOT, "old.py": BOT, "backup.zip": zipped({"bot.py": BOT})}, False),
        ({"agent.py": BOT, "model.zip": zipped({"weights": "1"})}, False),
        ({"src/a.py": BOT, "src/b.py": BOT}, False),
        ({"a.py": BOT, "b.py": BOT}, True),
        ({"a.py": BOT, "b.zip": zipped({"bot.py": BOT})}, True),
        ({"a.zip": b"?"}, True),
        ({"a_1_100_bot.py": BOT}, True),
    ],
)
def test_check_still_takes_a_folder_that_is_one_bot_as_that(files, is_a_class):
    assert holds_a_class(str(saved("folder", files))) == is_a_class


def test_pages_have_names_that_are_safe_and_different():
    names = ["Student 1", "student 1", "..", "a/b", "é" * 300]
    assert page_names(names) == [
        "Student 1.html",
        "student 1-2.html",
        "_.html",
        "a_b.html",
        f"{'é' * 50}.html",
    ]
