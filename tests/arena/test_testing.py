"""`check_game` passes sound games, and fails a game that breaks any one of its rules."""

from itertools import count

import pytest

from arena import CALL, Action, Choice, FlopHand, Game, flop_game
from arena.games import GAMES
from arena.testing import check_game
from tests.support.games import PINEAPPLE, PineappleHand

BUNDLED = ["holdem", "limit", "omaha", "short-deck", "leduc", "kuhn", "blackjack"]


@pytest.mark.slow
@pytest.mark.parametrize("name", BUNDLED)
def test_every_bundled_game_passes(name):
    check_game(GAMES[name], hands=100, seed=1)


@pytest.mark.slow
def test_the_example_passes():
    check_game(PINEAPPLE, hands=100, seed=1)


class Rakes(FlopHand):
    def result(self):
        result = super().result()
        return result._replace(won=tuple(chips - (chips > 0) for chips in result.won))


class DoublesTheStakes(FlopHand):
    def result(self):
        result = super().result()
        return result._replace(won=tuple(2 * chips for chips in result.won))


class MiscountsThePot(FlopHand):
    def view(self):
        return super().view()._replace(pot=self.pot + (self.street == "turn"))


class ShowsANeighboursCard(FlopHand):
    def view(self):
        view = super().view()
        return view._replace(hole=(view.hole[0], self.held[view.position - 1][0]))


class DealsTheBoardEarly(FlopHand):
    def view(self):
        self.board = self.deal.runout
        return super().view()


class HintsAtTheRiver(FlopHand):
    """No card is named: the order of the player's own gives the river's suit away."""

    def view(self):
        view = super().view()
        return view._replace(hole=view.hole[:: -1 if self.deal.runout[4][1] == "s" else 1])


class ShowsFoldedHands(FlopHand):
    def outcome(self, position, result):
        outcome = super().outcome(position, result)
        return outcome._replace(shown=tuple(self.held)) if result.showdown else outcome


class ShowsTheRestOfTheBoard(FlopHand):
    def outcome(self, position, result):
        return super().outcome(position, result)._replace(board=self.deal.runout)


class RemembersEarlierHands(FlopHand):
    numbers = count()

    def choices(self, position):
        return [Choice(Action("discard"), f"Discard for time {next(self.numbers)}")]


class PaysFractions(FlopHand):
    def result(self):
        result = super().result()
        return result._replace(won=tuple(chips / 2 for chips in result.won))


class TellsAnotherResult(FlopHand):
    def outcome(self, position, result):
        return super().outcome(position, result)._replace(won=result.won[::-1])


class ForgetsItsPots(FlopHand):
    def result(self):
        result = super().result()
        return result._replace(pots=tuple(pot._replace(amount=1) for pot in result.pots))


class TakesAnyRaise(FlopHand):
    def apply(self, action):
        super().apply(CALL if action.amount > self.max_raise_to else action)


class NeverEnds(FlopHand):
    def apply(self, action):
        if action.amount > self.max_raise_to:
            super().apply(action)


@pytest.mark.parametrize(
    ("hand", "problem"),
    [
        (Rakes, "chips are not conserved: the results"),
        (DoublesTheStakes, "loses more than its stack"),
        (MiscountsThePot, "chips are not conserved: the pot"),
        (ShowsANeighboursCard, "hidden card shows through `hole` in the view"),
        (DealsTheBoardEarly, "hidden card shows through `board` in the view"),
        (HintsAtTheRiver, "hidden card shows through `hole` in the view"),
        (ShowsFoldedHands, "hidden card shows through `shown` in the outcome"),
        (ShowsTheRestOfTheBoard, "hidden card shows through `board` in the outcome"),
        (RemembersEarlierHands, "same seed and actions give a different hand: see `choices`"),
        (PineappleHand, "is not among the game's streets and kinds of move"),
        (PaysFractions, "must be whole numbers"),
        (TellsAnotherResult, "an outcome's `won` differs"),
        (ForgetsItsPots, "the result's pots hold"),
        (TakesAnyRaise, "must raise IllegalActionError"),
        pytest.param(NeverEnds, "has not ended after 1,000 moves", marks=pytest.mark.slow),
    ],
)
def test_a_dealer_that_breaks_a_rule_fails(hand, problem):
    with pytest.raises(AssertionError, match=f"broken: .*{problem}"):
        check_game(flop_game("broken", "broken poker", hand=hand), seed=1)


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"name": "My game"}, "cannot name a game"),
        ({"deck": ("10c", "Js", "Qs")}, "cards such as 'As'"),
        ({"table_sizes": range(2, 12)}, "within 2 to 9 seats"),
        ({"table_sizes": range(2, 4)}, "a name for each of 3 seats"),
        ({"streets": dict.fromkeys("abcdefghijk", 0)}, "no more than 10 streets"),
        ({"move_kinds": tuple("uvwxyz")}, "more than 5 kinds"),
        ({"hole_cards": 2}, "2 seats need 4 cards, and it has 3"),
    ],
)
def test_a_game_past_the_arenas_limits_fails(fields, problem):
    with pytest.raises(AssertionError, match=problem):
        check_game(GAMES["kuhn"]._replace(**fields))


@pytest.mark.parametrize("member", ["has_all_in", "board", "outcome"])
def test_a_hand_that_lacks_a_member_fails(member):
    class Lacking(FlopHand):
        def __getattribute__(self, name):
            return super().__getattribute__("absent" if name == member else name)

    with pytest.raises(AssertionError, match=f"has no `{member}`"):
        check_game(flop_game("lacking", "lacking", hand=Lacking))


def test_a_small_game_need_not_name_its_hands():
    needed = ("start", "table_sizes", "deck", "hole_cards", "streets", "fixed_stakes")
    fields = {field: getattr(GAMES["kuhn"], field) for field in needed}
    check_game(Game(name="small", title="small poker", **fields), hands=20)


def test_a_shuffle_that_ignores_the_seed_fails():
    holdem, numbers = GAMES["holdem"], count()
    game = holdem._replace(shuffler=lambda _, players: holdem.shuffle(next(numbers), players))
    with pytest.raises(AssertionError, match="the same seed deals different cards"):
        check_game(game, seed=1)


def test_a_discard_that_names_no_card_of_its_player_fails():
    class ByPlaceInTheHand(FlopHand):
        def choices(self, position):
            return [Choice(Action("discard", place), f"Discard {place}") for place in range(2)]

        def choose(self, position, action):
            pass

    with pytest.raises(AssertionError, match="the place in the deck"):
        check_game(flop_game("odd", "odd", hand=ByPlaceInTheHand, moves=["discard"]))
