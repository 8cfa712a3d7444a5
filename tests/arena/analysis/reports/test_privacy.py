import pytest

from arena.analysis.reports.privacy import public_place, public_text


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("loading /home/ann/bots/net.npz now", "loading …/net.npz now"),
        ("weights=~/secret/net.npz", "weights=…/net.npz"),
        ("No such file: '/home/ann/My Bots/net.npz'", "No such file: '…/net.npz'"),
        (r"opened C:\Users\ann\net.npz", "opened …/net.npz"),
        (r"No such file: 'C:\\Users\\Ann Lee\\net.npz'", "No such file: '…/net.npz'"),
    ],
)
def test_a_path_keeps_only_its_last_part(text, public):
    assert public_text(text) == public


@pytest.mark.parametrize("text", ["blinds 5/10/20", "check/call/fold", "</b></i>", "(a+b)/2/c"])
def test_other_slashes_stay(text):
    assert public_text(text) == text


def test_a_traceback_keeps_its_error_and_not_its_code():
    detail = (
        'Traceback (most recent call last):\n  File "/a/b.py", line 3, in act\n    secret()\n'
        "ValueError: no\n(forfeits the rest of the match)"
    )
    assert public_text(detail) == "ValueError: no\n(forfeits the rest of the match)"


def test_an_imported_hand_names_its_file_without_the_folder():
    assert public_place("My Hands/2019/day.phhs: hand 3") == "day.phhs: hand 3"
