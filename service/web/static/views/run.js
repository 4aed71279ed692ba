import { facts, fill, folded, html, link, refill, remark, section } from "../lib/dom.js";
import { amount, date, hardware, moment } from "../lib/format.js";
import { changesTable } from "../parts/changes.js";
import { progressOf } from "../parts/queue.js";
import { headline, reportPart } from "../parts/report.js";
import { rowsPart } from "../parts/rows.js";
import { whyView } from "../parts/why.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Place } from "../lib/place.js" */
/** @import { Benchmark, Change, Commit, Job, Outcome, Run, Testbed } from "../lib/types.js" */

const SHOWN_LOG_BYTES = 200_000;
const SHOWN_OPTIONS = 4;

/** @param {Job} job */
function narrowing({ kind, suites, filters }) {
  const options = [...suites.map((one) => `--suite ${one}`), ...filters.map((one) => `--filter ${one}`)];
  const what = { bisect: "a step of a bisect", scheduled: "a scheduled run" }[kind] ?? "a narrowed run";
  return (
    options.length > 0 &&
    html(
      "p",
      { class: "note caution" },
      `This is ${what}, which does not decide the check. It measures only `,
      html("code", {}, options.slice(0, SHOWN_OPTIONS).join(" ")),
      options.length > SHOWN_OPTIONS && ` and ${options.length - SHOWN_OPTIONS} more`,
      ".",
    )
  );
}

/** @param {Place} place @param {number} job @param {{name: string, bytes: number}[]} logs */
function logsOf(place, job, logs) {
  return logs.map(({ name, bytes }) =>
    folded(name, [html("span", { class: "name" }, name), ` ${amount(bytes, "B")}`], async () => {
      const response = await place.fetch(`jobs/${job}/logs/${encodeURIComponent(name)}`);
      const text = await response.text();
      return [
        text.length > SHOWN_LOG_BYTES && remark("This is its end. ", link(response.url, "The whole log")),
        html("pre", { tabindex: 0 }, text.slice(-SHOWN_LOG_BYTES)),
      ];
    }),
  );
}

/** A commit's summary, which outlasts its report. @param {Place} place @param {string} id @returns {Promise<Child>} */
export async function commitView(place, id) {
  const query = { testbed: place.testbed };
  /** @type {Commit & {testbed: Testbed, benchmarks: (Benchmark & Outcome & {value: number})[]}} */
  const commit = await place.get(`commits/${id}`, query);
  place.pin(commit.testbed.name);
  /** @type {{changes: (Change & Commit)[]}} */
  const recent = await place.get("changes", { testbed: place.testbed, commit: commit.commit, limit: 5000 });
  // A run's own verdicts are in the table of benchmarks.
  const steps = recent.changes.filter(({ kind, seen_at }) => kind === "step" || seen_at);
  const rows = commit.benchmarks.map((one) => ({
    ...one,
    current: one.value,
    previous: one.ratio ? one.value / one.ratio : null,
  }));
  return [
    html("h1", {}, commit.subject || id.slice(0, 7)),
    facts(
      place.commitLink(commit.commit),
      date(commit.committed_at),
      hardware(commit.testbed) || `Testbed ${commit.testbed.name}`,
      commit.run && link(place.href(`runs/${commit.run}`), "Its latest run"),
      link(place.href("compare", { current: commit.commit }), "Compare with another commit"),
    ),
    steps.length > 0 && section("Steps at this commit", changesTable(place, steps)),
    rowsPart(place, rows, place.download(`commits/${id}`, query)),
  ];
}

/** @param {Place} place @param {string} id @returns {Promise<Child>} */
export async function runView(place, id) {
  /** @type {Run} */
  const run = await place.get(`runs/${id}`);
  place.testbed = run.testbed;
  if (!run.has_report)
    return [
      remark("This run's report has been pruned. Its commit's summary remains."),
      ...[await commitView(place, run.current)].flat(2),
    ];
  /** @type {[import("../lib/types.js").Report, HTMLElement[], Job | null]} */
  const [report, logs, job] = await Promise.all([
    place.get(`runs/${id}/report`, { wording: "true" }),
    run.job ? place.get(`jobs/${run.job}/logs`).then(({ logs }) => logsOf(place, Number(run.job), logs)) : [],
    run.job && place.get(`jobs/${run.job}`),
  ]);
  const downloads = ["csv", "html"].map((format) => place.download(`runs/${id}/report`, {}, format));
  return (
    whyView(place, report) ?? [
      html("h1", {}, headline(report)),
      job && narrowing(job),
      job?.accepted &&
        html("p", { class: "note" }, `✓ Accepted by ${job.accepted.by}: ${job.accepted.reason}`),
      ...reportPart(
        place,
        report,
        downloads,
        run.subject && html("strong", {}, run.subject),
        place.subjectLink(run),
        moment(run.created_at),
      ),
      logs.length > 0 && section("Logs", logs),
    ]
  );
}

/** Its progress while it runs, and then its report. @param {Place} place @param {string} id */
export async function jobView(place, id) {
  /** @type {Job} */
  const first = await place.get(`jobs/${id}`);
  if (first.run) return runView(place, String(first.run));
  const progress = html("p", { class: "note", role: "status" });
  const [outlook, logs] = [html("div"), html("div")];
  let logNames = "";
  /** @type {Map<string, HTMLElement>} */
  const drawnLogs = new Map();
  /** @param {[Job, {logs: {name: string, bytes: number}[]}]} answers */
  function draw([job, { logs: listed }]) {
    const hasEnded = ["done", "cancelled", "failed"].includes(job.state);
    if (job.run) {
      location.replace(place.href(`runs/${job.run}`));
      return false;
    }
    if (progress.textContent !== progressOf(job)) fill(progress, progressOf(job));
    refill(outlook, () =>
      hasEnded
        ? remark(
            "This job has ended without a report. See ",
            link(place.href("runs"), "the runs"),
            " for a later one.",
          )
        : html("p", { class: "quiet promise" }, "The report will take this page's place."),
    );
    const names = JSON.stringify([hasEnded, listed]);
    const none = hasEnded ? "It left no logs." : "Each command's log shows here when it ends.";
    /** Redrawing a log that has not changed would lose the reader's place in it. @param {{name: string, bytes: number}} log */
    const elementOf = (log) => {
      const key = JSON.stringify(log);
      if (!drawnLogs.has(key)) drawnLogs.set(key, logsOf(place, job.id, [log])[0]);
      return drawnLogs.get(key);
    };
    if (names !== logNames) refill(logs, () => (listed.length > 0 ? listed.map(elementOf) : remark(none)));
    logNames = names;
    return !hasEnded;
  }
  await place.follow(() => Promise.all([place.get(`jobs/${id}`), place.get(`jobs/${id}/logs`)]), draw, 1);
  return [
    html("h1", {}, `Job ${first.id}`),
    facts(place.subjectLink(first), place.commitLink(first.commit), first.testbed),
    narrowing(first),
    progress,
    outlook,
    section("Logs", logs),
  ];
}
