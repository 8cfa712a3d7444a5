import re

import pytest

from arena import ArenaError, find_hands, run_tournament
from arena.human.opponents import fill_seats
from arena.plugins.finding import find_bot, find_bots
from arena.tournaments.settings import Settings
from tests.support.bots import native
from tests.support.commands import by_label, sql

OPTIONS = {"hands": 2, "seed": 1, "isolation": "none"}
CODER, SCOTLAND = "👩\u200d💻", "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
LABELS = ["team/a", "v2:tight", "a/b:c", CODER, SCOTLAND, "\U0001fae9", "Ann\xa0B", "می\u200cرود"]


@pytest.mark.parametrize(
    ("texts", "labels"),
    [
        (["g/mix.py"] * 3, ["mix", "mix-2", "mix-3"]),
        (["g/mix.py,depth=2"] * 2, ["mix", "mix-2"]),
        (["g/mix.py", "g/mix.py,depth=2"], ["mix", "mix,depth=2"]),
        (["g/mix.py", "g/mix.py", "h/mix.py"], ["g/mix", "g/mix-2", "h/mix"]),
        (["mix=caller", "g/mix.py"], ["mix", "g/mix"]),
    ],
)
def test_copies_are_numbered_and_only_namesakes_get_their_folder(texts, labels):
    native("g/mix.py")
    native("h/mix.py")
    assert [spec.label for spec in find_bots(texts)] == labels


@pytest.mark.parametrize(("text", "label"), [("g/mix.py", "mix"), ("m=g/mix.py", "m")])
def test_the_copies_that_fill_a_persons_table(text, label):
    native("g/mix.py")
    opponents = fill_seats(find_bots([text]), Settings.new({"seats": 4, "seed": 1}))
    assert [spec.label for spec in opponents] == [label, f"{label}-2", f"{label}-3"]


def test_copies_that_were_stored_under_their_folders_name_resume():
    bots = [native("g/mix.py")] * 2
    run_tournament(bots, **OPTIONS)
    sql("UPDATE entries SET label = 'g/' || label")
    sql("UPDATE events SET finished_at = NULL")
    run_tournament(["caller", "random"], **OPTIONS)
    board = run_tournament(bots, resume=True)
    assert (board.tournament, sorted(by_label(board))) == (1, ["g/mix", "g/mix-2"])


def test_a_label_may_have_a_slash_a_colon_joiners_or_any_space():
    board = run_tournament([f"{label}=caller" for label in LABELS], **OPTIONS, seats=8)
    assert sorted(by_label(board)) == sorted(LABELS)
    assert all(find_hands(bot=label) for label in LABELS)
    assert find_bot(native(f"{CODER}.py")).label == CODER
    assert find_bot(f"team/a={native('runs/lr=3/mine.py')}:Player").label == "team/a"


@pytest.mark.parametrize("path", ["./lr=3/mine.py", "runs/lr=3/mine.py", "lr=3/mine.py"])
def test_a_path_may_have_an_equals_sign(path):
    native(path)
    for text in (path, f"{path}:Player"):
        spec = find_bot(text)
        assert (spec.root.endswith("lr=3"), spec.label_is_given) == (True, False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tb=caller", "it has the character U+0009"),
        ("a\u202eb=caller", "U+202E RIGHT-TO-LEFT OVERRIDE"),
        ("a/\u200bb=caller", "U+200B ZERO WIDTH SPACE"),
        ("\u200d=caller", "use 1 to 60"),
        (f"{'a:' * 31}=caller", "use 1 to 60"),
        ("team/a=calller", "Did you mean 'caller'?"),
        ("runs/lr=3/typo.py", "There is no file or folder runs/lr=3/typo.py."),
    ],
)
def test_a_refusal_gives_the_reason(text, message):
    with pytest.raises(ArenaError, match=re.escape(message)):
        find_bots([text])
