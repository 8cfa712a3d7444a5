// The form that opens a table. It offers only what applies to the chosen game.

const form = document.getElementById("new-table");

/** `open` is called with the body of the request. */
export function watchForm(open) {
  form.addEventListener("change", (event) => fit(event.target.name === "game"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const fields = new FormData(form);
    const terms = { game: fields.get("game"), opponents: fields.getAll("opponent") };
    if (fields.has("dealer")) terms.dealer = fields.get("dealer");
    if (fields.has("big_blind")) {
      terms.blinds = ["small_blind", "big_blind"].map((name) => Number(fields.get(name)));
      terms.stack = Number(fields.get("stack"));
      terms.ante = Number(fields.get("ante"));
    }
    open(terms);
  });
  fit(true);
}

function fit(gameIsNew) {
  const game = form.querySelector("[name=game]:checked");
  const plays = (option) => option.dataset.games.split(" ").includes(game.value);
  const { seats, opponent } = form.elements;
  for (const part of form.querySelectorAll("[data-games]")) {
    part.hidden = part.disabled = !plays(part);
  }
  if (seats.selectedOptions[0].disabled) seats.value = 2;
  const usual = game.dataset.usual.split(" ");
  opponent.forEach((choice, index) => {
    choice.closest("label").hidden = choice.disabled = index + 1 >= seats.value;
    if (gameIsNew && !(choice.dataset.chosen && plays(choice.selectedOptions[0]))) {
      const able = [...choice.options].filter(plays);
      const pick = able.find((option) => option.value === usual[index % usual.length]) ?? able[0];
      if (pick) pick.selected = true;
    }
    choice.onchange = () => (choice.dataset.chosen = "yes");
  });
}
