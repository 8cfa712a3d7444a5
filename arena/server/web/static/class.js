// The forms of a class's pages: the roster, the organiser's starter, and challenges.

import { refresh } from "./live.js";
import { call, whenSubmitted } from "./requests.js";

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// The server would hang up on a larger file, and a browser then tells only of a broken connection.
function fileOf(fields, form) {
  const [file, most] = [fields.get("file"), form.dataset.mostBytes];
  if (file.size > most) throw new Error(`This file must be at most ${most / 2 ** 20} MB.`);
  return file;
}

function showImport({ teams, members, new_teams, changes, tokens }) {
  const box = byId("imported");
  const news = new_teams.length ? `${counted(new_teams.length, "team")} created.` : "No team is new.";
  box.querySelector("p").textContent = `Imported ${counted(members, "member")} in ${counted(teams, "team")}. ${news}`;
  box.querySelector("ul").replaceChildren(...changes.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
  const link = box.querySelector("a");
  if (tokens) {
    link.href = URL.createObjectURL(new Blob([tokens], { type: "text/csv" }));
    link.click(); // so that they are not lost with the page
  }
  byId("tokens").hidden = !link.href;
  box.hidden = false;
}

whenSubmitted(byId("roster"), async (fields, form) => {
  showImport(await call("POST", `/api/roster?new_tokens=${fields.has("new_tokens")}`, fileOf(fields, form)));
  form.reset();
  await refresh();
});

whenSubmitted(byId("starter"), async (fields, form) => {
  const file = fileOf(fields, form);
  await call("PUT", `${form.dataset.path}?${new URLSearchParams({ filename: file.name })}`, file);
  location.reload();
});

whenSubmitted(byId("challenge"), async (fields, form) => {
  const { id } = await call("POST", form.dataset.path, { opponent: fields.get("opponent") });
  location.assign(`/tournaments/${id}`);
});

whenSubmitted(byId("challenge-limit"), async (fields) => {
  byId("limit-set").hidden = true;
  await call("PUT", "/api/challenge-limit", Object.fromEntries(fields));
  byId("limit-set").hidden = false;
});
