// Draws each .chart from the figure inside it. One in a closed <details> waits until that opens.

const style = getComputedStyle(document.body);
const [ink, faint, rule, panel] = ["var(--ink)", "var(--faint)", "var(--rule)", "var(--panel)"];
const figures = new WeakMap(); // of the charts that have been drawn
const size = Math.min(Math.max(12, 0.75 * parseFloat(style.fontSize)), 18); // as .chart's in style.css
const axis = {
  automargin: true,
  fixedrange: true, // so that a finger on a chart still scrolls the page
  gridcolor: rule,
  zeroline: false,
  zerolinecolor: faint,
  separatethousands: true,
  ticks: "",
  ticklabelstandoff: 4,
  tickfont: { color: faint },
  title: { standoff: 8, font: { size, color: faint } },
};
const colorbar = {
  orientation: "h",
  y: 0,
  yanchor: "top",
  len: 0.7,
  thickness: 8,
  outlinewidth: 0,
  tickangle: 0,
  nticks: 5,
  tickfont: { size, color: faint },
};
const template = {
  data: {
    scatter: [{ marker: { size: 11, line: { color: panel, width: 1 } } }],
    heatmap: [{ xgap: 1, ygap: 1, hoverongaps: false, showscale: false, colorbar, textfont: { size, color: ink } }],
  },
  layout: {
    font: { family: style.fontFamily, size, color: ink },
    margin: { l: 2, r: 2, t: 2, b: 2 },
    hoverlabel: { bgcolor: panel, bordercolor: faint, font: { size, color: ink } },
    paper_bgcolor: "#0000", // the shadow of a chart that scrolls is behind it
    plot_bgcolor: "#0000",
    dragmode: false,
    showlegend: false,
    xaxis: axis,
    yaxis: axis,
  },
};

function draw(chart) {
  const source = chart.querySelector("script");
  if (!source) return;
  source.remove();
  figures.set(chart, JSON.parse(source.textContent));
  plot(chart);
}

function plot(chart) {
  const { data, layout } = figures.get(chart);
  Plotly.newPlot(chart, inTheme(data), inTheme({ ...layout, template }), { displayModeBar: false, responsive: true });
}

// Plotly cannot read a CSS variable, so it gets a copy of the figure with each one's present value.
function inTheme(value, key = "") {
  if (Array.isArray(value)) return value.map((each) => inTheme(each, key));
  if (value instanceof Object) return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, inTheme(each, key)]));
  const variable = key.includes("color") && String(value).match(/^var\((.+)\)$/);
  return variable ? style.getPropertyValue(variable[1]) : value;
}

// Each trace's `meta` is the place of the box that hides it.
function follow(legend) {
  const boxes = legend.querySelectorAll("input");
  const charts = [...legend.parentElement.querySelectorAll(".chart")];
  const isShown = ({ meta }) => boxes[meta].checked;
  const layout = "sameScale" in legend.dataset ? scaleFor(charts.flatMap(({ data }) => data.filter(isShown))) : {};
  for (const chart of charts) Plotly.update(chart, { visible: chart.data.map(isShown) }, layout);
}

function scaleFor(traces) {
  const heights = traces.flatMap(({ y }) => y);
  const [low, high] = [Math.min(0, ...heights), Math.max(1, ...heights)];
  const room = (high - low) / 30;
  return { "yaxis.range": [low - room, high + room] };
}

// The server's pages call this for each section as it arrives.
function drawCharts(root) {
  root.querySelectorAll(".chart:not(details:not([open]) *)").forEach(draw);
  for (const details of root.querySelectorAll("details")) {
    details.addEventListener("toggle", () => details.querySelectorAll(".chart").forEach(draw));
  }
  for (const legend of root.querySelectorAll(".legend")) {
    legend.addEventListener("change", () => follow(legend));
    const isTouched = [...legend.querySelectorAll("input")].some((box) => box.checked !== box.defaultChecked);
    if ("sameScale" in legend.dataset || (isTouched && !legend.closest("details:not([open])"))) follow(legend);
  }
}

function redraw() {
  document.querySelectorAll(".js-plotly-plot").forEach(plot);
  document.querySelectorAll(".legend:has(+ * .js-plotly-plot)").forEach(follow);
}

// The colours follow the reader's setting. On paper they are light, and the width differs too.
for (const query of ["(prefers-color-scheme: dark)", "print"]) matchMedia(query).addEventListener("change", redraw);

addEventListener("hashchange", () => {
  document.querySelector("summary:target")?.parentElement.toggleAttribute("open", true);
});
