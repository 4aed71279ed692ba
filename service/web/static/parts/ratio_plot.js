import { html, svg } from "../lib/dom.js";
import { amount, change, median, range } from "../lib/format.js";

/** @import { Row } from "../lib/types.js" */

/** @param {Row} row @param {string | number} x @param {string | number} y */
function mark({ verdict }, x, y) {
  const shape =
    verdict === "regressed" ? "M-4 -4L4 4M4 -4L-4 4" : verdict === "improved" && "M-5 0L-1 4L5 -4";
  return svg("svg", { x, y }, shape ? svg("path", { d: shape }) : svg("circle", { r: 2.5 }));
}

/**
 * Every ratio with its interval, in order, on a logarithmic scale.
 * @param {Row[]} all @param {(row: Row) => string} titleOf @param {(row: Row) => void} choose
 */
export function ratioPlot(all, titleOf, choose) {
  const rows = all.filter(({ ratio }) => ratio).sort((a, b) => Number(b.ratio) - Number(a.ratio));
  if (rows.length === 0) return null;
  // With room for the usual interval only, so that one vast one cannot flatten the rest.
  const [top, bottom] = [rows[0], rows[rows.length - 1]].map(({ ratio }) => Math.log(Number(ratio)));
  const margin = Math.max(
    0.04,
    (top - bottom) / 8,
    1.2 * median(rows.map(({ interval }) => (interval ? Math.log(interval[1] / interval[0]) / 2 : 0))),
  );
  const [high, low] = [Math.max(top, 0) + margin, Math.min(bottom, 0) - margin];
  /** @param {number} ratio */
  const y = (ratio) => Math.min(200, Math.max(0, (200 * (high - Math.log(ratio))) / (high - low)));
  /** @type {number[]} */
  const ticks = [];
  for (const ratio of [
    1, 2, 0.5, 10, 0.1, 5, 1.5, 1.2, 0.8, 1.1, 0.9, 1.05, 0.95, 1.02, 0.98, 1.4, 0.7, 3, 0.25, 20, 50, 100,
  ]) {
    if (y(ratio) > 4 && y(ratio) < 196 && ticks.every((other) => Math.abs(y(other) - y(ratio)) > 22))
      ticks.push(ratio);
  }
  const grid = ticks.map((ratio) => [
    svg("line", { class: ratio === 1 ? "zero" : "grid", x2: "100%", y1: y(ratio), y2: y(ratio) }),
    svg("text", { x: -6, y: y(ratio) + 4, "text-anchor": "end" }, change(ratio)),
  ]);
  const marks = rows.map((row, i) => {
    const x = `${(100 * (i + 0.5)) / rows.length}%`;
    return svg(
      "g",
      { class: row.verdict, onclick: () => choose(row) },
      svg("title", {}, `${titleOf(row)}: ${change(row.ratio)}, ${row.verdict}\n${range(row.interval)}`),
      row.interval && svg("line", { x1: x, x2: x, y1: y(row.interval[0]), y2: y(row.interval[1]) }),
      mark(row, x, y(Number(row.ratio))),
    );
  });
  return html(
    "figure",
    { class: rows.length > 150 ? "plot dense" : "plot" },
    svg(
      "svg",
      {
        width: "100%",
        height: 200,
        role: "img",
        "aria-label": "Each ratio with its interval; the table has the same figures",
      },
      grid,
      marks,
    ),
    html(
      "figcaption",
      {},
      "Each benchmark's change, with its interval. ✗ regressed, ✓ improved. Click one to find it in the table.",
    ),
  );
}

/** Both sides' values, round by round. @param {Row} row */
export function roundsPlot({ samples, unit }) {
  const sides = /** @type {const} */ (["previous", "current"]);
  const values = sides.flatMap((side) => samples?.[side] ?? []).filter((value) => value !== null);
  if (!samples || values.length < 3) return null;
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const count = Math.max(samples.previous.length, samples.current.length);
  /** @param {number} value */
  const y = (value) => 95 - (90 * (value - low)) / (high - low || 1);
  const dots = sides.map((side) =>
    samples[side].map(
      (value, i) =>
        value !== null &&
        svg(
          "circle",
          { class: side, cx: `${(100 * (i + 0.5)) / count}%`, cy: y(value), r: 4 },
          svg("title", {}, `Round ${i + 1}, ${side}: ${amount(value, unit, 4)}`),
        ),
    ),
  );
  const grid = [low, high].map((value) => [
    svg("line", { class: "grid", x2: "100%", y1: y(value), y2: y(value) }),
    svg("text", { x: -6, y: y(value) + 4, "text-anchor": "end" }, amount(value, unit, 4)),
  ]);
  const label = sides
    .map((side) => `${side}: ${samples[side].map((value) => amount(value, unit)).join(", ")}`)
    .join(". ");
  return html(
    "figure",
    { class: "plot rounds" },
    svg("svg", { width: "100%", height: 100, role: "img", "aria-label": label }, grid, dots),
    html("figcaption", {}, `${count} rounds, in order: ○\u00a0previous, ●\u00a0current.`),
  );
}
