// A person's table: asks the server, and plays out what has happened one frame at a time.

import { Controls } from "./play-controls.js";
import { watchForm } from "./play-form.js";
import { claimToken, earlierSessions, keepSession, keepToken } from "./play-memory.js";
import { ReviewPanel } from "./review.js";
import { onKeys } from "./table-keys.js";
import { captionOf, logLine, scrollLog } from "./table-log.js";
import { amount, element, signed, spoken } from "./table-parts.js";
import { keepInView, pauseAfter, Table } from "./table.js";

const DOUBLE_CLICK = 600; // milliseconds, a little over what systems allow between the two clicks
const LONGEST_CATCH_UP = 12_000; // milliseconds, however many moves the bots have made
const PATIENCE = 700; // milliseconds
const LOG_LINES = 1000;

const byId = (id) => document.getElementById(id);
const table = new Table(byId("table"));
const controls = new Controls((kind, amount) => answer("actions", { kind, amount }));
const log = byId("log");
const review = new ReviewPanel(byId("review"), { onClose: closeReview });

let token = claimToken();
let state = null; // the latest from the server
let drawn = { hand: 0, frames: 0 };
let isHurried = false;
let wake = () => {};
let pressedAt = -Infinity;

async function ask(method, path, body) {
  const headers = { "Content-Type": "application/json", ...(token && { "X-Table-Token": token }) };
  const response = await fetch(`/api/tables${path}`, { method, headers, body: JSON.stringify(body) })
    .catch(() => Promise.reject(new Error("The server cannot be reached.")));
  const reply = await response.json().catch(() => ({}));
  if (response.ok) return reply;
  const detail = reply.detail?.[0]?.msg ?? reply.detail ?? `The server answered ${response.status}.`;
  throw Object.assign(new Error(detail), { status: response.status });
}

/** Waits out a double click or key press, whose second half would land on whatever comes next. */
async function settle() {
  for (let left; (left = pressedAt + DOUBLE_CLICK - performance.now()) > 0; ) {
    await new Promise((resolve) => setTimeout(resolve, left));
  }
}

async function open(terms) {
  if (byId("sit").ariaDisabled) return;
  pressedAt = performance.now();
  Object.assign(byId("sit"), { ariaDisabled: "true", textContent: "Seating the bots…" });
  byId("form-notice").textContent = "";
  try {
    const opened = await ask("POST", "", terms);
    keepToken((token = opened.token));
    await settle();
    follow(async () => opened.table);
  } catch (error) {
    byId("form-notice").textContent = error.message;
  }
  Object.assign(byId("sit"), { ariaDisabled: null, textContent: "Take a seat" });
}

function answer(path, body = {}) {
  pressedAt = performance.now();
  const reply = { step: state.step, ...body };
  // A conflict means that the table has moved on without this page, as in another tab.
  const catchUp = (error) => (error.status === 409 ? read() : Promise.reject(error));
  follow(() => ask("POST", `/current/${path}`, reply).catch(catchUp));
}

function read() {
  return ask("GET", "/current");
}

function pastWaiting(latest) {
  if (latest.status !== "waiting") return latest;
  return ask("GET", `/current?after=${latest.step}`).then(pastWaiting);
}

/** Takes the state that `request` gives, and those after it, until the person has a decision. */
async function follow(request, atOnce = false) {
  const following = token;
  offer("waiting");
  isHurried = atOnce;
  const slow = setTimeout(() => (byId("caption").textContent = "Waiting for the bots…"), PATIENCE);
  try {
    const latest = await request().then(pastWaiting).finally(() => clearTimeout(slow));
    if (latest.status === "closed") await settle();
    if (token !== following) return;
    if (latest.status === "closed") return showForm(`The table is closed. ${latest.reason}`, latest);
    state = latest;
    if (state.status === "hand_over") keepSession(state.hands_url, titleOf(state));
    await playOut(following);
    await settle();
    if (token === following) offer(state.status);
  } catch (error) {
    await settle();
    if (token !== following) return;
    if (error.status === 404) return showForm("Your table is no longer open.");
    showStage();
    byId("caption").textContent = error.message;
    offer("failed");
  }
}

async function playOut(following) {
  const { frames, hand } = state;
  showStage();
  controls.prepare(gameOf(state).betting);
  if (drawn.hand !== hand) {
    const isFirst = !drawn.hand;
    if (isFirst) showScores();
    drawn = { hand, frames: 0 };
    table.begin(frames[0]);
    showForfeits();
    write(element("li", "log-heading", `Hand ${hand}`));
    if (isFirst) keepInView(byId("floor"));
  }
  const fresh = frames.slice(drawn.frames);
  for (const frame of fresh) {
    const isLast = frame === frames.at(-1);
    if (isLast || !isHurried) table.show(frame, !isHurried);
    write(logLine(frame));
    drawn.frames += 1;
    byId("caption").textContent = captionOf(frame);
    if (!isLast && !isHurried) await sleep(Math.min(pauseAfter(frame), LONGEST_CATCH_UP / fresh.length));
    if (token !== following) return;
  }
  byId("caption").textContent = captionOf(frames.at(-1));
  for (const { name, kind } of fresh.length ? state.faults : []) {
    write(element("li", "log-fault", `Fault by ${name}: ${kind}`));
  }
  showScores();
  showForfeits();
}

function sleep(milliseconds) {
  scrollLog(log, log.lastChild);
  return new Promise((resolve) => setTimeout((wake = resolve), milliseconds));
}

function hurry() {
  if (!isHurried) pressedAt = performance.now();
  isHurried = true;
  wake();
}

function offer(status) {
  byId("stage").dataset.status = status;
  const own = state?.frames.at(-1).seats[0];
  controls.offer(status === "your_turn" ? state.turn : null, own && own.stack + own.bet);
  byId("next").hidden = status !== "hand_over";
  byId("ask-review").hidden = status !== "hand_over" || !gameOf(state).judge;
  byId("retry").hidden = status !== "failed";
  byId("prompt").textContent = status === "your_turn" ? `Your turn. You hold ${spoken(own.cards)}.` : "";
  if (log.lastChild) scrollLog(log, log.lastChild);
  keepFocus();
}

/** A button that is disabled or hidden drops the focus. The table takes it, so Tab starts from there. */
function keepFocus() {
  const focused = document.activeElement;
  if (focused.matches("body, :disabled") || !focused.offsetParent) byId("floor").focus({ preventScroll: true });
}

function write(line) {
  log.append(line);
  if (log.children.length > LOG_LINES) log.firstChild.remove();
}

/** The `title`, `unit`, `betting` and `judge` of a table's game. */
function gameOf({ game }) {
  return document.querySelector(`[name=game][value=${CSS.escape(game)}]`).dataset;
}

function handsPlayed({ hand, frames }) {
  const finished = hand - (frames.at(-1).event !== "result");
  return finished ? `${amount(finished)} ${finished === 1 ? "hand" : "hands"}` : "";
}

function titleOf(session) {
  const others = session.scores.slice(1).map(({ name }) => name).join(", ");
  return `${gameOf(session).title}${others && ` with ${others}`}: ${handsPlayed(session)}`;
}

function link(href, text) {
  return Object.assign(element("a", "", text), { href });
}

function showForfeits() {
  table.markForfeits(state.forfeits.map(({ name }) => name));
  if (byId("forfeits").children.length === state.forfeits.length) return; // or it is read out again
  byId("forfeits").replaceChildren(...state.forfeits.map(({ note }) => element("p", "", note)));
}

function showScores() {
  const played = handsPlayed(state);
  byId("played").textContent = `in ${gameOf(state).unit}${played && `, after ${played}`}`;
  byId("scores").replaceChildren(...state.scores.map(({ name, won }) => {
    const row = element("tr");
    row.append(element("th", "text", name), element("td", won > 0 ? "gain" : won ? "loss" : "", signed(won)));
    return row;
  }));
}

function showStage() {
  byId("lobby").hidden = true;
  byId("stage").hidden = byId("leave").disabled = false;
}

function showForm(notice, last = null) {
  keepToken(null);
  [token, state, drawn] = [null, null, { hand: 0, frames: 0 }];
  for (const id of ["log", "table", "forfeits"]) byId(id).replaceChildren();
  review.close();
  byId("stage").hidden = true;
  byId("lobby").hidden = false;
  byId("farewell").hidden = !notice;
  byId("farewell").textContent = notice + (last ? ` Your score: ${signed(last.scores[0].won)}.` : "");
  if (last && handsPlayed(last)) {
    keepSession(last.hands_url, titleOf(last));
    byId("farewell").append(" ", link(last.hands_url, "See your hands"));
  }
  byId("sessions").replaceChildren(...earlierSessions().map(({ url, title }) => {
    const item = element("li");
    item.append(link(url, title));
    return item;
  }));
  byId("earlier").hidden = !byId("sessions").children.length;
  if (notice) byId("farewell").focus();
}

async function leave() {
  pressedAt = performance.now();
  const last = state;
  // If the server does not hear, the table closes once it has stood idle.
  const leaving = ask("DELETE", "/current").catch(() => last);
  token = null;
  byId("leave").disabled = true;
  offer("waiting");
  await settle();
  showForm("You have left the table.", await leaving);
}

function askForReview() {
  const key = new URL(state.hands_url, location).searchParams.get("key");
  review.ask(state.hand_id, key, `Review of hand ${state.hand}`);
  scrollLog(log, log.lastChild); // which has moved, to make room
}

function closeReview() {
  review.close();
  keepFocus();
  byId("floor").scrollIntoView({ block: "nearest" });
}

function dealNext() {
  if (!byId("review").hidden) byId("floor").scrollIntoView({ block: "nearest" });
  answer("hands");
}

watchForm(open);
byId("ask-review").addEventListener("click", askForReview);
byId("next").addEventListener("click", dealNext);
byId("retry").addEventListener("click", () => follow(read, true));
byId("leave").addEventListener("click", leave);
byId("table").addEventListener("click", hurry);
onKeys({
  " ": (event) => {
    if (byId("stage").hidden) return false;
    if (event.repeat) return;
    if (byId("next").hidden) hurry();
    else byId("next").click();
  },
});
if (token) follow(read, true);
else showForm("");
