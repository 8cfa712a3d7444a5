"""Every page as the public, a team, another team and the organiser, and what each is shown."""

import json
import re
from html import escape
from types import SimpleNamespace

import pytest
from fastapi.routing import iter_route_contexts

import arena
from arena.server.web.app import app_for
from tests.arena.analysis.reports.learner import MARKUP, train
from tests.arena.server.web.telltale import TELLTALE
from tests.support.commands import sql
from tests.support.databases import database_in, working_in
from tests.support.programs import needs_bubblewrap
from tests.support.server import serving

pytestmark = [pytest.mark.slow, needs_bubblewrap]

ROLES = ("public", "Alpha", "Beta", "organiser")
LADDER, PUBLISHED, BLACKJACK, TRAINING, IMPORT = range(1, 6)


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    with working_in(folder), serving() as server:
        few = {"hands": 60}
        server.organise("POST", "/api/tournaments", kind="ladder", bots=["caller"], settings=few)
        tokens = {name: server.team(name) for name in ("Alpha", "Beta")}
        for name, token in tokens.items():
            server.upload(token, TELLTALE.format(name=name), f"{name}-file.py")
        server.finished(LADDER, "Alpha", "Beta")
        server.organise("POST", "/api/tournaments", title=MARKUP, settings=few)
        server.organise("PATCH", f"/api/tournaments/{PUBLISHED}", published=True)
        alone = {"game": "blackjack", "seats": 1, "hands": 20, "workers": 1, "isolation": "none"}
        arena.run_tournament(["flat17", "optimal"], **alone)
        train(against="random")
        server.finished(PUBLISHED)
        # An import skips hands that the database has already.
        arena.run_tournament(["caller", "random"], hands=20, workers=1, db="other.db")
        arena.export_hands("hands.phhs", db="other.db")
        arena.import_hands(["hands.phhs"])
        tokens |= {"public": None, "organiser": server.organiser}
        yield SimpleNamespace(
            server=server,
            tokens=tokens,
            folder=folder,
            ask=lambda role, path: server.request("GET", path, tokens[role]),
        )


ANYONE, ORGANISER, SIGN_IN = (200, 200, 200, 200), (404, 404, 404, 200), (401, 403, 403, 200)
# The statuses are in the order of ROLES. {hand} is Alpha's, and not Beta's.
PAGES = {
    "/": ANYONE,
    "/?page=2": ANYONE,
    "/?page=0": (400, 400, 400, 400),
    "/nowhere": (404, 404, 404, 404),
    "/tournaments/1": ANYONE,
    "/tournaments/2": ANYONE,
    "/tournaments/3": ANYONE,
    "/tournaments/4": ORGANISER,
    "/tournaments/5": ORGANISER,
    "/tournaments/1/hands": (403, 200, 200, 200),
    "/tournaments/1/hands?bot=Alpha&fault=any": (403, 200, 403, 200),
    "/tournaments/2/hands?bot=Alpha": ANYONE,
    "/tournaments/3/hands": ANYONE,
    "/tournaments/4/hands": ORGANISER,
    "/tournaments/5/hands": ORGANISER,
    **{
        f"/sections/tournaments/{event}/{section}": statuses
        for event, statuses in {1: ANYONE, 2: ANYONE, 3: ANYONE, 5: ORGANISER}.items()
        for section in ("crosstable", "winnings", "styles", "profile?bot=Alpha", "faults")
    },
    "/sections/tournaments/1/biggest-hands": (403, 403, 403, 200),
    "/sections/tournaments/2/biggest-hands": ANYONE,
    "/sections/tournaments/5/biggest-hands": ORGANISER,
    "/sections/tournaments/1/leaks?bot=Alpha": (403, 200, 403, 200),
    "/sections/tournaments/2/leaks?bot=Alpha": ANYONE,
    "/sections/tournaments/1/tuning": (404, 404, 404, 404),
    "/sections/tournaments/1/own-hands": (401, 200, 200, 403),
    "/sections/tournaments/3/own-hands": (401, 404, 404, 403),
    "/sections/tournaments/1/learning": (404, 404, 404, 404),
    "/sections/tournaments/4/learning": ORGANISER,
    "/sections/tournaments/4/faults": ORGANISER,
    "/sections/tournaments/4/winnings": (404, 404, 404, 404),
    "/sections/learning?bot=Logger": ORGANISER,
    "/hands/{hand}": (404, 200, 404, 200),
    "/bots": ANYONE,
    "/bots/Alpha": ANYONE,
    "/bots/bluffer": ANYONE,
    "/bots/Logger": ORGANISER,
    "/play": ANYONE,
    "/play/1?key=guess": (404, 404, 404, 404),
    "/sign-in": ANYONE,
    "/team": ANYONE,
    "/organiser": SIGN_IN,
    "/organiser/roster": SIGN_IN,
    "/assignments/new": SIGN_IN,
    "/assignments/1": ANYONE,
    "/assignments/2": (404, 404, 404, 404),
    "/assignments/1/settings": SIGN_IN,
    "/assignments/1/challenges": (401, 200, 200, 200),
    "/assignments/1/similar-code": SIGN_IN,
    "/sections/assignments/1/similar-code": SIGN_IN,
    "/assignments/1/similar-code/1/2": SIGN_IN,
    "/api": ANYONE,
}


@pytest.mark.parametrize("role", ROLES)
def test_every_page_answers_as_it_should_and_tells_no_secret(season, role):
    found = season.server.get("/api/tournaments/1/hands", season.tokens["Alpha"], opponent="caller")
    stored = sql("SELECT settings FROM events", db=database_in(season.folder))
    seeds = [json.loads(settings).get("seed") for (settings,) in stored]
    others = {"Alpha", "Beta"} - {role}
    for page, statuses in PAGES.items():
        answer = season.ask(role, page.format(hand=found["items"][0]["id"]))
        assert answer.status_code == statuses[ROLES.index(role)], (page, answer.text)
        assert answer.headers["content-type"].startswith("text/html")
        secrets = [MARKUP, *filter(None, [*seeds, *season.tokens.values()])]
        if role != "organiser":
            secrets += [str(season.folder), "arena-uploads", "learner.py"]
            kept = ("code", "file") if f"/{PUBLISHED}/" in page else ("",)
            secrets += [f"{team}-{what}" for team in others for what in kept]
        assert not [secret for secret in secrets if secret in answer.text], page


def test_no_page_is_left_out_above():
    asked = [page.partition("?")[0].format(hand=1) for page in PAGES]
    routes = iter_route_contexts(app_for(SimpleNamespace(address=None)).routes)
    paths = {route.path for route in routes if not route.path.startswith(("/api/", "/static"))}
    assert "/organiser" in paths
    for path in paths:
        assert any(re.fullmatch(re.sub("{.*?}", "[^/]+", path), page) for page in asked), path


@pytest.mark.parametrize(
    ("section", "withheld"),
    [
        ("winnings", "Adjusted for luck"),
        ("profile?bot=Alpha", "Plays (VPIP)"),
        ("profile?bot=Alpha", "Costliest spots"),
        ("faults", "Alpha-fault"),
        ("faults", "/hands/"),
    ],
)
def test_what_comes_from_hidden_cards_waits_for_publication(season, section, withheld):
    def is_shown(role, event):
        return withheld in season.ask(role, f"/sections/tournaments/{event}/{section}").text

    its_own = {"Alpha"} if "bot=Alpha" in section else set()  # from the hands that it may see
    assert {role for role in ROLES if is_shown(role, LADDER)} == {"organiser", *its_own}
    assert is_shown("public", PUBLISHED)


def test_a_team_reads_its_own_faults_and_output_in_hands_that_it_may_see(season):
    text = season.ask("Alpha", f"/sections/tournaments/{LADDER}/own-hands").text
    assert "Alpha-fault" in text
    assert "Alpha-output" in text
    for link in set(re.findall(r'"(/hands/\d+)"', text)):
        assert season.ask("Alpha", link).status_code == 200


def test_a_search_finds_what_the_api_does_and_ignores_blank_fields(season):
    path = f"/tournaments/{LADDER}/hands?opponent=Beta&sort=pot&limit=7&page=2"
    text = season.ask("Alpha", f"{path}&cards=&min_pot=+&showdown=").text
    rows = season.ask("Alpha", f"/api{path}").json()["items"]
    assert re.findall(r'"/hands/(\d+)"', text) == [str(row["id"]) for row in rows]
    assert re.findall(r'rel="(\w+)" href="\?opponent=Beta.*page=(\d)', text) == [
        ("prev", "1"),
        ("next", "3"),
    ]


@pytest.mark.parametrize(("field", "reason"), [("min_pot", "number"), ("opponent", "no bot")])
def test_a_mistaken_search_keeps_its_form(season, field, reason):
    answer = season.ask("public", f"/tournaments/{PUBLISHED}/hands?{field}=<i>")
    assert answer.status_code == 400
    assert re.search(f'class="mistake".*{reason}', answer.text)
    assert f'value="{escape("<i>")}"' in answer.text
    assert "<i>" not in answer.text


def test_the_reference_has_every_route_and_no_dead_link(season):
    text = season.ask("public", "/api").text
    for path, methods in season.server.get("/api/openapi.json")["paths"].items():
        for method in methods:
            assert f"{method.upper()}</span><code>{path}</code>" in text
    assert set(re.findall('href="#(.*?)"', text)) <= set(re.findall('id="(.*?)"', text))


def test_a_refusal_knows_who_is_signed_in(season):
    signed_in = season.server.request("POST", "/api/session", json={"token": season.tokens["Beta"]})
    cookie = {"Cookie": signed_in.headers["set-cookie"].partition(";")[0]}
    assert "Beta" in season.server.request("GET", "/nowhere", headers=cookie).text
