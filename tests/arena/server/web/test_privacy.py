"""Every route and page of a course, searched for what only one team and the organiser may see."""

import csv
import io
import json
import re
from collections import defaultdict
from itertools import product
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from fastapi.routing import iter_route_contexts

from arena.games import GAMES
from arena.lab.authoring.scaffold import write_program
from arena.server.season.archives import zipped
from arena.server.web.app import app_for
from tests.arena.server.web.telltale import TELLTALE
from tests.arena.server.web.test_assignments import from_now, marked
from tests.arena.server.web.test_roles import ROLES, ROUTES
from tests.support.commands import sql
from tests.support.programs import needs_bubblewrap, needs_compilers
from tests.support.server import serving

pytestmark = [pytest.mark.slow, needs_bubblewrap, needs_compilers]

TEAMS = ("Alpha", "Beta")
FIRST = "/api/assignments/1"

# Node quotes the line that throws. This bot passes its check, which has other blinds.
SCRIPT = """
const { CALL } = require("./view.js");
let decisions = 0;
function act(view) {
  console.log("Alpha-output");
  if (view.bigBlind === 20 && ++decisions === 40) {
    throw new Error("Alpha-fault"); // Alpha-code
  }
  return CALL;
}
module.exports = { act };
"""
# Each team's marks become figures that no real result has, and that survive rounding.
FIGURES = {"Alpha": 917, "Beta": 823}
PASSED = {"Alpha": 1, "Beta": 0}


def telltales(team):
    """What gives away each of a team's secrets, as a regular expression."""
    figure, rival = FIGURES[team], next(each for each in TEAMS if each != team)
    return {
        "mark": f"{team}-reason|{figure},?{figure}",
        "verdict": rf'(?i)(passed"?:? ?|<b>){PASSED[team]}( of 1\b|}})',
        "member": f"{team}-(id|name|email)",
        "code": f"{team}-code",
        "challenge": f'{team} against {rival}|"challenger":"{team}"',
    } | ({"build log": "Alpha-log"} if team == "Alpha" else {})


def program(build):
    files = {str(path): path.read_bytes() for path in Path("alpha").iterdir()}
    files["alpha/bot.toml"] += f"build = '{build}'\n".encode()
    return zipped(files | {"alpha/bot.js": SCRIPT.encode()})


def run_a_course(server):
    """Have each team upload, challenge the other, get both kinds of marks and play in public."""
    roster = "team,id,name,email\n" + "".join(f"{x},{x}-id,{x}-name,{x}-email\n" for x in TEAMS)
    issued = server.request("POST", "/api/roster", server.organiser, content=roster).json()
    rows = csv.DictReader(io.StringIO(issued["tokens"].removeprefix("\ufeff")))
    tokens = {row["team"]: row["token"] for row in rows}
    table = {"hands": 60, "blinds": "10/20"}
    terms = {"baselines": [{"bot": "caller"}], "settings": table, "has_ladder": True}
    server.organise("POST", "/api/assignments", title="One", deadline=from_now(days=1), **terms)
    few = {"settings": {"hands": 60}}
    ladder = server.organise("POST", "/api/tournaments", kind="ladder", **few)["id"]
    server.organise("PUT", "/api/challenge-limit", a_day=1, hands=30)

    write_program("alpha", "javascript", GAMES["holdem"])
    sent = [
        server.submit(tokens["Alpha"], program("echo Alpha-log; false"), "bot.zip"),
        server.submit(tokens["Alpha"], program("echo Alpha-log"), "bot.zip"),
        server.submit(tokens["Beta"], TELLTALE.format(name="Beta")),
    ]
    assert [each["state"] for each in sent] == ["refused", "accepted", "accepted"], sent
    for team, rival in (TEAMS, TEAMS[::-1]):
        marked(server, tokens[team], "practice")
        made = server.request("POST", f"{FIRST}/challenges", tokens[team], json={"opponent": rival})
        server.finished(made.json()["id"])
    server.organise("PATCH", FIRST, deadline=from_now())
    final = server.organise("POST", "/api/tournaments", kind="final", **few)["id"]
    for team in TEAMS:
        marked(server, tokens[team])
    for event in (ladder, final):
        server.finished(event, *TEAMS)
    server.organise("PATCH", f"/api/tournaments/{final}", published=True)
    return tokens | {"public": None, "organiser": server.organiser}


def plant_marks():
    for event, stored in sql("SELECT event_id, marks FROM markings"):
        (mark,) = json.loads(stored)
        figure = FIGURES[mark["bot"]] * 1001
        mark |= dict.fromkeys(("bb_per_100", "real_bb_per_100", "hands", "faults"), figure)
        mark |= {"ci95": [figure, figure], "reason": f"{mark['bot']}-reason"}
        mark["verdict"] = "pass" if PASSED[mark["bot"]] else "fail"
        sql("UPDATE markings SET marks = ? WHERE event_id = ?", json.dumps([mark]), event)


def private_events():
    """Each marking and challenge, with the roles that may know of it."""
    markings = {event: {"organiser"} for (event,) in sql("SELECT event_id FROM markings")}
    challenges = sql("SELECT event_id, title FROM jobs WHERE purpose = 'challenge'")
    return markings | {event: {"organiser", title.split()[0]} for event, title in challenges}


def sample_hands():
    """The event of some hands: its first, and the first in which each bot has a fault."""
    query = "SELECT min(hand_id), event_id FROM results {} GROUP BY event_id, bot"
    with_faults = query.format("JOIN faults USING (hand_id, position)")
    return dict(sql(query.format("")) + sql(with_faults))


def requests_to(route, values):
    """Fill in a route in every way. A parameter that has no `values` fails the test."""
    dependant = getattr(route, "dependant", None)
    asked = [x.alias for x in dependant.query_params] if dependant else []
    in_query = [name for name in asked if name in values]
    names = [*re.findall(r"{(\w+)}", route.path_format), *in_query]
    for chosen in product(*(values[name] for name in names)):
        given = dict(zip(names, chosen, strict=True))
        yield route.path_format.format(**given), {name: given[name] for name in in_query}, given


def body_for(method, route, token):
    """The body that the test of every role's status sends."""
    pattern = f"{method} {re.sub(r'{.*?}', '[^/]+', route.path_format)}"
    bodies = (body for each, body, _ in ROUTES if re.fullmatch(pattern, each.partition("?")[0]))
    body = None if method == "GET" else next(bodies)
    return {"token": token or "guess"} if body == "its token" else body


def text_of(answer):
    """All that an answer says, with its headers, and with a zip unpacked."""
    text = f"{answer.headers.items()}{answer.text}"
    if answer.headers.get("content-type") == "application/zip":
        with ZipFile(io.BytesIO(answer.content)) as archive:
            text += "".join(archive.read(name).decode() for name in archive.namelist())
    return text


def every_answer(server, tokens, values):
    """Ask every route in every way as each role. The organiser reads, and one event will do."""
    routes = iter_route_contexts(app_for(SimpleNamespace(address=None)).routes)
    seats = {}
    for route in (each for each in routes if each.methods):  # all but the static files
        for method, role in product(route.methods - {"HEAD"}, ROLES):
            if role == "organiser" and method != "GET":
                continue
            sent = {"json": body_for(method, route, tokens[role]), "headers": seats.get(role, ())}
            for path, query, given in requests_to(route, values):
                answer = server.request(method, path, tokens[role], params=query, **sent)
                assert not answer.is_server_error, (method, path, role)
                yield f"{method} {route.path_format}", role, given, answer
                if (method, path) == ("POST", "/api/tables"):
                    seats[role] = {"X-Table-Token": answer.json()["token"]}
                if role == "organiser" and "tournament" in given and answer.is_success:
                    break


def test_nobody_but_its_team_and_the_organiser_sees_a_teams_secrets():
    with serving() as server:
        tokens = run_a_course(server)
        plant_marks()
        private, hands = private_events(), sample_hands()
        assert len(private) == 6
        values = {
            "tournament": [event for (event,) in sql("SELECT id FROM events")],
            "hand": list(hands),
            "submission": [1, 2, 3],
            "first": [2],
            "second": [3],
            "team": [1, 2],
            "name": [*TEAMS, "caller"],
            "bot": TEAMS,
            "filename": ["empty.py"],
        } | {name: [1] for name in ("assignment", "token", "session")}
        seen, answered, published = defaultdict(set), defaultdict(bool), ""
        for route, role, given, answer in every_answer(server, tokens, values):
            text, where = text_of(answer), (route, role, given)
            answered[route] |= answer.is_success
            for team in TEAMS:
                told = {kind for kind, sign in telltales(team).items() if re.search(sign, text)}
                assert not told or role in (team, "organiser"), (*where, team, told)
                seen[role, team] |= told
            # A marking's hands and statistics would tell its mark, so nothing may come of one.
            hidden = {event for event, roles in private.items() if role not in roles}
            if "{tournament}" in route or "{hand}" in route:
                event = given.get("tournament") or hands[given["hand"]]
                assert event not in hidden or answer.is_client_error, where
            named = re.findall(r'(?:tournaments/|tournament=|"tournament":|Grading )(\d+)', text)
            assert not hidden & set(map(int, named)), where
            published += text if role == "public" and "{hand}" in route else ""

    # The search can find each secret, was let into the routes, and met published tracebacks.
    for team in TEAMS:
        assert seen[team, team] == seen["organiser", team] == telltales(team).keys()
    assert {"Alpha-fault", "Beta-fault"} <= set(re.findall(r"\w+-fault", published))
    assert {route for route, was in answered.items() if route.startswith("GET") and not was} == {
        "GET /sections/tournaments/{tournament}/learning",  # a course has no training or tuning
        "GET /sections/tournaments/{tournament}/tuning",
        "GET /sections/learning",
        "GET /play/{session}",  # which takes the key of one's own table
    }
