import { chooser, fill, grouped, html } from "../lib/dom.js";
import { byName, change, counted } from "../lib/format.js";
import { currentQuery, remember } from "../lib/state.js";

/** @import { Row } from "../lib/types.js" */

const LEAST_ROWS = 6;

/** @param {Row[]} rows @param {string} axis */
const alongAxis = (rows, axis) =>
  new Map([...grouped(rows, (row) => row.axes?.[axis] ?? "")].sort(([a], [b]) => byName(a, b)));

/** Of those that have a ratio; null if none has. @param {Row[]} rows */
function meanLog(rows) {
  const logs = rows.flatMap(({ ratio }) => (ratio ? [Math.log(ratio)] : []));
  return logs.length > 0 ? logs.reduce((sum, one) => sum + one) / logs.length : null;
}

/** A cell stands for its worst verdict, so that a mean cannot hide a failure or a regression. @param {Row[] | undefined} rows */
function cell(rows) {
  if (!rows) return html("td");
  const verdicts = grouped(rows, ({ verdict }) => String(verdict));
  const worst = ["failed", "regressed", "improved"].find((verdict) => verdicts.has(verdict));
  const shown = verdicts.get(String(worst)) ?? rows;
  const mean = meanLog(shown);
  const gains = worst === "regressed" && verdicts.get("improved");
  const tally = [...verdicts].map(([verdict, { length }]) => `${length} ${verdict}`).join(", ");
  const element = html(
    "td",
    { class: "number", "data-verdict": worst, title: `${counted(rows.length, "benchmark")}: ${tally}` },
    worst && { failed: "! ", regressed: "✗ ", improved: "✓ " }[worst],
    mean === null || worst === "failed" ? shown[0].verdict : change(Math.exp(mean)),
    shown.length < rows.length && html("small", {}, `${shown.length} of ${rows.length}`),
    gains && html("small", {}, `✓ ${change(Math.exp(meanLog(gains) ?? 0))} in ${gains.length}`),
  );
  // Only what was judged a change gets colour.
  if (worst) {
    const strength = mean === null ? 40 : Math.min(40, 12 + 200 * Math.abs(mean));
    const colour = worst === "improved" ? "improved" : "regressed";
    element.style.background = `color-mix(in srgb, var(--${colour}) ${strength}%, transparent)`;
  }
  return element;
}

/** @param {Row[]} rows @param {string} down @param {string} across */
function grid(rows, down, across) {
  const columns = [...alongAxis(rows, across).keys()];
  const lines = [...alongAxis(rows, down)].map(([value, own]) => {
    const cells = alongAxis(own, across);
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
  return html("table", { class: "heat" }, html("thead", {}, head), html("tbody", {}, lines));
}

/** @param {string} title @param {Row[]} rows @param {number} index Its place among the report's sweeps. */
function heatMap(title, rows, index) {
  /** @param {string} axis */
  const contrast = (axis) => {
    const means = [...alongAxis(rows, axis).values()].map((own) => meanLog(own) ?? 1);
    return Math.max(...means) - Math.min(...means);
  };
  const axes = Object.keys(rows[0].axes ?? {})
    .filter((axis) => alongAxis(rows, axis).size > 1)
    .sort((a, b) => contrast(b) - contrast(a));
  if (axes.length === 0) return null;
  const keys = ["down", "across"].map((key) => (index > 0 ? `${key}${index + 1}` : key));
  const down = axes.find((axis) => axis === currentQuery().get(keys[0])) ?? axes[0];
  const others = axes.filter((axis) => axis !== down);
  const chosen = [down, others.find((axis) => axis === currentQuery().get(keys[1])) ?? others[0] ?? ""];
  const map = html("div", { class: "scroll" }, grid(rows, chosen[0], chosen[1]));
  /** @type {HTMLElement[]} */
  const choosers = ["Down", "Across"].slice(0, axes.length).map((label, i) =>
    chooser(label, axes, chosen[i], (axis) => {
      // Choosing the other direction's axis swaps the two.
      if (chosen[1 - i] === axis) chosen[1 - i] = chosen[i];
      chosen[i] = axis;
      choosers.forEach((one, j) => Object.assign(one.querySelector("select") ?? {}, { value: chosen[j] }));
      remember({ [keys[0]]: chosen[0], [keys[1]]: chosen[1] });
      fill(map, grid(rows, chosen[0], chosen[1]));
    }),
  );
  return html(
    "figure",
    {},
    html("div", { class: "controls" }, html("strong", { class: "name" }, title), choosers),
    map,
    axes.length > 2 &&
      html(
        "figcaption",
        {},
        "A cell holds several benchmarks. It shows the geometric mean of those with its worst verdict, or of all if none changed.",
      ),
  );
}

/** @param {Row} row */
function sweepTitle({ suite, name, metric, axes }) {
  const starts = Object.keys(axes ?? {})
    .map((axis) => name.search(new RegExp(`\\W+${axis.replace(/\W/g, "\\$&")}[=:]`)))
    .filter((at) => at > 0);
  const family = starts.length > 0 ? name.slice(0, Math.min(...starts)) : name.split("/")[0];
  return `${suite && `${suite}: `}${family} (${metric})`;
}

/** One for each sweep. @param {Row[]} rows */
export function heatMaps(rows) {
  const swept = rows.filter(({ axes }) => axes);
  return [...grouped(swept, sweepTitle)]
    .filter(
      ([, own]) =>
        own.length >= LEAST_ROWS && own.some(({ ratio, verdict }) => ratio || verdict === "failed"),
    )
    .map(([title, own], index) => heatMap(title, own, index))
    .filter(Boolean);
}
