// Draws each .chart from the figure inside it. One in a closed <details> waits until that opens.

const style = getComputedStyle(document.body);
const [ink, faint, rule] = ["--ink", "--faint", "--rule"].map((name) => style.getPropertyValue(name));
const size = Math.min(Math.max(12, 0.75 * parseFloat(style.fontSize)), 18); // as .chart's in style.css
const axis = {
  automargin: true,
  fixedrange: true, // so that a finger on a chart still scrolls the page
  gridcolor: rule,
  zeroline: false,
  zerolinecolor: faint,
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
    scatter: [{ marker: { size: 11, line: { color: "white", width: 1 } } }],
    heatmap: [{ xgap: 1, ygap: 1, hoverongaps: false, showscale: false, colorbar, textfont: { size, color: ink } }],
  },
  layout: {
    font: { family: style.fontFamily, size, color: ink },
    margin: { l: 2, r: 2, t: 2, b: 2 },
    hoverlabel: { bgcolor: "white", bordercolor: faint, font: { size, color: ink } },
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
  const { data, layout } = JSON.parse(source.textContent);
  Plotly.newPlot(chart, data, { ...layout, template }, { displayModeBar: false, responsive: true });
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

addEventListener("hashchange", () => {
  document.querySelector("summary:target")?.parentElement.toggleAttribute("open", true);
});
