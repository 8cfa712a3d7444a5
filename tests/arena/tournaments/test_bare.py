"""A tournament that names no bots."""

import sys

import pytest
from click.testing import CliRunner

import arena
from arena.cli import main
from arena.engine.luck.terms import PUBLISHED, unpack_terms
from arena.plugins import finding
from arena.tournaments import field
from tests.support.bots import write
from tests.support.commands import by_label, hands_of, sql

HERE = {"hands": 20, "seed": 1, "workers": 1, "isolation": "none"}

MIXER = """
from arena import CALL, Bot, raise_to

class Mixer(Bot):
    cost = 0.4  # which buys 50 deals
    free_strategy = {free}

    def strategy(self, view, holes):
        if not view.can_raise:
            return {{CALL: [1] * len(holes)}}
        bold = [0.8 if "A" in first + second else 0.4 for first, second in holes]
        {peek}
        return {{CALL: [1 - chance for chance in bold], raise_to(view.pot_raise()): bold}}

    def act(self, view):
        strategy = self.strategy(view, [view.hole])
        return {act}
"""
ONE_DRAW = "self.rng.choices([*strategy], [chance for (chance,) in strategy.values()])[0]"


def only_installed(monkeypatch, names):
    bots = {name: finding.installed_bots()[name] for name in names}
    monkeypatch.setattr(field, "installed_bots", lambda: bots)


@pytest.fixture
def installed(install, monkeypatch):
    """Makes a plugin and `caller` the only installed bots."""

    def only(free=True, act=ONE_DRAW, peek=""):
        write(
            install(mixer="mixer:Mixer") / "mixer.py", MIXER.format(free=free, act=act, peek=peek)
        )
        only_installed(monkeypatch, ["mixer", "caller"])

    yield only
    sys.modules.pop("mixer", None)


def published(db=None):
    """Whether any seat has a publisher's luck terms."""
    packed = sql("SELECT luck_terms FROM match_seats", db=db)
    return any(len(unpack_terms(terms, 10)) > PUBLISHED for (terms,) in packed)


@pytest.mark.slow
@pytest.mark.parametrize("isolation", ["none", "auto"])
def test_a_free_strategy_takes_out_more_luck_and_changes_no_hand(installed, isolation):
    installed()
    bare = arena.run_tournament([], **HERE | {"isolation": isolation})
    named = arena.run_tournament(["mixer", "caller"], db="named.db", **HERE)
    assert hands_of() == hands_of("named.db")
    assert published()
    assert not published("named.db")
    assert by_label(bare)["mixer"].adjusted_ci95 != by_label(named)["mixer"].adjusted_ci95


@pytest.mark.parametrize(
    ("free", "options"), [(False, {}), (True, {"format": "freezeout", "games": 2})]
)
def test_it_must_be_declared_and_of_use(installed, free, options):
    installed(free)
    arena.run_tournament([], **HERE, **options)
    assert "free_aivat" not in str(sql("SELECT settings FROM events"))


def test_the_arena_draws_and_a_replay_draws_alike(installed):
    installed(act="1 / 0")
    assert not by_label(arena.run_tournament([], **HERE))["mixer"].faults
    replays = [arena.replay(hand, seat="mixer", isolation="none") for hand in (10, 20)]
    assert all(x.same and x.earlier_decisions and not x.earlier_differences for x in replays)


def test_the_bot_cannot_foresee_its_draws(installed):
    installed(peek="bold = [0.5 if self.rng.random() < 0.5 else 1] * len(holes)")
    arena.run_tournament([], **HERE)
    # With the arena's numbers, it would always call at even chances, and so in half of its turns.
    moves = sql("SELECT kind FROM actions JOIN results USING (hand_id, position) WHERE bot='mixer'")
    assert 0.1 < sum(kind in ("call", "check") for (kind,) in moves) / len(moves) < 0.4


@pytest.mark.slow
def test_a_first_look_fits_a_screen_and_does_not_warn(installed):
    installed()
    first = CliRunner().invoke(main, ["tournament", "--seed=1", "--workers=1"])
    assert "Warning" not in first.output
    assert "Best head to head" in first.stdout
    assert "This first look played 30 deals" in first.stdout
    assert max(map(len, first.stdout.splitlines())) <= 80
    assert "the row wins" not in first.stdout
    assert "the row wins" in CliRunner().invoke(main, ["leaderboard"]).stdout
    arena.run_tournament(["mixer", "caller"], db="named.db", seed=1, workers=1)
    assert len(hands_of("named.db")) == 2 * 100
    assert hands_of() == hands_of("named.db", where="results.deal < 30")


@pytest.mark.slow
def test_the_bundled_solvers_play_the_same_hands_when_the_arena_draws_for_them(monkeypatch):
    for game, names in (("leduc", ["cfr", "deepstack"]), ("holdem", ["deepstack", "random"])):
        only_installed(monkeypatch, names)
        options = HERE | {"game": game, "hands": 8}
        arena.run_tournament([], db=f"{game}.db", **options)
        arena.run_tournament(names, db=f"{game}-named.db", **options)
        assert "free_aivat" in str(sql("SELECT settings FROM events", db=f"{game}.db"))
        assert hands_of(f"{game}.db") == hands_of(f"{game}-named.db")
