"""The server has the first release's routes, and gives its answers."""

import pytest

import arena
from tests.release import stored
from tests.release.golden import check
from tests.release.stored import TOKENS, stored_season
from tests.support.programs import needs_bubblewrap
from tests.support.server import serving

pytestmark = [pytest.mark.slow, needs_bubblewrap]

FRIENDLY = f"/api/tournaments/{stored.FRIENDLY}"
READINGS = {  # who asks, and for what
    "season": ("Rats", "/api/season"),
    "tournament": (None, FRIENDLY),
    "tournaments": ("organiser", "/api/tournaments?limit=2&page=8"),
    "leaderboard": (None, f"{FRIENDLY}/leaderboard"),
    "stats": (None, f"/api/tournaments/{stored.BLACKJACK}/stats"),
    "hands": (None, f"{FRIENDLY}/hands?bot=Rats&sort=pot&limit=2"),
    "hand": ("organiser", "/api/hands/1"),
    "frames": ("organiser", "/api/hands/1/frames"),
    "curves": ("organiser", f"/api/tournaments/{stored.TRAINED}/curves"),
    "bots": (None, "/api/bots"),
    "versions": ("organiser", "/api/bots/clumsy/versions"),
    "teams": ("organiser", "/api/teams"),
    "submissions": ("Rats", "/api/submissions"),
    "submission": ("Rats", "/api/submissions/1"),
}
REFUSALS = {
    "/api/teams": [None, "Rats", "Gone"],
    "/api/submissions/1": [None, "Sharks"],
    "/api/submissions/1/archive": ["Sharks"],
    "/api/hands/1": [None, "Rats"],
    "/api/tournaments/999": [None],
    "/api/tournaments?limit=0": [None],
}
PAGES = ["/", "/api", "/bots", "/bots/Rats", "/hands/1", "/organiser", "/play", "/sign-in", "/team"]
CHANGING = ("token", "created_at", "started_at", "seed")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with (
        stored_season(tmp_path_factory.mktemp("season")),
        serving(organiser=TOKENS["organiser"]) as server,
    ):
        server.finished(stored.LADDER, "Late")
        yield server


def ask(server, who, route, method="GET", **options):
    return server.request(method, route, TOKENS.get(who), **options)


def answer_of(response):
    """Its status and body, without what differs from run to run."""

    def steady(fields):
        return {key: type(x).__name__ if key in CHANGING else x for key, x in fields.items()}

    body = response.json(object_hook=steady) if response.content else None
    return {"status": response.status_code, "body": body}


def test_every_route_and_parameter_is_still_there(server):
    schema, routes = server.get("/api/openapi.json"), {}

    def fields_of(model):
        if "$ref" in model:
            return fields_of(schema["components"]["schemas"][model["$ref"].rpartition("/")[2]])
        return {name: fields_of(field) for name, field in model.get("properties", {}).items()}

    for path, methods in schema["paths"].items():
        for method, route in methods.items():
            body = route.get("requestBody", {}).get("content", {}).get("application/json", {})
            routes[f"{method.upper()} {path}"] = {
                "parameters": {each["name"]: each["in"] for each in route.get("parameters", [])},
                "body": fields_of(body.get("schema", {})),
            }
    check("routes/schema", routes)


@pytest.mark.parametrize("name", READINGS)
def test_reading(server, name):
    check(f"routes/{name}", answer_of(ask(server, *READINGS[name])))


def test_refusals(server):
    statuses = {
        f"{route} as {who or 'the public'}": ask(server, who, route).status_code
        for route, askers in REFUSALS.items()
        for who in askers
    }
    check("routes/refusals", statuses)


def test_every_page_opens(server):
    events = [f"/tournaments/{number}" for number in range(1, stored.FRIENDLY + 1)]
    for page in [*PAGES, *events, *(f"{event}/hands" for event in events)]:
        answer = ask(server, "organiser", page, follow_redirects=True)
        assert (page, answer.status_code, "</html>" in answer.text) == (page, 200, True)


def test_a_hand_at_a_table(server):
    opened = ask(server, None, "/api/tables", "POST", json={"opponents": ["caller"]})
    seat = {"X-Table-Token": opened.json()["token"]}

    def at_table(method, route="", **options):
        return ask(server, None, f"/api/tables/current{route}", method, headers=seat, **options)

    def settled(state):
        while state["status"] == "waiting":
            state = at_table("GET", params={"after": state["step"]}).json()
        return state

    states = [settled(opened.json()["table"])]
    while states[-1]["status"] == states[0]["status"]:
        kind = "call" if states[-1]["turn"]["to_call"] else "check"
        action = {"step": states[-1]["step"], "kind": kind}
        states.append(settled(at_table("POST", "/actions", json=action).json()))
    stale = at_table("POST", "/hands", json={"step": 0}).status_code
    states.append(settled(at_table("POST", "/hands", json={"step": states[-1]["step"]}).json()))
    states.append(at_table("DELETE").json())
    statuses = [state["status"] for state in states]
    fields = dict.fromkeys(states[0], True)
    check("routes/table", {"statuses": statuses, "stale": stale, "fields": fields})


def test_running_a_competition(tmp_path):
    answers = {}
    with stored_season(tmp_path), serving(organiser=TOKENS["organiser"]) as server:

        def step(method, route, who="organiser", **options):
            answer = ask(server, who, route, method, **options)
            answers[f"{len(answers) + 1}. {method} {route}"] = answer_of(answer)
            return answer

        server.finished(stored.LADDER, "Late")
        step("POST", "/api/session", None, json={"token": TOKENS["Rats"]})
        step("DELETE", "/api/session", None)
        step("POST", "/api/teams", json={"name": "Newcomers"})
        issued = step("POST", "/api/teams/5/tokens").json()["id"]
        step("DELETE", f"/api/teams/5/tokens/{issued}")
        step("PATCH", "/api/teams/5", json={"withdrawn": True})
        upload = {"params": {"filename": "bot.py"}, "content": b"nothing = 0\n"}
        step("POST", "/api/submissions", "Sharks", **upload)
        step("PATCH", "/api/season", json={"submissions_open": False})
        assert ask(server, "Rats", "/api/submissions/1/archive").content.startswith(b"PK")
        terms = {"title": "Long", "bots": ["caller", "random"], "settings": {"hands": 10**6}}
        number = ask(server, "organiser", "/api/tournaments", "POST", json=terms).json()["id"]
        assert server.organise("POST", f"/api/tournaments/{number}/cancel")["state"] == "cancelled"
        step("PATCH", f"/api/tournaments/{stored.HOLDEM}", json={"published": True})
        assert arena.read_leaderboard(tournament=number).finished is False
    check("routes/competition", answers)
