// A poker bot. Try it with `arena check FOLDER`, then `arena tournament FOLDER equity`.
// arena.hpp lists everything that a View has. What you print is stored with the hand.

#include "arena.hpp"

// A rough guess at how good the cards are, from 0 to 1. Start by making this better.
double strength(const View& view) {
    int first = rank_of(view.hole[0]), second = rank_of(view.hole[1]);  // an ace is 14
    int matches = first == second;
    for (const Card& card : view.board) {
        matches += rank_of(card) == first || rank_of(card) == second;
    }
    return std::min(1.0, (first + second) / 56.0 + 0.35 * matches);
}

// Raises strong hands, bluffs now and then, and calls when the price is right.
Action act(const View& view) {
    // Take any randomness from `chance` or `rng`, and a tournament's seed will repeat your play.
    bool bluffs = view.to_call == 0 && chance() < 0.1;

    // The amount is your total for this street. pot_raise keeps it within the legal range.
    if (view.can_raise() && (strength(view) > 0.7 || bluffs)) {
        return raise_to(view.pot_raise(0.75));
    }

    // CALL is a check when there is nothing to call; the pot odds are then zero.
    return strength(view) >= view.pot_odds() ? CALL : FOLD;
}
