// A poker bot. Try it with `arena check FOLDER`, then `arena tournament FOLDER equity`.
// View.java lists everything that a View has. What you print is stored with the hand.

import java.util.Random;

/** Raises strong hands, bluffs now and then, and calls when the price is right. */
public class Bot {
    // Take any randomness from here, and a tournament's seed will repeat your play.
    private final Random rng;

    /** A new bot is made for each match. */
    public Bot(Random rng) {
        this.rng = rng;
    }

    public Action act(View view) {
        boolean bluffs = view.toCall == 0 && rng.nextDouble() < 0.1;

        // The amount is your total for this street. potRaise keeps it within the legal range.
        if (view.canRaise() && (strength(view) > 0.7 || bluffs)) {
            return Action.raiseTo(view.potRaise(0.75));
        }

        // CALL is a check when there is nothing to call; the pot odds are then zero.
        return strength(view) >= view.potOdds() ? Action.CALL : Action.FOLD;
    }

    /** A rough guess at how good the cards are, from 0 to 1. Start by making this better. */
    private static double strength(View view) {
        int first = View.rank(view.hole.get(0)); // 2 to 14, for an ace
        int second = View.rank(view.hole.get(1));
        int matches = first == second ? 1 : 0;
        for (String card : view.board) {
            if (View.rank(card) == first || View.rank(card) == second) {
                matches++;
            }
        }
        return Math.min(1, (first + second) / 56.0 + 0.35 * matches);
    }
}
