import shutil
from pathlib import Path

import pytest

from arena import ArenaError, run_tournament
from arena.plugins.finding import find_bot, find_bots
from arena.plugins.syntax import parse_bot
from tests.support.bots import native, stock, write
from tests.support.commands import by_label, notes_of


@pytest.mark.parametrize(
    ("text", "parsed"),
    [
        ("equity", ("", "equity", ())),
        ("big=equity, size=1.5,a=true", ("big", "equity", (("a", True), ("size", 1.5)))),
        ("bot.py:Mine,depth=3", ("", "bot.py:Mine", (("depth", 3),))),
        ("x,range='AA,KK',n='7'", ("", "x", (("n", "7"), ("range", "AA,KK")))),
        ("o'brien.py,who=d'arcy", ("", "o'brien.py", (("who", "d'arcy"),))),
        ("./lr=3/bot.py", ("", "./lr=3/bot.py", ())),
        ("acpc:./play --mode=fast", ("", "acpc:./play --mode=fast", ())),
    ],
)
def test_the_syntax_of_a_bot(text, parsed):
    assert parse_bot(text) == parsed


def test_labels_are_made_distinct():
    paths = [native(f"{name}.py") for name in ("ann/bot", "bob/bot", "old/x", "new/x")]
    specs = find_bots([*paths, "random", "random", "equity", "equity,size=1"])
    labels = ["ann", "bob", "old/x", "new/x", "random", "random-2", "equity", "equity,size=1"]
    assert [spec.label for spec in specs] == labels
    with pytest.raises(ArenaError, match="'a' is given to 2 bots"):
        find_bots(["a=random", "a=caller"])


def test_an_entry_point_wins_over_a_path_without_a_dot():
    native("random/bot.py")
    assert (find_bot("random").kind, find_bot("./random").kind) == ("bundled", "folder")


def test_a_version_follows_code_data_and_options_but_not_place_or_label():
    native("a/mine.py", top="import helper")
    write("a/helper.py", "DATA = 'table.txt'")
    write("a/table.txt", "1")
    first = find_bot("a/mine.py").version
    shutil.copytree("a", "b")
    native("b/unrelated.py")
    assert find_bot("other=b/mine.py").version == first
    write("b/table.txt", "2")
    versions = {first, find_bot("b/mine.py").version, find_bot("a/mine.py,depth=2").version}
    for weights in "12":
        write("w.npz", weights)
        versions.add(find_bot("a/mine.py,weights=w.npz").version)
    assert len(versions) == 5


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ["auto", "none"])
def test_both_kinds_of_bot_play_as_file_class_module_or_entry_point(install, isolation):
    site = install(fresh="fresh_plugin:Player", vintage="old_plugin:OldPlayer")
    native(site / "fresh_plugin.py")
    stock(site / "old_plugin.py")
    write("bots/__init__.py", "")  # the user's own package, with the name of one of ours
    bots = [
        native("random.py"),
        stock("old.py") + ":OldPlayer",
        stock("gui.py", top="def setup_ai(): return OldPlayer()"),
        "mine=" + native("bots/mine.py").replace("/", ".").replace(".py", ":Player"),
        "examples.players.fish_player:FishPlayer",
        "fresh",
        "vintage",
    ]
    board = run_tournament(bots, seats=7, hands=7, isolation=isolation, workers=1)
    # All of them call, so they tie exactly unless one was check-folded.
    assert [(row.faults, row.bb_per_100) for row in board.standings] == [(0, 0)] * 7


@pytest.mark.slow
def test_a_plugin_that_fails_to_import_is_reported_and_the_others_play(install, cli):
    write(install(broken="broken_plugin:Bot") / "broken_plugin.py", "import no_such_thing")
    result = cli("tournament", "--game", "limit", "--hands", 2, "--workers", 1)
    assert "broken does not load" in result.stderr
    assert "No module named 'no_such_thing'" in result.stderr
    assert "equity" in result.stdout
    assert "broken" not in result.stdout
    assert "Does not load: ModuleNotFoundError" in cli("bots").stdout


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ["auto", "none"])
def test_a_folder_of_submissions_never_mixes_same_named_modules(isolation):
    speak = """
        import lazy
        print(helper.NAME, lazy.NAME, open("data.txt").read())
        return CALL
    """
    for name, folder in {"ann": "in/ann", "bob": "in/bob/unzipped", "cat": "in"}.items():
        native(f"{folder}/{'cat' if name == 'cat' else 'bot'}.py", speak, top="import helper")
        for module in ("helper", "lazy"):
            write(f"{folder}/{module}.py", f"NAME = {name!r}")
        write(f"{folder}/data.txt", name)
    write("in/README.md", "Submissions")
    Path("in/__MACOSX").mkdir()
    board = run_tournament(["in"], seats=3, hands=6, isolation=isolation, workers=1)
    assert sorted(by_label(board)) == ["ann", "bob", "cat"]
    for name in ("ann", "bob", "cat"):
        assert set("".join(notes_of("outputs", name)).split()) == {name}
