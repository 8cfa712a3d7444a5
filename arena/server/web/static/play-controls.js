// The buttons, slider and keys with which a person answers.

import { onKeys } from "./table-keys.js";
import { amount, element } from "./table-parts.js";

const byId = (id) => document.getElementById(id);
const BUTTONS = { fold: ["fold"], call: ["check", "call"], raise: ["bet", "raise"] };

export class Controls {
  #act; #hasBets; #turn = null; #allIn = 0;
  #typed = byId("amount"); #slider = byId("slider");
  #presets = [...document.querySelectorAll("[data-size]")];

  /** `act` is called with a kind and perhaps an amount. */
  constructor(act) {
    this.#act = act;
    for (const id of Object.keys(BUTTONS)) {
      byId(id).addEventListener("click", () => {
        if (id === "raise" && !this.#typed.reportValidity()) return;
        act(this.#kindOf(id), id === "raise" ? this.#typed.valueAsNumber : undefined);
      });
    }
    for (const preset of this.#presets) {
      preset.addEventListener("click", () => this.#choose(this.#turn.sizes[preset.dataset.size]));
    }
    this.#slider.addEventListener("input", () => this.#choose(this.#amountAt(this.#slider.value)));
    this.#typed.addEventListener("input", () => this.#showSize());
    this.#typed.addEventListener("focus", () => this.#typed.select());
    this.#listenToKeys();
  }

  /** Lays the controls out for a game's betting, which is empty if it has none. */
  prepare(betting) {
    this.#hasBets = Boolean(betting);
    label("most", betting === "pot-limit" ? "Max" : "All-in");
    byId("sizing").hidden = byId("sizing-keys").hidden = !betting || betting === "fixed-limit";
    this.#offerChoices();
  }

  /** With null, nothing can be pressed. */
  offer(turn, allIn = 0) {
    this.#turn = turn;
    this.#allIn = allIn;
    for (const id of Object.keys(BUTTONS)) byId(id).disabled = !this.#kindOf(id);
    this.#offerChoices();
    byId("sizing").disabled = !turn?.sizes;
    label("call", !turn ? "Check / call" : turn.to_call ? `Call ${amount(turn.to_call)}` : "Check");
    if (turn?.sizes) {
      Object.assign(this.#typed, { min: turn.sizes.min, max: turn.sizes.max });
      this.#choose(turn.sizes.min);
    } else {
      label("raise", "Raise");
      this.#typed.value = "";
      this.#slider.value = 0;
      for (const preset of this.#presets) preset.ariaPressed = "false";
    }
  }

  /** Moves that are no bets take the place of the betting buttons. */
  #offerChoices() {
    const choices = this.#turn?.choices ?? [];
    byId("betting").hidden = !this.#hasBets || choices.length > 0;
    byId("choices").hidden = !byId("betting").hidden;
    for (const button of byId("choices").children) button.disabled = true;
    if (choices.length) byId("choices").replaceChildren(...choices.map((each) => buttonFor(each, this.#act)));
  }

  #kindOf(id) {
    return this.#turn?.kinds.find((kind) => BUTTONS[id].includes(kind));
  }

  #choose(chips) {
    const { min, max } = this.#turn.sizes;
    this.#typed.value = Math.min(Math.max(chips, min), max);
    if (document.activeElement === this.#typed) this.#typed.select(); // so that digits start afresh
    this.#showSize();
  }

  #showSize() {
    const chips = this.#typed.valueAsNumber;
    const { sizes } = this.#turn;
    const verb = this.#kindOf("raise") === "bet" ? "Bet" : "Raise to";
    const size = this.#typed.validity.valid ? amount(chips) : "…";
    label("raise", `${chips === this.#allIn ? "All-in" : verb} ${size}`);
    if (this.#amountAt(this.#slider.value) !== chips) {
      this.#slider.value = Math.log(chips / sizes.min) / Math.log(sizes.max / sizes.min) || 0;
    }
    this.#slider.ariaValueText = size;
    for (const each of this.#presets) each.ariaPressed = String(sizes[each.dataset.size] === chips);
  }

  /** The slider is logarithmic, since most bets are a small part of a stack. */
  #amountAt(share) {
    const { min, max } = this.#turn.sizes;
    return Math.round(min * (max / min) ** share);
  }

  #listenToKeys() {
    const press = (key) => (event) => {
      const buttons = [...document.querySelectorAll(`[data-key="${key}"]`)];
      const button = buttons.findLast((each) => each.offsetParent); // a choice, before a size
      if (!button) return false;
      if (!event.repeat) button.click(); // a key held down must not answer the next turn too
    };
    const nudge = (direction) => () => {
      if (!this.#turn?.sizes || byId("sizing").hidden) return false;
      const step = Math.max(Math.round(this.#turn.sizes.min / 2), 1);
      this.#choose((this.#typed.valueAsNumber || 0) + direction * step);
    };
    const type = () => {
      this.#typed.focus();
      return false;
    };
    const handlers = { ArrowUp: nudge(1), ArrowDown: nudge(-1) };
    for (const letter of "abcdefghijklmnopqrstuvwxyz") handlers[letter] = press(letter);
    for (const digit of "0123456789") handlers[digit] = (event) => press(digit)(event) === false && type();
    handlers.b = (event) => press("b")(event) !== false || handlers.r(event);
    handlers.Enter = (event) => event.target === this.#typed && handlers.r(event);
    onKeys(handlers);
  }
}

function buttonFor({ kind, amount, label, key }, act) {
  const button = Object.assign(element("button"), { type: "button", ariaKeyShortcuts: key });
  Object.assign(button.dataset, { key, kind });
  button.append(element("span", "", label));
  if (key.length === 1) button.append(" ", Object.assign(element("kbd", "", key.toUpperCase()), { ariaHidden: "true" }));
  button.addEventListener("click", () => act(kind, amount));
  return button;
}

function label(id, text) {
  byId(id).firstElementChild.textContent = text;
}
