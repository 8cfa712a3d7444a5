import re
from pathlib import Path
from random import Random

import numpy as np
import pytest
from pokerkit import HandHistory
from scipy import stats

from arena.analysis.tracker.reading import read_styles
from arena.hands.formats.phh_writing import phh_text
from tests.support.hands import as_stored, awkward_hand, play_out
from tests.support.tracker import Tracker

PLURIBUS = Path(__file__).parents[5] / "shared/data/pluribus.phhs"
PLURIBUS_STEP = 4  # PokerKit is slow; 1 checks every hand

pytestmark = [
    pytest.mark.filterwarnings("ignore:There is no reason for this player to fold"),
    pytest.mark.usefixtures("quick_pokerkit"),
]


def styles_that_agree(cli, path):
    """Imports a file, and checks every figure against a count from PokerKit's replay."""
    cli("import", path)
    styles = read_styles()
    tracker = Tracker(HandHistory.loads_all(Path(path).read_text("utf-8")))
    assert sorted(style.bot for style in styles) == sorted(tracker.rates)
    for style in styles:
        assert {name: list(rate) for name, rate in style.rates.items()} == tracker.rates[style.bot]

        parts = {"all": style.winnings, **style.by_position, **style.by_street, **style.by_showdown}
        assert parts.keys() == tracker.results[style.bot].keys()
        for part, won in tracker.results[style.bot].items():
            expected = (len(won), sum(won), 100 * np.mean(won))
            assert parts[part][:3] == pytest.approx(expected, abs=1e-5)
        won = tracker.results[style.bot]["all"]
        ci95 = stats.t.interval(0.95, len(won) - 1, 100 * np.mean(won), 100 * stats.sem(won))
        assert style.winnings.ci95 == pytest.approx(ci95, abs=1e-5)

        grid = style.starting_hands()
        assert grid.keys() == tracker.starting_hands[style.bot].keys()
        for name, rows in tracker.starting_hands[style.bot].items():
            dealt, vpip, pfr, won_bb = grid[name]
            expected = (len(rows), *np.sum(rows, axis=0))
            assert (dealt, *vpip, *pfr, won_bb) == pytest.approx(expected, abs=1e-5)
    return styles, tracker


@pytest.mark.slow
@pytest.mark.skipif(not PLURIBUS.exists(), reason="the Pluribus hands are not beside the checkout")
def test_the_pluribus_hands(cli):
    hands = PLURIBUS.read_text("utf-8").strip().split("\n\n")[::PLURIBUS_STEP]
    Path("pluribus.phhs").write_text("\n\n".join(hands))
    styles, _ = styles_that_agree(cli, "pluribus.phhs")
    assert (styles[0].bot, styles[0].hands) == ("Pluribus", len(hands))


def write_awkward_hands(game, hide_folded_cards=False, hands=250):
    sections = []
    for seed in range(hands):
        hand = awkward_hand(rng := Random(seed), game)
        play_out(rng, hand)
        stored = as_stored(hand)
        names = rng.sample("abcdefghi", len(stored.labels))
        text = phh_text(stored._replace(labels=names))
        for position in np.flatnonzero(hand.folded) if hide_folded_cards else ():
            text = re.sub(rf"(dh p{position + 1} )\w+", r"\1????", text)
        sections.append(f"[{seed}]\n{text}")
    Path("hands.phhs").write_text("\n".join(sections))


@pytest.mark.slow
def test_awkward_limit_hands(cli):
    write_awkward_hands("limit")
    styles, _ = styles_that_agree(cli, "hands.phhs")
    assert all(any(style.rates[name].times for style in styles) for name in styles[0].rates)


@pytest.mark.slow
@pytest.mark.parametrize("game", ["omaha", "short-deck"])
def test_awkward_hands_of_a_variant(cli, game, monkeypatch):
    monkeypatch.setattr("arena.analysis.tracker.spots.MIN_TIMES", 1)
    write_awkward_hands(game, hands=16)
    styles, _ = styles_that_agree(cli, "hands.phhs")
    assert {(style.game, bool(style.starting_hands())) for style in styles} == {
        (game, game != "omaha")
    }
    spots = [spot for style in styles for spot in style.spots]
    assert spots
    assert not any(spot.holding or spot.action == "fold" for spot in spots)


@pytest.mark.slow
def test_awkward_no_limit_hands_with_hidden_cards_and_their_spots(cli, monkeypatch):
    monkeypatch.setattr("arena.analysis.tracker.spots.MIN_TIMES", 2)
    write_awkward_hands("holdem", hide_folded_cards=True)
    styles, tracker = styles_that_agree(cli, "hands.phhs")
    spots = [(style, spot) for style in styles for spot in style.spots]
    assert len(spots) > 20
    for style, spot in spots:
        assert spot.holding is None
        assert spot.action != "fold"
        faced = ["no raise", "a raise", "a 3-bet", "a 4-bet", "a 5-bet"]
        if spot.street != "preflop":
            faced = ["no bet", "a bet", "a raise", "a 3-bet", "a 4-bet"]
        situation = (style.bot, spot.street, spot.position, faced.index(spot.facing))
        costs = tracker.costs[*situation, spot.action.replace("bet", "raise")]
        answers = ("fold", "check", "call", "raise")
        assert spot.times == len(costs)
        assert spot.chances == sum(len(tracker.costs[*situation, each]) for each in answers)
        assert spot.cost_bb == pytest.approx(np.mean(costs), abs=1e-5)
        assert spot.cost_bb_per_100 == pytest.approx(100 * sum(costs) / style.hands, abs=1e-5)
