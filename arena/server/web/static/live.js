// Keeping a page up to date without disturbing its reader.

const PAGE_MS = 2000;
const HURRIED_MS = 700; // while a leaderboard is awaited
const SECTION_MS = 15000; // the least between two fetches of a section, while play goes on
const PATIENCE_MS = 10000; // for a copy of the page; a section may take far longer to work out

const served = new WeakMap(); // each element's markup as the server last sent it
const sections = new WeakMap(); // for each: when it was fetched, and after how many changes
let changes = 0;
let asked = 0;
let charts;

export async function follow() {
  const parts = document.querySelectorAll("[data-live]");
  for (const part of parts) served.set(part, part.innerHTML);
  loadSections();
  while (parts.length || [...document.querySelectorAll("[data-section]")].some(isStillWanted)) {
    const isWaiting = [...parts].some(awaitsFigures);
    await new Promise((resolve) => setTimeout(resolve, isWaiting ? HURRIED_MS : PAGE_MS));
    if (document.hidden) continue;
    if (parts.length) await refresh();
    else loadSections();
  }
}

export async function refresh() {
  const turn = ++asked;
  const { ok, status, page } = await get(location.href, AbortSignal.timeout(PATIENCE_MS));
  if (turn !== asked) return; // a newer copy is on its way
  if (!ok && ![401, 403, 404].includes(status)) return;
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (!fresh) return location.reload(); // it is another page now, as after a token is revoked
    // Old figures are better than none.
    if (!(awaitsFigures(fresh) && part.querySelector(".leaderboard")) && replace(part, fresh)) changes++;
  }
  loadSections();
}

function awaitsFigures(part) {
  return part.querySelector("[data-waiting]:not([data-section] *)");
}

function isStillWanted(section) {
  const { isBusy, changes } = sections.get(section);
  return isBusy || changes === null;
}

// While play goes on, figures lag behind it, so they are asked for again even if nothing has moved.
function loadSections() {
  const isRunning = document.querySelector("[data-running]");
  for (const section of document.querySelectorAll("[data-section]")) {
    const last = sections.get(section);
    if (last?.isBusy) continue;
    if (!last || last.changes === null || (isRunning ? Date.now() - last.time > SECTION_MS : last.changes !== changes)) load(section);
  }
}

async function load(section) {
  const state = { time: Date.now(), changes, isBusy: true };
  sections.set(section, state);
  const { ok, page } = await get(section.dataset.section);
  const hasCharts = page?.querySelector(".chart");
  if (ok && (!hasCharts || (await chartsAreReady()))) {
    if (replace(section, page.body) && hasCharts) drawCharts(section);
  } else {
    const refusal = page?.getElementById("refusal")?.textContent;
    if (!refusal) state.changes = null; // so that it is tried again
    const notice = section.querySelector("[data-waiting]");
    if (notice) notice.textContent = refusal ?? "This could not be loaded.";
    notice?.classList.replace("waiting", "empty");
  }
  state.isBusy = false;
}

// It also shows or hides the notice that the server is not answering.
async function get(url, signal) {
  const offline = document.getElementById("offline");
  try {
    const response = await fetch(url, { signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // A proxy answers for a server that has stopped, but not with one of its pages.
    offline.hidden = response.status <= 500 || Boolean(page.getElementById("refusal"));
    return { ok: response.ok, status: response.status, page };
  } catch {
    offline.hidden = false;
    return { ok: false };
  }
}

// Plotly is 5 MB, so a page loads it only once it has a chart to draw.
function chartsAreReady() {
  const loaded = (src) =>
    new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })));
  charts ??= Promise.all(["/static/plotly.js", "/static/charts.js"].map(loaded)).catch(() => (charts = null));
  return charts;
}

// Whatever the reader has opened, ticked, scrolled or focused stays so.
function replace(part, fresh) {
  if (served.get(part) === fresh.innerHTML) return false;
  served.set(part, fresh.innerHTML);
  const before = new Map(keyed(part).map(([key, old]) => [key, { old, left: old.scrollLeft, top: old.scrollTop }]));
  const focused = document.activeElement;
  const peers = () => [...part.querySelectorAll(focused.tagName)];
  const place = peers().indexOf(focused);
  for (const chart of part.querySelectorAll(".js-plotly-plot")) Plotly.purge(chart);
  part.replaceChildren(...fresh.childNodes);
  for (const [key, element] of keyed(part)) {
    if (!before.has(key)) continue;
    const { old, left, top } = before.get(key);
    for (const property of ["open", "checked"]) if (property in old) element[property] = old[property];
    if (left || top) element.scrollTo(left, top);
    if (old === focused) element.focus({ preventScroll: true });
  }
  // Its words have changed, or it is gone. Another button is not focused, since a key would press it.
  if (place >= 0 && !part.contains(document.activeElement)) {
    const heir = peers()[place] ?? peers().at(-1);
    if (heir?.matches("button")) Object.assign(heir.parentElement, { tabIndex: -1 }).focus({ preventScroll: true });
    else heir?.focus({ preventScroll: true });
  }
  part.dispatchEvent(new Event("refreshed", { bubbles: true }));
  return true;
}

// Each with a key that it keeps from one copy of the page to the next.
function keyed(part) {
  const seen = new Map();
  return [...part.querySelectorAll("details, summary, input, .scroll, pre, a, button")].map((element) => {
    const words = element.matches(".scroll") ? "" : (element.closest("label") ?? element.querySelector("summary") ?? element).textContent;
    const key = `${element.tagName} ${element.dataset.key ?? element.dataset.request ?? words}`;
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return [`${key} ${seen.get(key)}`, element];
  });
}
