// What your bot sees, and what it can do. arena.js fills it in.

/**
 * What you know when you must act. Position 0 sits left of the button, and the last position is the
 * button. Heads-up, position 0 is therefore the big blind.
 */
class View {
  position = 0; // yours
  hole = []; // such as "As" and "Td": a rank, and one of the suits c, d, h and s
  board = [];
  street = "preflop"; // or "flop", "turn" or "river"
  bigBlind = 0;
  pot = 0; // every chip put in so far, this street's bets included
  toCall = 0;
  minRaiseTo = 0; // 0 when no raise is allowed
  maxRaiseTo = 0;
  stacks = []; // by position: chips behind
  bets = []; // by position: chips put in on this street
  folded = []; // by position

  // This hand's moves, each as { street, position, kind, amount }. The kind is "fold", "check",
  // "call", "bet" or "raise". The amount is the player's total on that street afterwards, or 0 if
  // it put nothing in.
  history = [];

  canRaise() {
    return this.maxRaiseTo > 0;
  }

  /** How many others are still in the hand. */
  opponents() {
    return this.folded.filter((hasFolded) => !hasFolded).length - 1;
  }

  /** The share of the pot that you must win for a call to break even. */
  potOdds() {
    return this.toCall / (this.pot + this.toCall);
  }

  /** The legal amount nearest to a call plus `fraction` of the pot after it. */
  potRaise(fraction) {
    const wanted = Math.max(...this.bets) + Math.round(fraction * (this.pot + this.toCall));
    return Math.min(Math.max(wanted, this.minRaiseTo), this.maxRaiseTo);
  }
}

/** A card's rank, from 2 to 14 for an ace. */
const rank = (card) => "23456789TJQKA".indexOf(card[0]) + 2;

const FOLD = { kind: "f" };
const CALL = { kind: "c" }; // or check

/** Bet or raise, so that your total on this street is `amount`. */
const raiseTo = (amount) => ({ kind: "r", amount: Math.round(amount) });

module.exports = { CALL, FOLD, View, raiseTo, rank };
