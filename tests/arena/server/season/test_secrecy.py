"""However a team's code gets into its faults or its output, nobody else reads it."""

import re

import pytest

import arena
from arena.analysis.reports.privacy import LEFT_OUT, public_faults, public_text, read_public_notes
from arena.server.season.archives import zipped
from arena.server.season.own_hands import Crash, crash_in
from storage.database import Database
from storage.submissions import add_submission
from storage.teams import create_team
from tests.support.bots import write
from tests.support.databases import database_in, sql

# Each way of quoting runs in a hand of its own. Every line of code that it may quote has `secret`.
BLABBER = """
import inspect, json, logging, sys, traceback, warnings
import numpy as np
from arena import *

def numpy_warning(secret=np.ones(1)):
    return secret / 0
def warning_of_two_lines(secret=UserWarning):
    warnings.warn("first\\nsecond", secret)
def stack(secret=None):
    traceback.print_stack(secret, limit=2)
def logged_stack(secret=True):
    logging.warning("here", stack_info=secret)
def syntax_error():
    try:
        compile("secret = = 1", "<rule>", "exec")
    except SyntaxError as error:
        print(*traceback.format_exception_only(error), sep="")
def traceback_in_json(secret=0):
    try:
        1 / secret
    except ZeroDivisionError:
        print(json.dumps({"why": traceback.format_exc()}))
def chained(secret=0):
    try:
        1 / secret
    except ZeroDivisionError as error:
        raise ValueError("told") from error
def group(secret=0):
    try:
        1 / secret
    except ZeroDivisionError as error:
        raise ExceptionGroup("several", [error])
def long_traceback(depth=0):
    secret = 1 / (60 - depth) and deeper(depth)
def deeper(secret):
    long_traceback(secret + 1)
def long_line(secret=0):
    raise ValueError("x" * (3900 + secret))  # so that the cut falls in this secret, secret line

def own_source(secret=None):
    print(inspect.getsource(own_source), secret)
def frame_info(secret="'"):
    print('"', secret, inspect.stack()[0])
def code_as_a_message(secret=ValueError):
    raise secret(inspect.stack()[0].code_context[0])

WAYS = [%s]

class Blabber(Bot):
    def start_match(self, match):
        self.ways = iter(WAYS)
    def act(self, view):
        return CALL
    def end_hand(self, outcome):
        print("plain output")
        next(self.ways, int)()
        sys.stdout.flush()
"""
BY_SHAPE = (
    "numpy_warning, warning_of_two_lines, stack, logged_stack, syntax_error, traceback_in_json, "
    "chained, group, long_traceback, long_line"
)
ONLY_BY_SOURCE = "code_as_a_message, own_source, frame_info"


def play(ways):
    """The database, and the hands in which the bot quoted itself."""
    write("blabber.py", BLABBER % ways)
    arena.run_tournament(["blabber.py", "caller"], hands=24, seed=1, workers=1)
    notes = "SELECT hand_id, detail AS text FROM faults UNION ALL SELECT hand_id, text FROM outputs"
    quoting = {hand for hand, text in sql(notes) if "secret" in text}
    assert len(quoting) == 2 * len(ways.split())
    return Database(database_in()), quoting


@pytest.mark.slow
def test_tracebacks_and_warnings_of_every_shape_lose_their_code():
    database, hands = play(BY_SHAPE)
    told = str([read_public_notes(database, hand) for hand in hands])
    assert "secret" not in told + str(public_faults(database, 1))
    for kept in ("plain output", "divide by zero", "second", "ValueError: told", "SyntaxError"):
        assert kept in told


@pytest.mark.slow
def test_an_upload_cannot_quote_itself_except_to_its_own_team(tmp_path):
    database, hands = play(ONLY_BY_SOURCE)
    team, rival = (create_team(database, name).id for name in ("Team", "Rival"))
    source = (tmp_path / "blabber.py").read_bytes().replace(b"\n", b"\r\n")
    upload = add_submission(database, team, "a.zip", "", zipped({"a/bot.py": source}), int)
    sql("UPDATE entries SET submission_id = ? WHERE label = 'blabber'", upload)
    for hand in hands:
        assert "secret" in str(read_public_notes(database, hand, team))
        for reader in (None, rival):
            told = str(read_public_notes(database, hand, reader))
            assert ("secret" in told, LEFT_OUT in told, "plain output" in told) == (0, 1, 1)
    report = arena.write_report().read_text()
    assert LEFT_OUT in report
    assert not re.search(r"inspect\.(stack|getsource)", report)


def test_numbas_excerpt_of_a_function_is_cut():
    excerpt = 'File "bot.py", line 5:\ndef secret(x):\n    return x + ""\n    ^'
    assert public_text(f"No such addition\n\n{excerpt}\n\nDuring: a pass") == (
        "No such addition\n\n\nDuring: a pass"
    )


@pytest.mark.parametrize(
    ("ending", "crash"),
    [
        ("KeyError: 'AsKd'", Crash("KeyError", "bot.py", 2, "look()")),
        ("bot.Confused: AsKd", Crash("Confused", "bot.py", 2, "look()")),
        (
            '  File "/usr/json.py", line 1, in f\n    x\njson.decoder.JSONDecodeError: AsKd',
            Crash("JSONDecodeError", "bot.py", 2, "look()"),
        ),
        ("AsKdError", Crash(None, "bot.py", 2, "look()")),
        ('E: \n  File "/bot/AsKd.py", line 1\nAsKd', Crash(None, "bot.py", 2, "look()")),
        ('E: \n  File "/bot/bot.py", line 1413\nAsKd', Crash(None, "bot.py", 2, "look()")),
    ],
)
def test_a_crash_in_a_hidden_hand_is_told_only_in_words_that_the_team_has(ending, crash):
    start = '  File "/bot/bot.py", line 2, in AsKd\n    look()\n'
    assert crash_in(start + ending, {"bot.py": ["", "  look()"]}, {"look", "Confused"}) == crash
