// A poker bot. Try it with `arena check FOLDER`, then `arena tournament FOLDER equity`.
// view.js lists everything that a view has. What you print is stored with the hand.

const { CALL, FOLD, raiseTo, rank } = require("./view.js");

/** A rough guess at how good the cards are, from 0 to 1. Start by making this better. */
function strength(view) {
  const [first, second] = view.hole.map(rank); // 2 to 14, for an ace
  const paired = view.board.filter((card) => rank(card) === first || rank(card) === second);
  const matches = paired.length + (first === second ? 1 : 0);
  return Math.min(1, (first + second) / 56 + 0.35 * matches);
}

/** Raises strong hands, bluffs now and then, and calls when the price is right. */
function act(view) {
  // Math.random is seeded for each match, so a tournament's seed will repeat your play.
  const bluffs = view.toCall === 0 && Math.random() < 0.1;

  // The amount is your total for this street. potRaise keeps it within the legal range.
  if (view.canRaise() && (strength(view) > 0.7 || bluffs)) {
    return raiseTo(view.potRaise(0.75));
  }

  // CALL is a check when there is nothing to call; the pot odds are then zero.
  return strength(view) >= view.potOdds() ? CALL : FOLD;
}

module.exports = { act };
