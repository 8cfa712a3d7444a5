// What the browser remembers: each tab's own table, and links to the hands of the last sessions.

const TOKEN = "arena-table";
const SESSIONS = "arena-sessions";
const SESSIONS_KEPT = 10;

// A tab that closes leaves its token where the next one to open finds it, so no table is stranded.
addEventListener("pagehide", () => {
  if (sessionStorage.getItem(TOKEN)) localStorage.setItem(TOKEN, sessionStorage.getItem(TOKEN));
});
addEventListener("pageshow", ({ persisted }) => persisted && claimToken());

/** The token of this tab's table, or else of one that a closed tab left. It may be null. */
export function claimToken() {
  const left = localStorage.getItem(TOKEN);
  const token = sessionStorage.getItem(TOKEN) ?? left;
  if (token === left) localStorage.removeItem(TOKEN);
  keepToken(token);
  return token;
}

export function keepToken(token) {
  if (token) sessionStorage.setItem(TOKEN, token);
  else sessionStorage.removeItem(TOKEN);
}

/** Each has a `url` and a `title`. The latest comes first. */
export function earlierSessions() {
  return JSON.parse(localStorage.getItem(SESSIONS)) ?? [];
}

export function keepSession(url, title) {
  const others = earlierSessions().filter((each) => each.url !== url);
  localStorage.setItem(SESSIONS, JSON.stringify([{ url, title }, ...others].slice(0, SESSIONS_KEPT)));
}
