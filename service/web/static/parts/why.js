import { facts, html, link, remark, section, wrapping } from "../lib/dom.js";
import { amount, badge, change, counted, keyOf } from "../lib/format.js";
import { addressWith, currentQuery } from "../lib/state.js";
import { kernelDiff } from "./code_diff.js";
import { table } from "./table.js";
import { timeline } from "./timeline.js";

/** @import { Query } from "../lib/api.js" */
/** @import { Page } from "../lib/page.js" */
/** @import { Activity, BenchmarkId, Explanation, Launch, Report, Row } from "../lib/types.js" */

const SIDES = /** @type {const} */ (["previous", "current"]);

/** Without the ones at its end. @param {number[]} sizes */
const dimensions = (sizes) => sizes.join(" × ").replace(/( × 1)+$/, "");

/** @type {[string, (launch: Launch) => string][]} */
const LAUNCH_PARAMETERS = [
  ["Grid", ({ grid }) => dimensions(grid)],
  ["Block", ({ block }) => dimensions(block)],
  ["Registers", ({ registers }) => String(registers)],
  ["Shared memory", ({ shared_bytes }) => `${shared_bytes.toLocaleString("en")}\u00a0B`],
  ["Local memory", ({ local_bytes }) => `${local_bytes.toLocaleString("en")}\u00a0B`],
];

/** What turns a report's address into that of a row's explanation. @param {BenchmarkId} id @returns {Query} */
export const whyQuery = ({ name, suite, metric }) => ({ why: name, suite, metric });

/** Whether its page would hold more than its sentence. @param {Row} row */
const hasEvidence = ({ explanation }) => Boolean(explanation?.activities?.length || explanation?.kernel);

/** @param {Row} row */
export const whyLink = (row) =>
  hasEvidence(row) && html("a", { class: "why", href: addressWith(whyQuery(row)) }, "Why");

/** Backticks mark a kernel's name. @param {Explanation} explanation */
export const explanationText = ({ text }) =>
  text.split("`").map((part, i) => (i % 2 ? html("code", {}, part) : part));

/** The causes that the comment gives, for the top of a report. @param {Page} page @param {Report} report */
export function whySummary(page, { benchmarks, wording }) {
  const paragraphs = wording.causes.map((cause) => {
    const row = benchmarks.find((one) => keyOf(one) === keyOf(cause));
    return (
      row?.explanation &&
      html(
        "div",
        { class: "reason" },
        facts(
          badge(row.verdict, change(row.ratio) || row.verdict),
          hasEvidence(row)
            ? html("a", { class: "name", href: addressWith(whyQuery(row)) }, wrapping(page.title(row)))
            : page.benchmarkLink(row),
          cause.others > 0 && `and ${cause.others} more`,
        ),
        html("p", { class: "prose" }, explanationText(row.explanation)),
      )
    );
  });
  return paragraphs.length > 0 && section("Why", paragraphs);
}

/** @param {Activity} activity */
const timeAdded = ({ previous, current }) => (current?.time_ns ?? 0) - (previous?.time_ns ?? 0);

/** @param {Activity[]} activities */
function pairedBars(activities) {
  const longest = Math.max(...activities.flatMap((one) => SIDES.map((side) => one[side]?.time_ns ?? 0))) || 1;
  /** @param {Activity} activity @param {"previous" | "current"} side */
  function bar(activity, side) {
    const { count = 0, time_ns = 0, bytes = 0 } = activity[side] ?? {};
    const length = html("span", { class: `bar ${side}` });
    length.style.width = `${(100 * time_ns) / longest}%`;
    const times = `${Number(count.toPrecision(count < 100 ? 3 : 12))}×`;
    const figures = count > 0 ? [amount(time_ns, "ns"), times, bytes > 0 && amount(bytes, "B")] : ["none"];
    return [
      html("span", { class: "quiet" }, side),
      html("span", {}, length),
      html("span", { class: "figures" }, figures.filter(Boolean).join(", ")),
    ];
  }
  const items = activities.map((activity) => {
    const added = timeAdded(activity);
    return html(
      "li",
      {},
      html(
        "div",
        { class: "activity" },
        html("span", { class: "name", title: activity.name }, activity.short_name),
        html("span", { class: "quiet" }, activity.kind),
        html(
          "strong",
          { class: "number" },
          added < 0 ? "−" : added > 0 && "+",
          amount(Math.abs(added), "ns"),
        ),
      ),
      html(
        "div",
        { class: "bars" },
        SIDES.map((side) => bar(activity, side)),
      ),
    );
  });
  return html("ol", { class: "activities" }, items);
}

/** @param {string} title @param {[string, string, string][]} lines Each has a name, and both sides' values. */
const sideBySide = (title, lines) =>
  html(
    "div",
    { class: "narrow" },
    table(lines, [
      { title, cell: ([name]) => name },
      { title: "Previous", cell: ([, previous]) => previous, kind: "number" },
      {
        title: "Current",
        cell: ([, previous, current]) => (previous === current ? current : html("strong", {}, current)),
        kind: "number",
      },
    ]),
  );

/** @param {Report} report @param {Row} row @param {Explanation} explanation */
function evidence(
  { machine_code = [] },
  row,
  { activities = [], launch, counters = [], kernel, profile_command },
) {
  const diffs = machine_code
    .filter(({ suites }) => !suites || suites.includes(row.suite))
    .flatMap(({ kernels }) => kernels.filter(({ name }) => name === kernel));
  /** @param {number | null} value @param {string} unit */
  const figure = (value, unit) => (value === null ? "none" : amount(value, unit).trim());
  return [
    activities.length > 0 &&
      section(
        "Kernels, copies and waits",
        remark(
          "For one iteration. The cause comes first, then the GPU's work by the time that it added, and then the host's calls. Time during which several kernels overlap counts for the one that started first. A wait includes the work that it waits for.",
        ),
        pairedBars(activities),
      ),
    launch &&
      section(
        "Launch",
        kernel && html("p", { class: "name quiet" }, kernel),
        sideBySide(
          "Parameter",
          LAUNCH_PARAMETERS.map(([name, text]) => [
            name,
            launch.previous ? text(launch.previous) : "none",
            launch.current ? text(launch.current) : "none",
          ]),
        ),
      ),
    counters.length > 0 &&
      section(
        "Counters",
        sideBySide(
          "Counter",
          counters.map(({ name, unit, previous, current }) => [
            name,
            figure(previous, unit),
            figure(current, unit),
          ]),
        ),
      ),
    kernel &&
      section(
        "Machine code",
        diffs.length > 0 ? diffs.map(kernelDiff) : remark("The report has no diff of this kernel."),
      ),
    profile_command && section("To look further", html("pre", { tabindex: 0 }, profile_command)),
  ];
}

/** One row's explanation, if the address asks for one. @param {Page} page @param {Report} report */
export function whyView(page, report) {
  const query = currentQuery();
  const name = query.get("why");
  if (name === null) return null;
  const wanted = keyOf({ name, suite: query.get("suite") ?? "", metric: query.get("metric") ?? "time" });
  const row = report.benchmarks.find((one) => keyOf(one) === wanted);
  const back = link(addressWith({ why: null, suite: null, metric: null }), "The whole report");
  const title = html(
    "h1",
    {},
    "Why ",
    html("span", { class: "name" }, wrapping(row ? page.title(row) : name)),
    " changed",
  );
  if (!row?.explanation)
    return [title, remark("This report has no explanation for that benchmark."), facts(back)];

  return [
    title,
    facts(
      badge(row.verdict, `${row.verdict} ${change(row.ratio)}`),
      `${amount(row.previous, row.unit)} → ${amount(row.current, row.unit)}`,
      row.samples?.current.length &&
        row.basis === "paired" &&
        counted(row.samples.current.length, "paired round"),
      back,
    ),
    html("p", { class: "note" }, explanationText(row.explanation)),
    timeline(row.explanation),
    ...evidence(report, row, row.explanation),
  ];
}
