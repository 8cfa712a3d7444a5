// The captions of frames under the table, and as a list beside it.

import { element } from "./table-parts.js";

const SUITS = { "♣": "c", "♦": "d", "♥": "h", "♠": "s" };
const MOST_SHOWS = 3; // that fit under the table

export function captionOf(frame) {
  const isTooLong = frame.event === "showdown" && frame.caption.split(". ").length > MOST_SHOWS;
  return isTooLong ? "Showdown" : asOnCards(frame.caption);
}

export function logLine(frame) {
  const line = element("li");
  line.dataset.event = frame.event;
  // Splitting on a group puts the cards at the odd places.
  frame.caption.replaceAll(". ", "\n").split(/([2-9TJQKA][♣♦♥♠])/).forEach((part, index) => {
    line.append(index % 2 ? element("b", `suit-${SUITS[part[1]]}`, asOnCards(part)) : part);
  });
  return line;
}

/** Small cards, as the site's lists have them. */
export function cardRow(codes) {
  const row = element("span", "cards");
  const signOf = (suit) => Object.keys(SUITS).find((sign) => SUITS[sign] === suit) ?? suit;
  row.append(...codes.map(([rank, suit]) => element("b", `suit-${suit}`, asOnCards(rank + signOf(suit)))));
  return row;
}

/** Unlike `scrollIntoView`, this leaves the page itself where it is. */
export function scrollLog(log, line) {
  log.scrollTop = line.offsetTop + line.offsetHeight - log.clientHeight * 0.8;
}

/** A ten is "10", and U+FE0E keeps a phone from drawing a suit as an emoji. */
function asOnCards(text) {
  return text.replace(/T(?=[♣♦♥♠])/g, "10").replace(/[♣♦♥♠]/g, "$&\ufe0e");
}
