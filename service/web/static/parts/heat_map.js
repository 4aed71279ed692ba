import { chooser, fill, grouped, html } from "../lib/dom.js";
import { byName, change, counted } from "../lib/format.js";

/** @import { Row } from "../lib/types.js" */

const LEAST_ROWS = 6;

/** @param {Row[]} rows @param {string} axis */
const alongAxis = (rows, axis) =>
  new Map([...grouped(rows, (row) => row.axes?.[axis] ?? "")].sort(([a], [b]) => byName(a, b)));

/** @param {Row[]} rows */
const meanLog = (rows) => rows.reduce((sum, { ratio }) => sum + Math.log(Number(ratio)), 0) / rows.length;

/** @param {Row[] | undefined} rows */
function cell(rows) {
  if (!rows) return html("td");
  const mean = meanLog(rows);
  const verdict = mean > 0 === (rows[0].better === "lower") ? "regressed" : "improved";
  const agreeing = rows.filter((row) => row.verdict === verdict).length;
  const element = html(
    "td",
    { class: "number", title: `${agreeing} of ${counted(rows.length, "benchmark")} ${verdict}` },
    agreeing > 0 && (verdict === "regressed" ? "✗ " : "✓ "),
    change(Math.exp(mean)),
  );
  // Only what was judged a change gets colour.
  if (agreeing > 0)
    element.style.background = `color-mix(in srgb, var(--${verdict}) ${Math.min(40, 8 + 200 * Math.abs(mean))}%, transparent)`;
  return element;
}

/** @param {string} name @param {Row[]} rows */
function heatMap(name, rows) {
  /** @param {string} axis */
  const contrast = (axis) => {
    const means = [...alongAxis(rows, axis).values()].map(meanLog);
    return Math.max(...means) - Math.min(...means);
  };
  const axes = Object.keys(rows[0].axes ?? {})
    .filter((axis) => alongAxis(rows, axis).size > 1)
    .sort((a, b) => contrast(b) - contrast(a));
  if (axes.length === 0) return null;
  const chosen = [axes[0], axes[1] ?? ""];
  const map = html("div", { class: "scroll" });
  function draw() {
    const columns = [...alongAxis(rows, chosen[1]).keys()];
    const lines = [...alongAxis(rows, chosen[0])].map(([value, own]) => {
      const cells = alongAxis(own, chosen[1]);
      return html(
        "tr",
        {},
        html("th", { scope: "row" }, value),
        columns.map((column) => cell(cells.get(column))),
      );
    });
    const head = html(
      "tr",
      {},
      html("td"),
      columns.map((column) => html("th", { scope: "col", class: "number" }, column)),
    );
    fill(map, html("table", { class: "heat" }, html("thead", {}, head), html("tbody", {}, lines)));
  }
  draw();
  const choosers = ["Down", "Across"].slice(0, axes.length).map((label, i) =>
    chooser(label, axes, chosen[i], (axis) => {
      chosen[i] = axis;
      draw();
    }),
  );
  return html(
    "figure",
    {},
    html("div", { class: "controls" }, html("strong", { class: "name" }, name), choosers),
    map,
    axes.length > 2 && html("figcaption", {}, "Each cell is the geometric mean over the other axes."),
  );
}

/** One for each sweep. @param {Row[]} rows */
export function heatMaps(rows) {
  /** @param {Row} row */
  const sweepOf = ({ suite, name, metric, axes }) => {
    const starts = Object.keys(axes ?? {})
      .map((axis) => name.search(new RegExp(`\\W+${axis.replace(/\W/g, "\\$&")}[=:]`)))
      .filter((at) => at > 0);
    return JSON.stringify([
      name.slice(0, starts.length > 0 ? Math.min(...starts) : name.indexOf("/")),
      suite,
      metric,
    ]);
  };
  return [
    ...grouped(
      rows.filter(({ axes, ratio }) => axes && ratio),
      sweepOf,
    ),
  ]
    .map(([key, own]) => own.length >= LEAST_ROWS && heatMap(JSON.parse(key)[0], own))
    .filter(Boolean);
}
