// The range that a judge would have in a seat, as a grid in which each cell shows its mix.

import { element } from "./table-parts.js";

const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** The cell that is pointed at, tapped or reached with the arrow keys is put in words below. */
export function rangeGrid({ range, candidates }, colours, judge) {
  const cells = range.flat();
  const [columns, fullest] = [range[0].length, Math.max(...cells.map(weightOf))];
  const grid = Object.assign(element("div", "range-grid"), { tabIndex: 0, role: "application", ariaLabel: "The range. Arrow keys choose a cell." });
  const words = Object.assign(element("p", "range-words"), { ariaLive: "polite" });
  grid.style.setProperty("--columns", columns);
  grid.append(...cells.map((cell) => drawn(cell, colours, fullest)));

  const held = Math.max(cells.findIndex((cell) => cell.is_held), 0);
  let chosen = held;
  function choose(index) {
    grid.children[chosen].classList.remove("chosen");
    grid.children[(chosen = index)].classList.add("chosen");
    words.replaceChildren(element("b", "", cells[index].name), `: ${mixInWords(cells[index], candidates)}`);
  }
  grid.onpointermove = grid.onpointerdown = ({ target }) =>
    target.matches("span:not(.chosen)") && choose([...grid.children].indexOf(target));
  grid.onpointerleave = ({ pointerType }) => pointerType === "mouse" && choose(held);
  grid.onmousedown = (event) => event.preventDefault(); // a click leaves the arrow keys to the page
  grid.onkeydown = (event) => {
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    event.stopPropagation();
    const [row, column] = [Math.floor(chosen / columns) + STEPS[event.key][0], (chosen % columns) + STEPS[event.key][1]];
    if (range[row]?.[column]) choose(row * columns + column);
  };
  choose(held);

  const figure = element("figure", "range");
  const caption = element("figcaption", "", `${judge}'s range in this seat`);
  caption.append(element("small", "", "A fuller cell gets here more often."));
  figure.append(caption, grid, words);
  return figure;
}

function drawn(cell, colours, fullest) {
  const [made, weight] = [element("span", cell.is_held ? "held" : "", cell.name), weightOf(cell)];
  made.classList.toggle("absent", !weight);
  if (!weight) return made;
  let reached = 0;
  const stripes = cell.shares.map((share, index) => `${colours[index]} 0 ${(100 * (reached += share)) / weight}%`);
  made.style.backgroundImage = `linear-gradient(to right, ${stripes})`;
  // By the turn a few cells hold most of a range, and the rest would be too thin to read.
  made.style.backgroundSize = `100% max(2px, ${100 * Math.sqrt(weight / fullest)}%)`;
  return made;
}

function mixInWords(cell, candidates) {
  const percents = cell.shares.map((share) => Math.round((100 * share) / weightOf(cell)));
  const parts = percents.flatMap((percent, index) => (percent ? [`${percent}% ${candidates[index].words}`] : []));
  return parts.join(", ") || "not in its range here";
}

function weightOf({ shares }) {
  return shares.reduce((sum, share) => sum + share, 0);
}
