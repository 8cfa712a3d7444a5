import java.util.ArrayList;
import java.util.List;

/**
 * What you know when you must act. Position 0 sits left of the button, and the last position is the
 * button. Heads-up, position 0 is therefore the big blind.
 */
public final class View {
    public int position; // yours
    public List<String> hole; // such as "As" and "Td": a rank, and one of the suits c, d, h and s
    public List<String> board;
    public String street; // "preflop", "flop", "turn" or "river"
    public int bigBlind;
    public int pot; // every chip put in so far, this street's bets included
    public int toCall;
    public int minRaiseTo; // 0 when no raise is allowed
    public int maxRaiseTo;
    public int[] stacks; // by position: chips behind
    public int[] bets; // by position: chips put in on this street
    public boolean[] folded; // by position
    public List<Move> history = new ArrayList<>(); // of this hand

    /** An action as the whole table saw it. */
    public static final class Move {
        public String street;
        public int position;
        public String kind; // "fold", "check", "call", "bet" or "raise"
        public int amount; // the player's total on that street afterwards, or 0 if it put nothing in
    }

    /** A card's rank, from 2 to 14 for an ace. */
    public static int rank(String card) {
        return "23456789TJQKA".indexOf(card.charAt(0)) + 2;
    }

    public boolean canRaise() {
        return maxRaiseTo > 0;
    }

    /** How many others are still in the hand. */
    public int opponents() {
        int live = 0;
        for (boolean hasFolded : folded) {
            live += hasFolded ? 0 : 1;
        }
        return live - 1;
    }

    /** The share of the pot that you must win for a call to break even. */
    public double potOdds() {
        return (double) toCall / (pot + toCall);
    }

    /** The legal amount nearest to a call plus {@code fraction} of the pot after it. */
    public int potRaise(double fraction) {
        long wanted = bets[position] + toCall + Math.round(fraction * (pot + toCall));
        return (int) Math.min(Math.max(wanted, minRaiseTo), maxRaiseTo);
    }
}
