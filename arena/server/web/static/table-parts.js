// Cards, chips and amounts. Whatever came from the server is only ever set as text.

const SVG = "http://www.w3.org/2000/svg";
const RANKS = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
const SUITS = {
  c: ["clubs", "M10 .5a4.6 4.6 0 0 0-4 6.9A4.6 4.6 0 1 0 9 14.2c-.2 2.2-1 3.9-2.6 5.3h7.2c-1.6-1.4-2.4-3.1-2.6-5.3a4.6 4.6 0 1 0 3-6.8 4.6 4.6 0 0 0-4-6.9z"],
  d: ["diamonds", "M10 0q3.5 5.5 8 10-4.5 4.5-8 10-3.5-5.5-8-10 4.5-4.5 8-10z"],
  h: ["hearts", "M10 19.5C7 14.5.5 11.5.5 6.2a4.9 4.9 0 0 1 9.5-1.7 4.9 4.9 0 0 1 9.5 1.7c0 5.3-6.5 8.3-9.5 13.3z"],
  s: ["spades", "M10 0C7.5 4 1 7.5 1 12a4.3 4.3 0 0 0 8 2.2c-.2 2.2-1 3.9-2.6 5.3h7.2c-1.6-1.4-2.4-3.1-2.6-5.3a4.3 4.3 0 0 0 8-2.2c0-4.5-6.5-8-9-12z"],
};
const CHIP_VALUES = [100, 25, 5, 1]; // in the smallest bets of the hand
const MOST_CHIPS = 6;

export function element(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

export function amount(value) {
  const minimumFractionDigits = Number.isInteger(value) ? 0 : 2;
  return value.toLocaleString("en-US", { minimumFractionDigits, maximumFractionDigits: 6 });
}

export function signed(value) {
  return (value > 0 ? "+" : value < 0 ? "−" : "") + amount(Math.abs(value));
}

export function spoken(codes) {
  return codes.map(([rank, suit]) => `${RANKS[rank] ?? rank} of ${SUITS[suit][0]}`).join(", ");
}

export function card(code) {
  const [rank, suit] = code;
  const made = element("span", "playing-card");
  made.dataset.card = code;
  made.setAttribute("role", "img");
  if (suit in SUITS) {
    const outline = SUITS[suit][1];
    made.dataset.suit = suit;
    made.setAttribute("aria-label", spoken([code]));
    made.append(element("b", "", rank === "T" ? "10" : rank), pip(outline), pip(outline));
  } else {
    made.setAttribute("aria-label", "a card, face down");
  }
  return made;
}

/** A pile whose colours and height suggest the amount. The figure beside it is what counts. */
export function chips(value, smallest) {
  const pile = element("span", "chip-pile");
  let left = Math.max(Math.round(value / smallest), 1);
  for (const worth of CHIP_VALUES) {
    for (; left >= worth && pile.children.length < MOST_CHIPS; left -= worth) {
      const chip = element("i", `chip-${worth}`);
      chip.style.setProperty("--height", pile.children.length);
      pile.append(chip);
    }
  }
  return pile;
}

function pip(outline) {
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("viewBox", "0 0 20 20");
  picture.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", outline);
  return picture;
}
