import { facts, fill, html, remark, section } from "../lib/dom.js";
import { amount, badge, change, keyOf, range, toned } from "../lib/format.js";
import { NO_MATCH, matches, searchField } from "../lib/search.js";
import { joinMetrics } from "./metrics.js";
import { ratioPlot, roundsPlot } from "./ratio_plot.js";
import { table } from "./table.js";
import { explanationText, whyLink } from "./why.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Page } from "../lib/page.js" */
/** @import { Row } from "../lib/types.js" */
/** @import { Joined } from "./metrics.js" */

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

const REFUSALS = ["outputs_differ", "work_escapes_timer", "no_gpu_work", "gain_not_seen"];

/** @param {Row} row */
const isRefused = ({ reason = "" }) => REFUSALS.includes(reason);

/** @param {Row} row */
function labelOf(row) {
  if (isRefused(row)) return "refused";
  return row.suspected && row.verdict === "inconclusive" ? "unconfirmed" : row.verdict;
}

/** A row that was left undecided on purpose counts as unchanged. @param {Row} row */
function ownUrgency(row) {
  const isCalm = row.verdict === "inconclusive" && ["launch_bound", "same_work"].includes(row.reason ?? "");
  return (
    Math.min(
      BY_URGENCY.indexOf(row.suspected ? "unconfirmed" : isCalm ? "unchanged" : (row.verdict ?? "unchanged")),
      row.outputs === "different" || isRefused(row) ? BY_URGENCY.indexOf("improved") : Infinity,
    ) - Math.min(0.99, Math.abs(Math.log(row.ratio ?? 1)) / 100)
  );
}

/** Of its two times, the one that decides. @param {Joined} row @returns {Row} */
const decisive = (row) =>
  row.gpu && Math.ceil(ownUrgency(row.gpu)) <= Math.ceil(ownUrgency(row)) ? row.gpu : row;

/** @param {Joined} row */
const urgency = (row) => ownUrgency(decisive(row));

/** @param {Row} row */
const changeBadge = (row) => badge(labelOf(row), change(row.ratio) || labelOf(row));

/** @param {Joined} row */
const figuresOf = (row) => [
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
    row.memory && `Peak memory ${amount(row.memory.current, row.memory.unit)}`,
    row.note,
  ),
  row.explanation && html("p", { class: "prose" }, explanationText(row.explanation)),
  roundsPlot(row),
];

/** @param {Joined} row */
const detailsOf = (row) => [
  ...figuresOf(row),
  ...(row.gpu
    ? [
        html("p", {}, html("strong", {}, `On the GPU: ${amount(row.gpu.current, row.gpu.unit)}`)),
        ...figuresOf(row.gpu),
      ]
    : []),
];

/** The plot, and the table with its filter. @param {Page} page @param {Row[]} rows @param {Child} downloads */
export function rowsPart(page, rows, downloads) {
  const field = searchField(filter);
  const found = html("div");
  const hasCauses = rows.some(({ explanation }) => explanation);
  /** @type {import("./table.js").Column<Joined>[]} */
  const columns = [
    { title: "Verdict", cell: (row) => badge(labelOf(decisive(row))), key: urgency, kind: "wide" },
    {
      title: "Benchmark",
      cell: (row) => [
        page.benchmarkLink(row),
        row.outputs === "different" && html("div", {}, toned("caution", "outputs differ")),
        row.outputs !== "different" && isRefused(row) && html("div", {}, toned("caution", "no gain")),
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
      cell: changeBadge,
      key: (row) => row.ratio ?? 1,
      kind: "number",
    },
  ];
  const isJudged = rows.some(({ verdict }) => verdict);
  /** @type {Joined[]} */
  const shown = isJudged ? joinMetrics(rows) : rows;
  if (shown.some(({ gpu }) => gpu)) {
    columns.push({
      title: "GPU",
      cell: ({ gpu }) =>
        gpu && [html("span", { class: "wide" }, `${amount(gpu.current, gpu.unit)} `), changeBadge(gpu)],
      key: ({ gpu }) => gpu?.ratio ?? 1,
      kind: "number",
    });
  } else {
    // With two times there is no room for it, but the details have both intervals.
    columns.push({ title: "Interval", cell: (row) => range(row.interval), kind: "number wide" });
  }
  if (hasCauses) columns.push({ title: "Cause", cell: (row) => whyLink(decisive(row)) });
  function filter() {
    const matching = shown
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
      field.value = page.title(
        row.metric === "gpu_time" || row.metric === "peak_memory" ? { ...row, metric: "time" } : row,
      );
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
