import { facts, fill, html, remark, section } from "../lib/dom.js";
import { amount, badge, change, keyOf, range, toned } from "../lib/format.js";
import { NO_MATCH, matches, searchField } from "../lib/search.js";
import { ratioPlot, roundsPlot } from "./ratio_plot.js";
import { table } from "./table.js";
import { explanationText, whyLink } from "./why.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Page } from "../lib/page.js" */
/** @import { Row } from "../lib/types.js" */

const BY_URGENCY = [
  "failed",
  "regressed",
  "unconfirmed",
  "improved",
  "removed",
  "skipped",
  "new",
  "inconclusive",
  "unchanged",
];

/** @type {Record<string, string>} */
const BASES = {
  paired: "paired rounds",
  processes: "several processes a side",
  history: "its history",
  sweep: "the other benchmarks of the sweep",
  spread: "the noise within one run",
  threshold: "two bare numbers",
};

/** @param {Row} row */
const labelOf = (row) => (row.suspected && row.verdict === "inconclusive" ? "unconfirmed" : row.verdict);

/** @param {Row} row */
const urgency = (row) =>
  Math.min(
    BY_URGENCY.indexOf(row.suspected ? "unconfirmed" : (row.verdict ?? "unchanged")),
    row.outputs === "different" ? BY_URGENCY.indexOf("improved") : Infinity,
  ) - Math.min(0.99, Math.abs(Math.log(row.ratio ?? 1)) / 100);

/** @param {Row} row */
const detailsOf = (row) => [
  facts(
    row.previous !== undefined && `Previous ${amount(row.previous, row.unit) || "none"}`,
    row.previous_name && `Previously called ${row.previous_name}`,
    row.interval && `Interval ${range(row.interval)}`,
    row.basis && `Judged by ${BASES[row.basis]}`,
    row.threshold && `Threshold ${Number((100 * row.threshold).toPrecision(3))}%`,
    row.gated === false && "Not gated",
    row.culprits && `Caused by ${row.culprits.map((commit) => commit.slice(0, 7)).join(" and ")}`,
    row.outputs === "same" && "Same outputs",
    row.outputs === "not_compared" && `Outputs not compared: ${row.outputs_note}`,
    row.note,
  ),
  row.explanation && html("p", { class: "prose" }, explanationText(row.explanation)),
  roundsPlot(row),
];

/** The plot, and the table with its filter. @param {Page} page @param {Row[]} rows @param {Child} downloads */
export function rowsPart(page, rows, downloads) {
  const field = searchField(filter);
  const found = html("div");
  const hasCauses = rows.some(({ explanation }) => explanation);
  /** @type {import("./table.js").Column<Row>[]} */
  const columns = [
    { title: "Verdict", cell: (row) => badge(labelOf(row)), key: urgency, kind: "wide" },
    {
      title: "Benchmark",
      cell: (row) => [
        page.benchmarkLink(row),
        row.outputs === "different" && html("div", {}, toned("caution", "outputs differ")),
      ],
      key: (row) => page.title(row),
    },
    {
      title: "Current",
      cell: (row) => amount(row.current, row.unit),
      key: (row) => row.current ?? 0,
      // A phone has no room for both this and the cause.
      kind: hasCauses ? "number amount wide" : "number amount",
    },
    {
      title: "Previous",
      cell: (row) => amount(row.previous, row.unit),
      key: (row) => row.previous ?? 0,
      kind: "number amount wide",
    },
    {
      title: "Change",
      cell: (row) => badge(labelOf(row), change(row.ratio) || labelOf(row)),
      key: (row) => row.ratio ?? 1,
      kind: "number",
    },
    { title: "Interval", cell: (row) => range(row.interval), kind: "number wide" },
  ];
  if (hasCauses) columns.push({ title: "Cause", cell: whyLink });
  const isJudged = rows.some(({ verdict }) => verdict);
  function filter() {
    const matching = rows
      .filter((row) => matches(page.title(row), field.value))
      .sort((a, b) => urgency(a) - urgency(b));
    fill(
      found,
      matching.length === 0
        ? remark(NO_MATCH)
        : isJudged
          ? table(matching, columns, { first: 15, details: { key: keyOf, contents: detailsOf } })
          : table(matching, columns.slice(1, 3)),
    );
  }
  filter();
  const plot = ratioPlot(
    rows,
    (row) => page.title(row),
    (row) => {
      field.value = page.title(row);
      field.dispatchEvent(new Event("input"));
    },
  );
  return section(
    "Benchmarks",
    plot,
    html("div", { class: "controls" }, html("label", {}, "Filter", field), downloads),
    found,
  );
}
