// The organiser's form for setting an assignment, or changing one.

import { call, whenSubmitted } from "./requests.js";

export function setUpAssignment(form) {
  form.elements.time_zone.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
  form.elements.game.addEventListener("change", () => showWhatApplies(form));
  showWhatApplies(form);
  whenSubmitted(form, save);
}

function showWhatApplies(form) {
  const { game } = form.elements;
  form.querySelector("#unit").textContent = game.selectedOptions[0].dataset.unit;
  for (const part of form.querySelectorAll("[data-games]")) {
    part.hidden = !part.dataset.games.split(" ").includes(game.value);
    for (const field of part.querySelectorAll("input, select")) field.disabled = part.hidden;
  }
}

async function save(fields, form) {
  const { title, deadline, time_zone, has_ladder, baselines: _, ...typed } = Object.fromEntries(fields);
  const settings = Object.fromEntries(Object.entries(typed).filter(([, value]) => value.trim()));
  const baselines = [...form.querySelectorAll("[name=baselines]:checked:enabled")].map((tick) => ({
    bot: tick.value,
    pass_mark: Number(tick.closest("li").querySelector("[type=number]").value),
  }));
  const terms = { title, settings, baselines, has_ladder: Boolean(has_ladder), deadline: deadline || null, time_zone };
  const { id } = await call(...form.dataset.saves.split(" "), terms);
  location.assign(`/assignments/${id}`);
}
