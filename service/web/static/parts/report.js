import { facts, fill, html, remark, section } from "../lib/dom.js";
import { amount, badge, change, counted, hardware, range } from "../lib/format.js";
import { codeDiff } from "./code_diff.js";
import { heatMaps } from "./heat_map.js";
import { ratioPlot, roundsPlot } from "./ratio_plot.js";
import { table } from "./table.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Place } from "../lib/place.js" */
/** @import { Report, Row } from "../lib/types.js" */

const BY_URGENCY = [
  "failed",
  "regressed",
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
  history: "each benchmark's history",
  sweep: "the other benchmarks of the sweep",
  spread: "the noise within one run",
  threshold: "two bare numbers",
};

/** @param {Row} row */
const urgency = (row) =>
  BY_URGENCY.indexOf(row.verdict ?? "unchanged") - Math.min(0.99, Math.abs(Math.log(row.ratio ?? 1)) / 100);

/** @param {Report} report */
export function headline({ verdict, summary, benchmarks }) {
  if (verdict === "error") return badge(verdict, "Error: nothing could be compared");
  const parts = [
    ["regressed", "regression"],
    ["failed", "failure"],
    ["improved", "improvement"],
  ]
    .filter(([key]) => summary[key] > 0)
    .map(([key, noun]) => counted(summary[key], noun));
  // Such a row could hide a large slowdown, so even an ungated one rules out "No change".
  const unresolved = benchmarks.filter((row) => row.unresolved).length;
  if (unresolved > 0) parts.push(`${unresolved} undecided`);
  const undecided = ["inconclusive", "new", "removed", "skipped"].filter((key) => summary[key] > 0);
  if (parts.length === 0 && (verdict === "incomplete" || summary.unchanged === 0))
    parts.push(...undecided.map((key) => `${summary[key]} ${key}`));
  const total = counted(summary.benchmarks, "benchmark");
  if (summary.benchmarks === 0) return "No suite covers this change";
  return badge(
    verdict,
    `${verdict === "incomplete" ? "Incomplete: " : ""}${parts.join(", ") || "No change"} in ${total}`,
  );
}

/** The plot, and the table with its filter. @param {Place} place @param {Row[]} rows @param {Child} download */
export function rowsPart(place, rows, download) {
  const field = html("input", { type: "search", value: place.query.get("search") });
  const found = html("div");
  /** @param {Row} row */
  const details = (row) => [
    facts(
      row.previous !== undefined && `Previous ${amount(row.previous, row.unit) || "none"}`,
      row.interval && `Interval ${range(row.interval)}`,
      row.basis && `Judged by ${BASES[row.basis]}`,
      row.note,
    ),
    roundsPlot(row),
  ];
  /** @type {import("./table.js").Column<Row>[]} */
  const columns = [
    { title: "Verdict", cell: (row) => badge(row.verdict), key: urgency, kind: "wide" },
    { title: "Benchmark", cell: (row) => place.benchmarkLink(row), key: (row) => place.title(row) },
    {
      title: "Current",
      cell: (row) => amount(row.current, row.unit),
      key: (row) => row.current ?? 0,
      kind: "number",
    },
    {
      title: "Previous",
      cell: (row) => amount(row.previous, row.unit),
      key: (row) => row.previous ?? 0,
      kind: "number wide",
    },
    {
      title: "Change",
      cell: (row) => badge(row.verdict, change(row.ratio) || row.verdict),
      key: (row) => row.ratio ?? 1,
      kind: "number",
    },
    { title: "Interval", cell: (row) => range(row.interval), kind: "number wide" },
  ];
  const isJudged = rows.some(({ verdict }) => verdict);
  function filter() {
    const matching = rows
      .filter((row) => place.title(row).toLowerCase().includes(field.value.toLowerCase()))
      .sort((a, b) => urgency(a) - urgency(b));
    fill(
      found,
      matching.length === 0
        ? remark("No benchmark's name has that. Try a shorter part of it.")
        : isJudged
          ? table(matching, columns, { first: 15, more: details })
          : table(matching, columns.slice(1, 3)),
    );
  }
  field.addEventListener("input", () => {
    place.remember({ search: field.value || null });
    filter();
  });
  filter();
  const plot = ratioPlot(
    rows,
    (row) => place.title(row),
    (row) => {
      field.value = place.title(row);
      field.dispatchEvent(new Event("input"));
    },
  );
  return section(
    "Benchmarks",
    plot,
    html("div", { class: "controls" }, html("label", {}, "Filter", field), download),
    found,
  );
}

/** @param {Place} place @param {Report} report @param {Child} download @param {Child[]} about More facts. */
export function reportPart(place, report, download, ...about) {
  const { summary, testbed, benchmarks, machine_code = [] } = report;
  const sweeps = heatMaps(benchmarks);
  const bases = new Set(benchmarks.filter(({ ratio }) => ratio).map(({ basis }) => BASES[String(basis)]));
  return [
    facts(
      ...about,
      [
        "Current ",
        place.commitLink(report.current.commit),
        ", previous ",
        place.commitLink(report.previous.commit),
      ],
      hardware(testbed) || `Testbed ${testbed.name}`,
      bases.size > 0 && `Judged by ${[...bases].join(", and ")}`,
      ["inconclusive", "new", "removed", "skipped"]
        .filter((key) => summary[key] > 0)
        .map((key) => `${summary[key]} ${key}`)
        .join(", "),
    ),
    report.notes.map((note) => html("p", { class: "note" }, note)),
    report.problems.map(({ suite, side, message, log }) =>
      html(
        "div",
        { class: "note problem" },
        `! ${[suite, side && `${side} side`, message].filter(Boolean).join(": ")}`,
        log && html("pre", { tabindex: 0 }, log),
      ),
    ),
    benchmarks.length > 0 && rowsPart(place, benchmarks, download),
    sweeps.length > 0 && section("Sweeps", sweeps),
    machine_code.length > 0 && section("Machine code", machine_code.map(codeDiff)),
  ];
}
