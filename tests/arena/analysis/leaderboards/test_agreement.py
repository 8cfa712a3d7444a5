"""Terminal, JSON, API, page and report give one verdict and the same figures, for every event."""

import html
import json
import re
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import arena
from arena.cli import main
from arena.tournaments import comparison
from arena.tournaments.starting import prepared
from tests.arena.analysis.reports.reading import figures, sections, words
from tests.support.bots import native
from tests.support.commands import sql, wait_until
from tests.support.databases import working_in
from tests.support.server import serving

pytestmark = pytest.mark.slow

QUICK = {"seed": 6, "isolation": "none"}
THREE = ["random", "caller", "bluffer"]
TEN = [f"bot{number}={THREE[number % 3]}" for number in range(10)]
CARDS = ["optimal", "flat17"]
UNITS = {"holdem": "bb", "limit": "bb", "leduc": "chips", "blackjack": "stakes"}

TOURNAMENTS = {
    "round-robin": (THREE, {"hands": 60}),
    "ranked by adjusted": (THREE, {"hands": 60, "seats": 3, "rank_by": "adjusted"}),
    "gauntlet": (["equity", *THREE], {"format": "gauntlet", "game": "limit", "hands": 60}),
    "selection": (TEN, {"game": "limit", "seats": 3, "hands": 12, "rank_by": "adjusted"}),
    "freezeout": (THREE, {"format": "freezeout", "games": 8, "stack": "10bb"}),
    "freezeout selection": (TEN, {"format": "freezeout", "seats": 6, "games": 12, "stack": "2bb"}),
    "head to head": (THREE, {"format": "gauntlet", "hands": 60, "rank_by": "head-to-head"}),
    "leduc": (THREE, {"game": "leduc", "hands": 60}),
    "blackjack": (CARDS, {"game": "blackjack", "hands": 60}),
    "blackjack alone": (CARDS, {"game": "blackjack", "seats": 1, "hands": 60}),
}
COMPARISONS = {
    "undecided": ("equity", "caller", {"hands": 140}),
    "better": ("equity", "caller", {}),
    "worse, at four seats": ("folder.py", "bluffer", {"game": "limit", "seats": 4}),
    "within margin": ("caller", "bluffer", {"margin": 500}),
    "against": (
        "random",
        "bluffer",
        {"against": ["caller", "folder.py"], "seats": 3, "hands": 720},
    ),
    "adapting": ("random", "bluffer", {"game": "leduc", "match_deals": 20, "hands": 800}),
    "forfeit": ("caller", "broken.py", {}),
    "of blackjack": (*CARDS, {"game": "blackjack", "hands": 100}),
    "of blackjack alone": (*CARDS, {"game": "blackjack", "seats": 1, "margin": 50}),
}
EVENTS = [*TOURNAMENTS, *COMPARISONS, "unfinished", "interrupted", "import", "ladder"]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False).stdout


def interrupt(_):
    raise KeyboardInterrupt


def play_everything():
    """The events' numbers, and what `arena compare` printed."""
    numbers, printed = {}, {}
    native("folder.py", "return FOLD if view.to_call else CALL")
    native("broken.py", "raise KeyError")
    for name, (bots, options) in TOURNAMENTS.items():
        numbers[name] = arena.run_tournament(bots, **options, **QUICK).tournament
    for name, (a, b, options) in COMPARISONS.items():
        flags = [
            f"--{option.replace('_', '-')}={each}"
            for option, value in (options | QUICK).items()
            for each in (value if isinstance(value, list) else [value])
        ]
        printed[name] = run("compare", a, b, *flags)
        numbers[name] = int(re.search(r"Stored as tournament (\d+)", printed[name])[1])
    with prepared(THREE, None, False, {"hands": 60, **QUICK}) as (event, _):
        with pytest.raises(KeyboardInterrupt):
            event.play(1, lambda played: played < 5 or interrupt(played))
        numbers["unfinished"] = event.id
    stored = comparison.prepared(["random", "caller"], False, QUICK)
    with pytest.raises(KeyboardInterrupt), stored as (compared, workers):
        comparison.play(compared, workers, interrupt)
    numbers["interrupted"] = event.id + 1
    arena.run_tournament(THREE, seats=3, hands=30, seed=7, isolation="none", db="other.db")
    arena.export_hands("hands.phhs", db="other.db")
    arena.import_hands("hands.phhs")
    return numbers | {"import": event.id + 2}, printed


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    with working_in(folder := tmp_path_factory.mktemp("agreement")):
        numbers, printed = play_everything()
        with serving() as server:
            new = {"kind": "ladder", "bots": THREE, "settings": {"hands": 20}}
            numbers["ladder"] = server.organise("POST", "/api/tournaments", **new)["id"]
            server.finished(numbers["ladder"], *THREE)
            yield SimpleNamespace(folder=folder, numbers=numbers, printed=printed, server=server)


@pytest.fixture(params=EVENTS)
def event(request, season):
    """One event, as each front gives it."""
    number, server = season.numbers[request.param], season.server

    def page(path):
        return server.request("GET", path, server.organiser).raise_for_status().text

    with working_in(season.folder):
        api = server.get(f"/api/tournaments/{number}/leaderboard", server.organiser)
        wait_until(lambda: 'class="verdict"' in page(f"/tournaments/{number}"))
        whole = page(f"/tournaments/{number}")
        drawn = {x: page(f"/sections/tournaments/{number}/{x}") for x in ("crosstable", "winnings")}
        yield SimpleNamespace(
            number=number,
            board=json.loads(run("leaderboard", f"--tournament={number}", "--json")),
            api=api,
            terminal=run("leaderboard", f"--tournament={number}"),
            compared=season.printed.get(request.param),
            page=drawn
            | {"leaderboard": re.search(r'id="leaderboard".*?>(.*?)</section>', whole, re.S)[1]},
            report=sections(tournament=number),
        )


def test_every_front_tells_the_same(event):
    board = event.board
    assert event.api == board
    assert words(event.page["leaderboard"]) == words(event.report["leaderboard"])
    check_the_verdict(event)
    check_the_rows(event)
    check_the_crosstable(event)
    check_real_winnings(event)
    shown = words(" ".join(event.page.values())) + event.terminal + (event.compared or "")
    assert (
        set(re.findall(r"(\w+)/100", shown)) == {UNITS[board["game"]]}
        or board["ranked_by"] == "place"
    )
    assert ("big blind" in shown.lower()) <= (UNITS[board["game"]] == "bb")
    # No page speaks of flags. A chart's data names its colours as var(--name).
    assert not re.search(r"`|(?<!var\()--", words(" ".join(event.page.values())))


def check_the_verdict(event):
    notes = html.unescape(words(event.page["leaderboard"].partition("<table")[0]))
    sentences = re.sub(r": see --rank-by [\w-]+", "", event.terminal.split("\n\n")[2])
    assert notes == f"Leaderboard {' '.join(sentences.split())}"
    assert ("wins most" in notes.lower()) == (not event.board["comparison"])
    if event.compared:
        said = re.split(r"^(?:Faults of|Allow more|Stored as)", event.compared, flags=re.M)[0]
        assert sentences.startswith(said.replace("\n\n", "\n"))
    if finding := event.board["comparison"]:
        (a,) = (row for row in event.board["standings"] if row["bot"] == finding["a"])
        is_decided = finding["verdict"] in ("better", "worse")
        assert (finding["b"] not in a["too_close_to_call"]) == is_decided
        assert event.board["hands"] == finding["hands"]


def with_margin(mean, ci95, pattern="+z,.1f"):
    return f"{mean:{pattern}} ±{format(ci95[1] - mean, pattern.lstrip('+')) if ci95 else '?'}"


def check_the_rows(event):
    """Each figure of the JSON stands under its own heading."""
    head, *rows = re.findall(r"<tr>(.*?)</tr>", event.page["leaderboard"], re.S)
    titles = [words(cell).split()[0] for cell in re.findall(r"<th.*?</th>", head, re.S)]
    lines = event.terminal.split("\n\n")[1].splitlines()
    for standing, row, line in zip(event.board["standings"], rows, lines[2:], strict=True):
        cells = map(words, re.findall(r"<t[dh].*?</t[dh]>", row.replace("no interval", "±?"), re.S))
        cells = dict(zip(titles, cells, strict=True))
        if finishes := standing["finishes"]:
            expected = {"Place": with_margin(finishes["mean_place"], finishes["ci95"], ".2f")}
            if event.board["corrected"]:
                evened = finishes["corrected_place"], finishes["corrected_ci95"]
                expected["Corrected"] = with_margin(*evened, ".2f")
        else:
            real = "Real" if "Real" in cells else "Winnings"
            prefixes = {real: "", "Adjusted": "adjusted_", "Corrected": "corrected_"}
            expected = {
                title: with_margin(standing[f"{prefix}bb_per_100"], standing[f"{prefix}ci95"])
                for title, prefix in prefixes.items()
                if standing[f"{prefix}bb_per_100"] is not None
            }
        assert expected.items() <= cells.items()
        has_column = event.board["head_to_head"] and event.board["ranked_by"] != "head-to-head"
        assert cells.get("Head") == (str(standing["head_to_head_rank"]) if has_column else None)
        assert ("Corrected" in cells) == event.board["corrected"]
        start = " ".join([cells["Rank"], standing["bot"], *expected.values()])
        assert " ".join(line.split()).startswith(f"{start} ")


def check_the_crosstable(event):
    (chart,) = figures(event.page["crosstable"])
    assert [chart] == figures(event.report["crosstable"])
    printed = event.terminal.split("\n\n", 3)[3]
    assert words(event.page["crosstable"]).startswith(printed.partition(" (~")[0])
    bots, (trace,) = [row["bot"] for row in event.board["standings"]], chart["data"]
    for bot, texts, shades in zip(bots, trace["text"], trace["z"], strict=True):
        line = " ".join(x for x in printed.splitlines() if x.startswith(f"{bot} "))
        for other, margin in event.board["crosstable"][bot].items():
            text = words(texts[bots.index(other)])
            assert float(text.split()[0].replace(",", "")) == pytest.approx(margin["lead"], abs=0.5)
            assert (shades[bots.index(other)] == 0) == margin["too_close_to_call"]
            assert f" {'~' * margin['too_close_to_call']}{text}" in line


def check_real_winnings(event):
    """They are the stored hands' own, and the curves end there."""
    board = event.board
    assert figures(event.page["winnings"]) == figures(event.report["winnings"])
    lines = {x["name"]: x for x in figures(event.page["winnings"])[0]["data"] if "name" in x}
    # A comparison counts up to its verdict, and a freezeout in its first big blind.
    counted = f"deal < {board['deals']}" if board["comparison"] else "TRUE"
    if not board["finished"] and not board["comparison"]:
        ((first,),) = sql("SELECT min(hand_id) FROM results WHERE event_id = ?", event.number)
        counted = f"hand_id < {first + board['hands']}"
    won = "won / 10.0" if board["format"] == "freezeout" else "won_bb"
    for row in board["standings"]:
        query = f"SELECT count(*), sum({won}) FROM results WHERE event_id = ? AND bot = ?"
        ((hands, total),) = sql(f"{query} AND {counted}", event.number, row["bot"])
        total = float(total or 0)
        assert row["hands"] == hands == lines[row["bot"]]["x"][-1]
        assert row["bb_per_100"] * hands / 100 == pytest.approx(total, abs=1e-4)
        assert row["raw_bb_per_100"] == row["bb_per_100"]
        assert lines[row["bot"]]["y"][-1] == pytest.approx(total, rel=1e-3, abs=1e-3)
