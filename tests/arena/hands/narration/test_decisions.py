from pathlib import Path

import pytest

import arena
from arena import CALL, FOLD, ArenaError, Bot, raise_to
from tests.support.histories import SPLIT_POT, edited, write_hands

ROOT = Path(__file__).parents[4]


class Witness(Bot):
    games = ("poker", "blackjack")

    def act(self, view):
        if view.choices:
            action = self.rng.choice(view.choices).action
        else:
            raises = [raise_to(view.pot_raise())] * view.can_raise
            action = self.rng.choice([CALL, CALL, CALL, *raises, *[FOLD] * (view.to_call > 0)])
        with Path("seen.txt").open("a") as seen:
            print((view, action), file=seen)
        return action


@pytest.mark.parametrize(
    "options",
    [
        *({"game": game} for game in ("limit", "omaha", "short-deck", "leduc", "kuhn")),
        {"game": "blackjack", "dealer": "casino"},
        {"game": ROOT / "examples/pineapple/open_pineapple.py"},
        {"format": "freezeout", "games": 2, "stack": 100, "ante": 1},
    ],
    ids=str,
)
def test_a_stored_hand_gives_the_views_that_its_bots_had(options):
    arena.run_tournament({"a": Witness, "b": Witness}, hands=20, isolation="none", **options)
    played = Path("seen.txt").read_text().splitlines()
    hands = [row["id"] for row in arena.run_sql("SELECT id FROM hands ORDER BY id")]
    again = [str((x.view, x.action)) for hand in hands for x in arena.read_decisions(hand)]
    assert len(played) >= 10
    assert again == played


def test_an_imported_hand_has_unknown_cards_where_its_file_had():
    arena.import_hands(write_hands("one.phhs", edited(("7c2d", "????"))))
    first, second, *_, bet, call = arena.read_decisions(1)[:7]
    assert (first.bot, first.view.hole, first.action) == ("Łukasz", ("Ah", "Kc"), CALL)
    assert (second.view.hole, second.view.to_call, second.action) == (("??", "??"), 5, FOLD)
    assert (bet.action, call.view.pot, len(call.view.board)) == (raise_to(10), 35, 4)


def test_an_imported_hand_is_dealt_by_its_own_house_rules():
    limit = [("'NT'", "'FT'"), ("min_bet = 10", "small_bet = 10\nbig_bet = 30"), ("r 10", "r 30")]
    arena.import_hands(write_hands("one.phhs", edited(*limit)))
    (bet,) = [x for x in arena.read_decisions(1) if x.action.kind == "raise"]
    assert bet.view.min_raise_to == bet.view.max_raise_to == 30


def test_a_hand_that_does_not_exist_is_named():
    arena.import_hands(write_hands("one.phhs", SPLIT_POT))
    with pytest.raises(ArenaError, match="There is no hand 2"):
        arena.read_decisions(2)
