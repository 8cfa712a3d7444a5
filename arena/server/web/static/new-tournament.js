// The organiser's form for starting a tournament, a final or a ladder.

import { ask, call, whenSubmitted } from "./requests.js";

export function setUpNewTournament(form) {
  const { assignment, game } = form.elements;
  assignment?.addEventListener("change", () => (game.value = assignment.selectedOptions[0].dataset.game));
  for (const event of ["change", "refreshed"]) form.addEventListener(event, () => showWhatApplies(form));
  showWhatApplies(form);
  recommendRanking(form);
  whenSubmitted(form, start);
}

// Each kind of event brings its own ranking, until the organiser chooses one.
function recommendRanking(form) {
  let isChosen = false;
  form.addEventListener("change", ({ target }) => {
    isChosen ||= target.name === "rank_by";
    if (target.name === "kind" && !isChosen) form.elements.rank_by.value = target.dataset.rankBy;
  });
}

function showWhatApplies(form) {
  const { kind, game, format, hands, title, rank_by, until_sure } = form.elements;
  const chosen = { kinds: kind.value, games: game.value, assignments: form.elements.assignment?.value };
  // The format's own box comes first, and the parts after it depend on whether it applies.
  for (const part of form.querySelectorAll("[data-kinds], [data-games], [data-formats], [data-stops]")) {
    chosen.formats = format.disabled ? "round-robin" : format.value;
    chosen.stops = until_sure.disabled ? "" : until_sure.value;
    part.hidden = Object.entries(chosen).some(([key, value]) => part.dataset[key]?.split(" ").includes(value) === false);
    for (const field of part.querySelectorAll("input, select")) field.disabled = part.hidden;
  }
  for (const option of rank_by.options) option.disabled = option.hidden; // Safari shows hidden ones
  if (rank_by.selectedOptions[0].hidden) rank_by.value = "";
  hands.placeholder = form.querySelector("[name=kind]:checked").dataset.hands;
  title.placeholder = kind.value[0].toUpperCase() + kind.value.slice(1);
}

async function start(fields, form) {
  const { kind, title, assignment, bots: _, ...typed } = Object.fromEntries(fields);
  const settings = Object.fromEntries(Object.entries(typed).filter(([, value]) => value.trim()));
  settings.until_sure &&= true;
  const ticked = fields.getAll("bots");
  const bots = ticked.length || kind !== "tournament" ? ticked : null;
  if (kind === "ladder" && "hasLadder" in form.dataset) {
    if (!(await ask("Start a new ladder? The old one stops, and every bot begins again.", "start"))) return;
  }
  const { id } = await call("POST", "/api/tournaments", { kind, title, bots, settings, assignment });
  location.assign(`/tournaments/${id}`);
}
