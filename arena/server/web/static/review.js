// A judge's opinion of one seat's moves, beside the table or the replayer.

import { call } from "./requests.js";
import { rangeGrid } from "./review-range.js";
import { cardRow } from "./table-log.js";
import { element } from "./table-parts.js";

const POLL = 600; // milliseconds
const SMALLEST_COST = 0.005; // which still prints as more than nothing

const COLOURS = { fold: "var(--move-fold)", check: "var(--move-call)", call: "var(--move-call)" };
const OTHERS = [1, 2, 3, 4].map((number) => `var(--move-other-${number})`); // moves that are no bets

export class ReviewPanel {
  #root; #onMove; #onReview; #onClose; #review = null; #move = null; #tabs = []; #title = "Review"; #asked = 0;
  #detail = element("div");
  #notice = Object.assign(element("p", "review-notice"), { role: "status" });

  /** With `onMove`, the page goes to a move that is picked, and then calls `follow`. */
  constructor(root, { onMove, onReview, onClose }) {
    [this.#root, this.#onMove, this.#onReview, this.#onClose] = [root, onMove, onReview, onClose];
  }

  /** Asks for a review of a person's own hand, waits for it, and tells whether it came. */
  async ask(hand, key, title = "Review") {
    const turn = ++this.#asked;
    [this.#title, this.#review] = [title, null];
    this.#fill();
    this.#say("Asking the judge…", true);
    this.#root.scrollIntoView({ block: "nearest" });
    for (;;) {
      const { status, ahead, reason, reviews } = await call("POST", `/api/hands/${hand}/reviews?${new URLSearchParams({ key })}`)
        .catch(({ message }) => ({ status: "refused", reason: message }));
      if (turn !== this.#asked) return false;
      if (status === "done") this.show(reviews, reviews[0]);
      if (status === "refused") this.#say(reason);
      if (status === "done" || status === "refused") return status === "done";
      const place = ahead ? `, behind ${ahead} other ${ahead === 1 ? "review" : "reviews"}` : "";
      this.#say(status === "judging" ? "The judge is thinking…" : `Waiting for its turn on the server${place}…`, true);
      await new Promise((resolve) => setTimeout(resolve, POLL));
    }
  }

  show(reviews, review) {
    const { bot, moves, unit, cost, caveats } = (this.#review = review);
    const tabs = Object.assign(element("div", "review-moves"), { role: "group", ariaLabel: "Moves" });
    this.#tabs = moves.map((move) => {
      const tab = button(`${move.street}: ${move.candidates[move.taken].words} `, () => this.#pick(move));
      tab.append(costBadge(move, unit));
      return tab;
    });
    tabs.append(...this.#tabs);
    this.#detail.replaceChildren();
    this.#fill(element("p", "review-caveats", caveats.join(" ")), tabs, this.#detail);
    if (reviews.length > 1) this.#notice.before(this.#chooser(reviews));
    const who = bot === "you" ? "You" : bot;
    const loss = cost < SMALLEST_COST ? "nothing" : `${figure(cost)} ${unit}`;
    this.#say(moves.length ? `${who} gave up ${loss}.` : `${who} had no move to make.`);
    this.#onReview?.(review);
    this.#move = null;
    if (moves.length) this.#draw(moves.reduce((worst, move) => (costOf(move) > costOf(worst) ? move : worst)));
  }

  /** Shows the last judged move up to this one, or else the first. */
  follow(number) {
    const moves = this.#review?.moves ?? [];
    if (moves.length) this.#draw(moves.findLast((move) => move.number <= number) ?? moves[0]);
  }

  close() {
    this.#asked += 1;
    this.#root.hidden = true;
  }

  #fill(...parts) {
    const heading = element("div", "review-heading");
    heading.append(element("h2", "", this.#title));
    if (this.#onClose) heading.append(button("Close", this.#onClose));
    this.#root.replaceChildren(heading, this.#notice, ...parts);
    this.#root.hidden = false;
  }

  #say(words, isWaiting = false) {
    if (this.#notice.textContent !== words) this.#notice.textContent = words; // or it is read out again
    this.#notice.classList.toggle("is-waiting", isWaiting);
  }

  #chooser(reviews) {
    const chooser = Object.assign(element("select"), { ariaLabel: "Whose review" });
    chooser.append(...reviews.map(({ bot, judge }) => element("option", "", `${bot}, judged by ${judge}`)));
    chooser.selectedIndex = reviews.indexOf(this.#review);
    chooser.onchange = () => {
      this.show(reviews, reviews[chooser.selectedIndex]);
      if (this.#move) this.#pick(this.#move);
      this.#root.querySelector("select").focus();
    };
    return chooser;
  }

  #pick(move) {
    this.#draw(move);
    this.#onMove?.(move.number);
  }

  #draw(move) {
    if (move === this.#move) return;
    this.#move = move;
    const { moves, cards, unit, judge } = this.#review;
    this.#tabs.forEach((tab, index) => (tab.ariaPressed = String(moves[index] === move)));
    const held = element("p", "review-cards");
    held.append(cardRow(cards), ...(move.board.length ? ["on", cardRow(move.board)] : []));
    const colours = coloursOf(move.candidates);
    this.#detail.replaceChildren(held, candidatesTable(move, colours, unit));
    if (move.range.length) this.#detail.append(rangeGrid(move, colours, judge));
  }
}

export function costBadge(move, unit) {
  const cost = costOf(move);
  return cost < SMALLEST_COST ? element("span", "review-cost", "✓") : element("span", "review-cost loss", `−${figure(cost)} ${unit}`);
}

function candidatesTable({ candidates, taken }, colours, unit) {
  const table = element("table");
  const hasMix = candidates[0].chance !== null;
  const titles = ["Move", ...(hasMix ? ["Judge's mix"] : []), `Cost, ${unit}`];
  table.createTHead().insertRow().append(...titles.map((title, index) => element("th", index ? "" : "text", title)));
  const body = table.createTBody();
  candidates.forEach(({ words, chance, cost }, index) => {
    const [row, name, swatch] = [body.insertRow(), element("th", "text"), element("i")];
    row.style.setProperty("--colour", colours[index]);
    name.append(swatch, words, ...(index === taken ? [" ", element("small", "", "played")] : []));
    row.classList.toggle("review-taken", index === taken);
    row.append(name);
    if (hasMix) row.appendChild(element("td", "review-mix", `${Math.round(100 * chance)}%`)).style.setProperty("--share", chance);
    row.append(element("td", index === taken && cost >= SMALLEST_COST ? "loss" : "", cost ? figure(cost) : "best"));
  });
  return table;
}

function coloursOf(candidates) {
  const bets = candidates.filter(({ kind }) => kind === "bet" || kind === "raise");
  return candidates.map((each, index) => {
    if (!bets.includes(each)) return COLOURS[each.kind] ?? OTHERS[index % OTHERS.length];
    const depth = bets.length > 1 ? bets.indexOf(each) / (bets.length - 1) : 0.5;
    return `color-mix(in srgb, var(--move-small-bet), var(--move-large-bet) ${100 * depth}%)`;
  });
}

function costOf({ candidates, taken }) {
  return candidates[taken].cost;
}

function figure(cost) {
  return cost.toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
}

function button(text, onclick) {
  return Object.assign(element("button", "", text), { type: "button", onclick });
}
