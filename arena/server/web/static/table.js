// The drawn table. It shows the frames that it is given, and knows no rules.

import { amount, card, chips, element, signed } from "./table-parts.js";
import { placesOf } from "./table-places.js";

const SLIDE = { duration: 340, easing: "cubic-bezier(0.3, 0, 0.2, 1)" };
const PAUSES = { deal: 550, move: 650, street: 750, return: 600, showdown: 1200, result: 0 };
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const sideways = matchMedia("(orientation: landscape) and (max-height: 520px)"); // as in table.css

/** How many milliseconds a frame needs to be taken in. */
export function pauseAfter(frame) {
  return PAUSES[frame.event];
}

/** Scrolls to the table and its buttons if they are off screen, and again when a phone is turned. */
export function keepInView(floor) {
  sideways.onchange = () => floor.scrollIntoView({ block: "nearest" });
  sideways.onchange();
}

export class Table {
  #root; #seats; #board; #pot; #dealerHand; #hasDealer; #smallest; #frame;

  constructor(root) {
    this.#root = root;
  }

  /** Clears the table for the hand that begins with `first`. Seat `own` goes at the bottom. */
  begin(first, own = 0) {
    const count = first.seats.length;
    const hasDealer = first.board.length > 0; // only a dealer has cards before anyone has acted
    const stakes = [first.pot / count, ...first.seats.map((seat) => seat.bet)];
    this.#smallest = Math.min(...stakes.filter((stake) => stake > 0));
    this.#hasDealer = hasDealer;
    this.#frame = null;
    this.#board = element("div", "table-board");
    this.#board.setAttribute("role", "group");
    this.#board.setAttribute("aria-label", hasDealer ? "The dealer's cards" : "The board");
    this.#pot = element("div", "table-pot");
    this.#dealerHand = element("div", "table-dealer");
    this.#seats = first.seats.map((seat, index) =>
      seatFor(seat, placesOf((index - own + count) % count, count, hasDealer), index === first.button));
    this.#seats[own].box.classList.add("own");
    const room = element("div", "table-room");
    room.classList.toggle("with-dealer", hasDealer);
    room.classList.toggle("crowded", count > 6);
    room.append(element("div", "table-felt"), this.#pot, this.#board, this.#dealerHand);
    room.append(...this.#seats.flatMap(({ box, bet }) => [box, bet]));
    this.#root.replaceChildren(room);
  }

  /** Cards and chips move only if it `follows` the frame on show. */
  show(frame, follows = false) {
    const before = this.#frame;
    const moves = follows && !stillness.matches;
    if (moves && before) this.#gatherBets(before, frame);
    this.#frame = frame;
    this.#root.dataset.event = frame.event;
    layCards(this.#board, frame.board, frame, moves);
    this.#dealerHand.textContent = frame.dealer_hand ? `Dealer: ${frame.dealer_hand}` : "Dealer";
    this.#showChips(this.#pot, frame.pot, `Pot ${amount(frame.pot)}`);
    frame.seats.forEach((seat, index) => {
      const { box, cards, discards, stack, tag, bet } = this.#seats[index];
      box.classList.toggle("acting", index === frame.actor);
      box.classList.toggle("folded", seat.folded);
      box.classList.toggle("winner", seat.collects > 0 && seat.won >= 0);
      layCards(cards, seat.cards, frame, moves);
      layCards(discards, seat.discards, frame, moves);
      stack.textContent = seat.all_in ? "All-in" : seat.stack === null ? "" : amount(seat.stack);
      stack.classList.toggle("all-in", seat.all_in);
      const handMatters = index === frame.actor || (this.#hasDealer && seat.hand);
      tag.dataset.move = handMatters ? "" : seat.move;
      // There is room for "full house" at every seat, but not for "a full house, kings full of tens".
      const inFull = this.#hasDealer || box.classList.contains("own");
      const inShort = seat.hand.replace(/^a |,.*/g, "");
      tag.textContent = tag.dataset.move || (inFull ? seat.hand : inShort);
      tag.title = seat.hand;
      const inFront = seat.bet || seat.collects;
      const result = seat.collects && (seat.won ? signed(seat.won) : this.#hasDealer ? "Push" : "Even");
      this.#showChips(bet, inFront, result || amount(inFront));
      bet.classList.toggle("winnings", seat.collects > 0);
      if (moves && seat.collects) slide(bet, this.#pot);
      else if (moves && seat.bet > (before?.seats[index].bet ?? 0)) slide(bet, box);
    });
  }

  /** Marks the seats of the bots with these names as having forfeited. */
  markForfeits(names) {
    for (const { box, name } of this.#seats) box.classList.toggle("forfeited", names.includes(name));
  }

  #showChips(place, value, text) {
    place.replaceChildren(...(value ? [chips(value, this.#smallest), element("b", "", text)] : []));
  }

  #gatherBets(before, frame) {
    if (frame.pot <= before.pot) return;
    for (const { bet } of this.#seats.filter((_, index) => before.seats[index].bet)) {
      const leaving = Object.assign(bet.cloneNode(true), { ariaHidden: "true" });
      bet.after(leaving);
      const arrival = { transform: offset(leaving, this.#pot), opacity: 0.2 };
      leaving.animate([{}, arrival], SLIDE).onfinish = () => leaving.remove();
    }
  }
}

function seatFor(seat, places, hasButton) {
  const parts = {
    name: seat.name,
    box: element("div", "table-seat"),
    cards: element("div", "seat-cards"),
    discards: Object.assign(element("div", "seat-discards"), { role: "group", ariaLabel: "Discarded" }),
    stack: element("span", "seat-stack"),
    tag: element("div", "seat-tag"),
    bet: element("div", "table-bet"),
  };
  const plate = element("div", "seat-plate");
  const name = Object.assign(element("bdi", "seat-name", seat.name), { title: seat.name });
  plate.append(name, element("span", "seat-position", seat.position), parts.stack);
  if (hasButton) {
    plate.append(Object.assign(element("span", "dealer-button", "D"), { ariaHidden: "true" }));
  }
  const row = element("div", "seat-row");
  row.append(parts.cards, parts.discards);
  parts.box.append(row, plate, parts.tag);
  parts.box.setAttribute("role", "group");
  parts.box.setAttribute("aria-label", `${seat.name}, ${seat.position}`);
  parts.box.classList.toggle("on-right", places.wide[0] > 50);
  for (const [shape, [x, y, betX, betY]] of Object.entries(places)) {
    parts.box.style.setProperty(`--${shape}`, `${y}% auto auto ${x}%`);
    parts.bet.style.setProperty(`--${shape}`, `${betY}% auto auto ${betX}%`);
  }
  return parts;
}

/** Cards that are there already stay, so that only the new ones are dealt or turned over. */
function layCards(row, codes, frame, moves) {
  while (row.children.length > codes.length) row.lastChild.remove();
  row.style.setProperty("--cards", codes.length);
  let dealt = 0;
  codes.forEach((code, index) => {
    const old = row.children[index];
    if (old?.dataset.card !== code) {
      const made = card(code);
      if (old) old.replaceWith(made);
      else row.append(made);
      const start = old ? { transform: "scaleX(0)" } : { transform: "translateY(-40%)", opacity: 0 };
      if (moves) made.animate([start, {}], { ...SLIDE, delay: 70 * dealt++, fill: "backwards" });
    }
    const winning = frame.winning_cards;
    row.children[index].classList.toggle("beaten", winning.length > 0 && !winning.includes(code));
  });
}

function slide(moving, origin) {
  moving.animate([{ transform: offset(moving, origin), opacity: 0.2 }, {}], SLIDE);
}

function offset(from, to) {
  const [a, b] = [from, to].map((each) => each.getBoundingClientRect());
  const x = b.left + b.width / 2 - a.left - a.width / 2;
  return `translate(${x}px, ${b.top + b.height / 2 - a.top - a.height / 2}px)`;
}
