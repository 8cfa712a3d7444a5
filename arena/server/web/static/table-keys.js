// Keyboard shortcuts.

/** Calls the handler for a key, unless the key has a meaning where it was pressed.
 * A handler that returns false leaves the key to the browser. */
export function onKeys(handlers) {
  // A button that kept the focus after a click would take the next Space or Enter for itself.
  document.addEventListener("click", ({ detail, target }) => {
    if (detail) target.closest(".stage button")?.blur(); // a click made by a key has no detail
  });
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const activates = (key === " " || key === "Enter") && target.closest("button, a, summary");
    const types = target.matches("select, textarea, input:not([type=range], [data-shortcuts])");
    if (event.ctrlKey || event.metaKey || event.altKey || activates || types) return;
    const handler = handlers[key.length === 1 ? key.toLowerCase() : key];
    if (handler && handler(event) !== false) event.preventDefault();
  });
}
