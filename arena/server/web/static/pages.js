// The pages are drawn by the server. Their markup asks for the rest:
//   data-live      is kept up to date from fresh copies of the page (live.js)
//   data-section   is fetched from that address, and again as play goes on (live.js)
//   data-request   is a button that calls the API, with any data-body and data-question (requests.js)

import { setUpAssignment } from "./assignment-form.js";
import { follow, refresh } from "./live.js";
import { setUpNewTournament } from "./new-tournament.js";
import { ask, call, whenSubmitted, whileBusy } from "./requests.js";

const byId = (id) => document.getElementById(id);

async function press(button) {
  const { request, body, question, team } = button.dataset;
  if (question && !(await ask(question, button.textContent))) return;
  await whileBusy(button, byId("toast"), async () => {
    const answer = await call(...request.split(" "), body && JSON.parse(body));
    if (answer?.token) showToken(team, answer.token);
    await refresh();
  });
}

function showToken(team, token) {
  const box = byId("issued");
  const [code, copy] = [box.querySelector("code"), box.querySelector("button")];
  box.querySelector("bdi").textContent = team;
  code.textContent = token;
  copy.textContent = "Copy";
  copy.hidden = !navigator.clipboard; // which plain HTTP lacks, except on localhost
  copy.onclick = () => navigator.clipboard.writeText(token).then(() => (copy.textContent = "Copied"));
  box.hidden = false;
  box.scrollIntoView({ block: "nearest" });
  copy.focus();
}

function openTarget() {
  document.querySelector("summary:target")?.parentElement.toggleAttribute("open", true);
}

document.addEventListener("click", ({ target }) => {
  byId("toast").hidden = true;
  const button = target.closest("[data-request]");
  if (button) press(button);
});

whenSubmitted(byId("sign-in"), async (fields, form) => {
  const { role } = await call("POST", "/api/session", { token: fields.get("token") });
  if ("stay" in form.dataset) location.reload();
  else location.assign(`/${role}`);
});

byId("sign-out")?.addEventListener("click", ({ target }) =>
  whileBusy(target, byId("toast"), async () => {
    await call("DELETE", "/api/session");
    location.assign("/");
  }),
);

whenSubmitted(byId("upload"), async (fields, form) => {
  const [file, most] = [fields.get("file"), form.dataset.mostBytes];
  // The server would hang up on it, and a browser then tells only of a broken connection.
  if (file.size > most) throw new Error(`An upload is at most ${most / 2 ** 20} MB.`);
  const names = new URLSearchParams({ filename: file.name, main: fields.get("main").trim(), assignment: form.dataset.assignment });
  await call("POST", `/api/submissions?${names}`, file);
  form.reset();
  if (location.search) location.assign(location.pathname);
  else await refresh();
});

whenSubmitted(byId("new-team"), async (fields, form) => {
  const { name, token } = await call("POST", "/api/teams", { name: fields.get("name") });
  form.reset();
  showToken(name, token);
  await refresh();
});

whenSubmitted(byId("extend"), async (fields, form) => {
  await call("PUT", `${form.dataset.path}/${fields.get("team")}`, { deadline: fields.get("deadline") });
  form.reset();
  await refresh();
});

// So that the address of a search is short enough to share.
byId("search")?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

if (byId("assignment")) setUpAssignment(byId("assignment"));
if (byId("new-tournament")) setUpNewTournament(byId("new-tournament"));
addEventListener("hashchange", openTarget);
addEventListener("load", openTarget);
follow();
