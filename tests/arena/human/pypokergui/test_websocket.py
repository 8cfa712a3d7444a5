"""What crosses the wire, seen by a client that is quicker than a browser."""

import asyncio
import json
import re

import httpx
import pytest
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

from tests.support.commands import sql
from tests.support.programs import needs_pypokergui

pytestmark = [pytest.mark.slow, needs_pypokergui]

CARD = re.compile(r"(?<![A-Za-z0-9])([SHDC])([2-9TJQKA])(?![A-Za-z0-9])")


def run(client):
    return asyncio.run(asyncio.wait_for(client, 90))


async def connect(url, **headers):
    return await websocket_connect(HTTPRequest(f"ws{url[4:]}/pokersocket", headers=headers))


async def declare(socket, turn, action):
    form = {"type": "action_declare_action", "turn": str(turn), "action": action}
    await socket.write_message(json.dumps(form))


async def play_a_game(url, answer):
    """Every frame, as text, by round."""
    socket, rounds = await connect(url), [[]]
    for _ in range(2):  # the second is too late
        await socket.write_message(json.dumps({"type": "action_start_game"}))
    while "game_result_message" not in (text := await socket.read_message()):
        if "round_start_message" in text:
            rounds.append([])
        rounds[-1].append(text)
        if question := json.loads(text).get("question"):
            await answer(socket, question["turn"])
    rounds[-1].append(text)
    socket.close()
    return rounds


def cards_in(frames):
    return {rank + suit.lower() for suit, rank in CARD.findall(" ".join(frames))}


def test_every_frame_has_only_cards_that_may_be_seen_by_then(serving):
    def answer(socket, turn):
        return declare(socket, turn, "call" if turn % 5 else "fold")

    with serving("bluffer", "random", "caller", "--hands=12", "--fresh-stacks") as url:
        before, *rounds = run(play_a_game(url, answer))
    assert not cards_in(before)
    assert sql("SELECT count(*) FROM hands") == [(len(rounds),)] == [(12,)]
    folded = "SELECT count(*) FROM results JOIN hands ON id = hand_id WHERE showdown > saw_showdown"
    assert sql(f"{folded} AND bot != ?", "you")[0][0]
    for number, frames in enumerate(rounds, 1):
        seats = sql("SELECT bot, cards, saw_showdown, board FROM results WHERE hand_id = ?", number)
        own = {x for bot, cards, *_ in seats if bot == "you" for x in re.findall("..", cards)}
        shown = {x for _, cards, showed, _ in seats if showed for x in re.findall("..", cards)}
        board, dealt = re.findall("..", seats[0][3]), 0
        for frame in frames:
            if street := re.search(r"Next => (FLOP|TURN|RIVER)", frame):
                dealt = {"FLOP": 3, "TURN": 4, "RIVER": 5}[street[1]]
            assert cards_in([frame]) <= own | set(board[:dealt]) or "_result_message" in frame
        assert cards_in(frames) == own | set(board) | shown


def test_an_answer_counts_only_for_its_own_question_and_a_bust_ends_the_game(serving):
    async def answer(socket, turn):
        await declare(socket, turn - 1, "fold")
        await declare(socket, turn, "call")
        await declare(socket, turn, "fold")

    with serving("caller", "--stack=20") as url:
        run(play_a_game(url, answer))
    assert sql("SELECT DISTINCT showdown FROM hands") == [(1,)]
    assert sql("SELECT sum(won) FROM results GROUP BY bot ORDER BY 1") == [(-20,), (20,)]
    assert sql("SELECT count(*) FROM events") == [(1,)]


def test_other_sites_and_garbage_are_refused(serving):
    async def closing_code(url, garbage):
        socket = await connect(url, Origin=url)
        assert "config_update" in await socket.read_message()
        await socket.write_message(garbage)
        assert await socket.read_message() is None
        socket.close()
        return socket.close_code

    foreign = [
        {"Host": "evil.example"},
        {"Origin": "http://evil.example"},
        {"Host": "evil.example", "Origin": "http://evil.example"},
    ]
    with serving("caller") as url, httpx.Client(base_url=url, trust_env=False) as client:
        for path in ("/", "/static/poker.js", "/jquery/jquery.min.js"):
            statuses = [client.get(path, headers=each).status_code for each in [{}, *foreign]]
            assert statuses == [200, 403, 403, 403]
        for headers in foreign:
            with pytest.raises(HTTPClientError, match="403"):
                run(connect(url, **headers))
        for garbage in ("{", "[]", '{"type": "action_new_member", "name": 5}'):
            assert run(closing_code(url, garbage)) == 1003
