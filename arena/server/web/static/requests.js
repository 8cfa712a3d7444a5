// Changing things through the API, and telling why that failed.

export async function call(method, path, body) {
  const isJson = body && !(body instanceof Blob);
  const sent = isJson ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } } : { body };
  const response = await fetch(path, { method, ...sent }).catch(() => {
    const hint = body instanceof Blob ? " If the file has changed since you chose it, choose it again." : "";
    throw new Error(`The server cannot be reached.${hint}`);
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Error(answer?.detail ?? `The server is not answering (error ${response.status}).`);
  return answer;
}

// A button that was truly disabled would lose the keyboard's focus.
export async function whileBusy(button, notice, work) {
  if (button.ariaDisabled) return;
  [button.ariaDisabled, notice.hidden] = ["true", true];
  try {
    await work();
  } catch (error) {
    notice.textContent = error.message;
    notice.hidden = false;
  } finally {
    button.ariaDisabled = null;
  }
}

export function whenSubmitted(form, work) {
  form?.addEventListener("submit", (event) => {
    event.preventDefault();
    whileBusy(form.querySelector("button"), form.querySelector(".mistake"), () =>
      work(new FormData(form), form).catch(({ message }) => Promise.reject(new Error(inWordsOf(form, message)))),
    );
  });
}

// The API begins a refusal with its own name for a field or a choice, as in "time_limit must be…".
// This puts in the form's name for it.
function inWordsOf(form, message) {
  const [, name, rest] = message.match(/^(\w+)(?:: (?:Input|String))?(:? (?:must|should|cannot|has|takes) .*|: .*)/s) ?? [];
  const label = name && form.querySelector(`[name="${name}"]`)?.closest("label")?.firstChild;
  const choice = [...form.querySelectorAll("option:checked")].find(({ value }) => value === name);
  const words = (label ?? choice)?.textContent.trim();
  return words ? `${label ? `“${words}”` : words}${rest}` : message;
}

export function ask(question, verb) {
  const dialog = document.getElementById("question");
  dialog.querySelector("p").textContent = question;
  dialog.querySelector("[value=yes]").textContent = `Yes, ${verb.toLowerCase()}`;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
