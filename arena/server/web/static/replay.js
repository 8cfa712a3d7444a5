// Stepping through a stored hand.

import { call } from "./requests.js";
import { costBadge, ReviewPanel } from "./review.js";
import { onKeys } from "./table-keys.js";
import { captionOf, logLine, scrollLog } from "./table-log.js";
import { keepInView, pauseAfter, Table } from "./table.js";

const PACE = 1.4; // slower than live play, since every seat's cards are there to be read

const byId = (id) => document.getElementById(id);
const [log, slider, autoplay] = ["log", "slider", "autoplay"].map(byId);
const table = new Table(byId("table"));
const { hand, linkKey } = byId("stage").dataset;
const review = new ReviewPanel(byId("review"), { onMove: (number) => goTo(moves[number]), onReview: markCosts });

let frames = [];
let lines = [];
let moves = []; // the frame of each
let shown = 0;
let timer = null;

function show(wanted) {
  const last = frames.length - 1;
  const index = Math.min(Math.max(wanted, 0), last);
  table.show(frames[index], index === shown + 1);
  lines[shown].ariaCurrent = null;
  shown = index;
  lines[shown].ariaCurrent = "step";
  scrollLog(log, lines[shown]);
  byId("caption").textContent = slider.ariaValueText = captionOf(frames[shown]);
  byId("progress").textContent = `${shown + 1} / ${frames.length}`;
  slider.value = shown;
  review.follow(moves.findLastIndex((frame) => frame <= shown));
  byId("first").disabled = byId("back").disabled = shown === 0;
  byId("last").disabled = byId("forward").disabled = shown === last;
}

function goTo(index) {
  stop();
  show(index);
}

function playFrom(index) {
  show(index);
  if (shown === frames.length - 1) return stop();
  timer = setTimeout(() => playFrom(shown + 1), PACE * pauseAfter(frames[shown]));
  autoplay.textContent = "Pause";
}

function stop() {
  clearTimeout(timer);
  timer = null;
  autoplay.textContent = "Play";
}

function playOrPause() {
  if (timer) stop();
  else playFrom((shown + 1) % frames.length);
}

function markCosts(judged) {
  for (const badge of log.querySelectorAll(".review-cost")) badge.remove();
  for (const move of judged.moves) lines[moves[move.number]].prepend(costBadge(move, judged.unit));
}

/** A link may name a move, as a leak's example does, and whose review of it is meant. */
function showReviews(reviews) {
  const asked = new URLSearchParams(location.search);
  const number = Number(asked.get("move") ?? NaN);
  const fit = ({ moves, judge, bot }) =>
    4 * moves.some((move) => move.number === number) + 2 * (judge === asked.get("judge")) + (bot === byId("stage").dataset.own);
  if (reviews.length) review.show(reviews, reviews.reduce((best, each) => (fit(each) > fit(best) ? each : best)));
  if (number in moves) show(moves[number]);
  const button = byId("ask-review");
  if (!button || reviews.length) return;
  button.hidden = false;
  button.onclick = async () => (button.hidden = await review.ask(hand, linkKey));
}

function begin() {
  const own = frames[0].seats.findIndex((seat) => seat.name === byId("stage").dataset.own);
  table.begin(frames[0], Math.max(own, 0));
  lines = frames.map(logLine);
  moves = [...frames.keys()].filter((index) => frames[index].event === "move");
  for (const line of lines) log.append(line);
  slider.max = frames.length - 1;
  const steps = { first: () => 0, back: () => shown - 1, forward: () => shown + 1, last: () => Infinity };
  const keys = { " ": playOrPause };
  for (const [id, target] of Object.entries(steps)) {
    byId(id).onclick = keys[byId(id).getAttribute("aria-keyshortcuts")] = () => goTo(target());
  }
  onKeys(keys);
  autoplay.onclick = playOrPause;
  slider.oninput = () => goTo(slider.valueAsNumber);
  log.onclick = ({ target }) => target !== log && goTo(lines.indexOf(target.closest("li")));
  show(0);
  keepInView(byId("floor"));
}

const read = (part) => call("GET", `/api/hands/${hand}/${part}?${new URLSearchParams(linkKey && { key: linkKey })}`);
const loaded = await Promise.all([read("frames"), read("reviews")]).catch(() => null);
if (loaded) {
  frames = loaded[0];
  begin();
  showReviews(loaded[1]);
} else {
  byId("caption").textContent = "The hand could not be loaded. Reload the page to try again.";
}
