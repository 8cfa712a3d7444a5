"""The language model's bot, one decision at a time."""

import pickle
import time
from email.utils import formatdate
from pathlib import Path
from types import SimpleNamespace

import pytest

import arena
from arena import CALL, FOLD, Action, ArenaError, Choice, IllegalActionError, raise_to, spot
from arena.bot import NOTED
from bots.llm.player import LanguageModel
from tests.support.chat import Answer, chat_server, failing, playing, prompt_of, saying

KEY = "sk-test/0123456789abcdef"
FACING_A_BET = spot("AsKd", "raise 30, call, bet 40", board="Qs Jh 2c")
CALLS = playing("call")


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("ARENA_LLM_KEY", f"{KEY}\n")
    with chat_server() as server:
        yield server


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr("bots.llm.chat.time", SimpleNamespace(sleep=waited.append, time=time.time))
    return waited


def asked(server, *script, view=FACING_A_BET, **options):
    """The action, and the notes that were made with it."""
    server.script = list(script)
    bot = LanguageModel("tiny", server.url, **options)
    return bot.act(view), vars(bot)[NOTED]


def test_a_view_is_narrated_with_no_hidden_card():
    assert arena.narrate(FACING_A_BET).split("\n\n")[1:] == [
        "Seats, with their stacks and cards\n  BB   1,000  ?? ??  Villain\n"
        "  BTN  1,000  As Kd  Hero",
        "Preflop\n  Hero (BTN) posts a small blind of 5\n  Villain (BB) posts a big blind of 10\n"
        "  Hero (BTN) raises to 30\n  Villain (BB) calls 20",
        "Flop: Qs Jh 2c (pot 60)\n  Villain (BB) bets 40",
        "Hero (BTN) is to act\n  Cards: As Kd (ace high)\n"
        "  Pot: 100, with the bets on this street\n  To call: 40\n  Stack left: 970",
    ]


def test_it_asks_for_structured_output_and_notes_the_reasoning(server):
    answer = playing("raise", 120, "Two overcards.")
    assert asked(server, answer, temperature=0) == (raise_to(120), [("Two overcards.", 90, 10)])
    (request,) = server.requests
    assert request.keys() == {"model", "messages", "temperature", "response_format"}
    assert arena.narrate(FACING_A_BET) in prompt_of(request)
    assert "from 80 to 970" in prompt_of(request)
    schema = request["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["action"]["enum"] == ["fold", "call", "raise"]
    assert server.keys == {f"Bearer {KEY}"}


@pytest.mark.parametrize(
    ("content", "action"),
    [
        ('Sure!\n```json\n{"reasoning": "a\nb {c}", "action": " Fold"}\n```', FOLD),
        ('<think>{"action": "fold"}?</think>{"action": "bet", "amount": "80"}', raise_to(80)),
        ([{"type": "text", "text": '{"action": "call", "amount": null}'}], CALL),
    ],
)
def test_an_answer_is_found_in_free_text(server, content, action):
    assert asked(server, saying(content))[0] == action
    assert len(server.requests) == 1


def test_a_move_that_is_no_bet_goes_by_its_label(server):
    choices = (Choice(Action("discard", 3), "Discard As"), Choice(Action("discard", 7), "Keep"))
    view = FACING_A_BET._replace(choices=choices)
    assert asked(server, CALLS, playing("discard as"), view=view)[0] == Action("discard", 3)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (playing("check"), "not one of the legal"),
        (playing("raise", "lots"), "needs a number"),
        (saying('{"action": "raise", "amount": NaN}'), "needs a number"),
        (saying("I would call \ud83d"), "no JSON"),
        (saying(None, refusal="I cannot help with gambling."), "refused"),
        (saying('{"action": "fold"} or', "length"), "cut off"),
        (saying(None, "content_filter"), "filter"),
        (failing(400, code="content_filter"), "filter"),
    ],
)
def test_it_asks_once_more_after_an_illegal_answer(server, answer, cause):
    action, (first, _) = asked(server, answer, CALLS)
    assert action == CALL
    assert cause in first[0]
    assert cause in server.requests[1]["messages"][2]["content"]
    with pytest.raises(IllegalActionError, match=cause):
        asked(server, answer, answer, CALLS)


def test_a_size_that_is_wrong_twice_is_left_to_the_referee(server):
    assert asked(server, playing("raise", 50), playing("raise", 5000))[0] == raise_to(5000)


def test_thoughts_are_noted_and_uncounted_tokens_are_estimated(server):
    answer = saying('{"action": "call"}', usage=None, reasoning_content="Hmm." * 30)
    _, ((text, read, written),) = asked(server, answer)
    assert text.startswith("Hmm.")
    assert "estimates" in text
    assert (read, written) == (len(prompt_of(server.requests[0])) // 3, 46)


def test_it_does_without_what_a_server_does_not_take(server):
    old_name = failing(400, "Unsupported parameter: use 'max_completion_tokens' instead.")
    no_schema = failing(400, "This response_format type is unavailable now")
    assert asked(server, old_name, no_schema, CALLS, max_tokens=50, retries=0)[0] == CALL
    assert server.requests[-1].keys() == {"model", "messages", "max_completion_tokens"}


def test_passing_failures_are_waited_out(server, waits):
    failures = [
        Answer(b"", 0),
        Answer(b"<html>Bad gateway", 502),
        Answer({"error": {"message": "upstream"}}),
        failing(429, wait="17"),
        failing(503, wait=formatdate(time.time() + 100, usegmt=True)),
        failing(408, wait="soon"),
    ]
    assert asked(server, *failures, CALLS) == (CALL, [("Because.", 90, 10)])
    assert waits == pytest.approx([1.1, 2.2, 4.4, 17, 100, 36], rel=0.15)


def test_a_slow_answer_is_asked_for_again(server, waits):
    def slowly(_):
        time.sleep(0.5)
        return CALLS

    with pytest.raises(ArenaError, match=r"no answer in 0.02 s. That was try 2"):
        asked(server, slowly, slowly, timeout=0.02, retries=1)


@pytest.mark.parametrize(
    ("answer", "tries", "words"),
    [
        (failing(429, f"Slow down, {KEY}"), 7, r"Slow down, \*\*\*. A lower --in-flight"),
        (failing(500), 7, "status 500"),
        (failing(429, wait="3600"), 1, "wait of 3,600 seconds"),
        (failing(429, code="insufficient_quota"), 1, "out of credit"),
        (failing(402), 1, "out of credit"),
        (failing(401, f"Incorrect key: {KEY[:12]}***"), 1, "refuses the key in ARENA_LLM_KEY"),
        (failing(404, "No such model"), 1, "No such model. Check the model's name"),
        (failing(400, "x" * 290 + KEY), 1, "status 400"),
        (Answer(b"", 307, {"Location": "/elsewhere"}), 1, "status 307"),
    ],
)
def test_a_lasting_failure_stops_with_its_cause_and_no_key(server, waits, answer, tries, words):
    server.otherwise = answer
    with pytest.raises(ArenaError, match=words) as stop:
        asked(server)
    assert len(server.requests) == tries
    assert KEY[:7] not in str(stop.value)


def test_the_key_is_in_no_note_and_no_pickle(server):
    escaped = KEY.replace("/", "\\/")
    _, notes = asked(server, saying(f'{{"reasoning": "{escaped}", "action": "call"}}'))
    assert notes == [("***", 90, 10)]
    assert KEY.encode() not in pickle.dumps(LanguageModel("tiny", server.url))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", "needs a model and its address"),
        (",model=a,url=127.0.0.1:1", "must be an address"),
        (",model=a,url=http://127.0.0.1:x", "must be an address"),
        (f",model=a,url=http://me:{KEY}@127.0.0.1:1", "no key, password or query"),
        (",model=a,url=http://127.0.0.1:1/v1?key=sk-test", "no key, password or query"),
        (f",model=a,url=http://127.0.0.1:1/{KEY}/v1", "no key, password or query"),
        (f",model=a,url=http://127.0.0.1:1,key_env={KEY}", "name of an environment variable"),
        (",model=a,url=http://127.0.0.1:1,prompt=gone.txt", "gone.txt cannot be read"),
        (",model=a,url=http://127.0.0.1:1,max_tokens=0", "max_tokens"),
        (",model=a,url=http://127.0.0.1:1,timeout=0", "timeout"),
    ],
)
def test_bad_options_are_refused_before_anything_is_stored(cli, server, options, words):
    result = cli("tournament", f"llm{options}", server.bot, status=2)
    assert words in result.stderr
    assert "sk-test" not in result.output
    assert not Path("arena.db").exists()


def test_a_key_that_no_header_can_carry_is_not_quoted(server, monkeypatch):
    monkeypatch.setenv("ARENA_LLM_KEY", "sk-one\nsk-two")
    with pytest.raises(ArenaError, match=r"^ARENA_LLM_KEY has a character that no key has"):
        asked(server)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_replaces_the_prompt(server, encoding):
    Path("p.txt").write_bytes('Sé {"bold": 1}\r\n{hand}\r\nGo!\r\n'.encode(encoding))
    asked(server, CALLS, prompt="p.txt")
    start = f'Sé {{"bold": 1}}\n{arena.narrate(FACING_A_BET)}\nGo!\n\nYour legal actions'
    assert prompt_of(server.requests[0]).startswith(start)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("{hand}".encode("utf-16"), "UTF-8"),
        (b" \n", "no text"),
        (b"{hnad}", "has {hnad}"),
        (b"x" * 100_001, "over 100,000 bytes"),
    ],
    ids=range(4),
)
def test_a_bad_prompt_is_refused(server, content, words):
    Path("p.txt").write_bytes(content)
    with pytest.raises(ArenaError, match=words):
        asked(server, prompt="p.txt")
