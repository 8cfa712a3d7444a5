"""Checks that a page in Chromium can be read in both themes, and used by keyboard alone."""

# The formula and the least ratios are those of WCAG 2.2, criteria 1.4.3 and 1.4.11.
_TOO_FAINT = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  function luminance(layers) {
    for (canvas.fillStyle of ["white", ...layers]) canvas.fillRect(0, 0, 1, 1);
    const linear = (x) => (x <= 10 ? x / 255 / 12.92 : ((x / 255 + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = Array.from(canvas.getImageData(0, 0, 1, 1).data, linear);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  }
  const found = new Set();
  function compare(what, colour, layers, least) {
    const both = [luminance(layers) + 0.05, luminance([...layers, colour]) + 0.05];
    if (Math.max(...both) / Math.min(...both) < least) found.add(`${what}: ${colour}`);
  }
  const behind = (x) => x ? [...behind(x.parentElement), getComputedStyle(x).backgroundColor] : [];

  // The drawn table is a picture, and a control that is off may be faint.
  const exempt = ".drawn-table *, :disabled, :disabled *";
  for (const each of document.querySelectorAll(`body :not(${exempt})`)) {
    const hasWords = [...each.childNodes].some((x) => x.nodeType === 3 && /\\w/.test(x.data));
    if (!hasWords || !each.checkVisibility()) continue;
    const { color, fill } = getComputedStyle(each);
    const what = `${each.tagName}.${each.getAttribute("class")}`;
    compare(what, each instanceof SVGElement ? fill : color, behind(each), 4.5);
  }
  for (const chart of document.querySelectorAll(".js-plotly-plot")) {
    for (const { line, colorscale } of chart.data) {
      if (line?.color) compare("line", line.color, behind(chart), 3);
      const ink = chart.layout.template.data.heatmap[0].textfont.color;
      for (const [, colour] of colorscale ?? []) compare("heat map", ink, [colour], 4.5);
    }
  }
  for (const swatch of document.querySelectorAll(".review tbody i")) {
    compare("range grid", getComputedStyle(swatch).color, behind(swatch), 4.5);
  }
  return { isDark: luminance(behind(document.body)) < 0.5, faint: [...found] };
}"""

_CHARTS_ARE_REDRAWN = """() => [...document.querySelectorAll(".js-plotly-plot")].every((x) =>
  x.layout.template.layout.font.color === getComputedStyle(x).getPropertyValue("--ink"))"""

_WATCH_FOCUS = """() => {
  const controls = "a[href], button, input, select, summary, [role=application]";
  const scrolls = (x) =>
    /auto|scroll/.test(getComputedStyle(x).overflowX) && x.scrollWidth > x.clientWidth + 1;
  window.unreached = new Set([...document.querySelectorAll("body *")].filter((x) =>
    (x.matches(controls) || scrolls(x)) && x.checkVisibility()
    && !x.matches(":disabled, [type=radio]:not(:checked)")));
  document.addEventListener("keyup", () => {
    const focused = document.activeElement;
    if (getComputedStyle(focused).outlineStyle !== "none") unreached.delete(focused);
  }, true);
}"""
_UNREACHED = "[...unreached].filter((x) => x.isConnected).map((x) => x.outerHTML.slice(0, 120))"
_MOST_TABS = 300


def assert_readable_in_both_themes(page):
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        page.wait_for_function(_CHARTS_ARE_REDRAWN)
        found = page.evaluate(_TOO_FAINT)
        assert found == {"isDark": scheme == "dark", "faint": []}, (scheme, found)


def assert_tab_reaches_everything(page):
    """Every control, and whatever scrolls sideways, must get the focus and show it."""
    page.evaluate(_WATCH_FOCUS)
    unreached, presses = page.evaluate(_UNREACHED), 0
    assert unreached
    while unreached:
        assert presses < _MOST_TABS, unreached
        for _ in unreached:
            page.keyboard.press("Tab")
        presses += len(unreached)
        unreached = page.evaluate(_UNREACHED)
