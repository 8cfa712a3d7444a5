// Stepping through a stored hand.

import { onKeys } from "./table-keys.js";
import { captionOf, logLine, scrollLog } from "./table-log.js";
import { keepInView, pauseAfter, Table } from "./table.js";

const PACE = 1.4; // slower than live play, since every seat's cards are there to be read

const byId = (id) => document.getElementById(id);
const [log, slider, autoplay] = ["log", "slider", "autoplay"].map(byId);
const table = new Table(byId("table"));

let frames = [];
let lines = [];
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

function begin() {
  const own = frames[0].seats.findIndex((seat) => seat.name === byId("stage").dataset.own);
  table.begin(frames[0], Math.max(own, 0));
  lines = frames.map(logLine);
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

const response = await fetch(byId("stage").dataset.frames).catch(() => null);
if (response?.ok) {
  frames = await response.json();
  begin();
} else {
  byId("caption").textContent = "The hand could not be loaded. Reload the page to try again.";
}
