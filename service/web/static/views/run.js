import { facts, fill, folded, html, link, remark, section } from "../lib/dom.js";
import { amount, date, hardware } from "../lib/format.js";
import { progressOf } from "../parts/queue.js";
import { headline, reportPart, rowsPart } from "../parts/report.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Place } from "../lib/place.js" */
/** @import { Benchmark, Commit, Job, Outcome, Run, Testbed } from "../lib/types.js" */

const SHOWN_LOG_BYTES = 200_000;

/** @param {Place} place @param {number} job */
async function logsOf(place, job) {
  /** @type {{logs: {name: string, bytes: number}[]}} */
  const { logs } = await place.get(`jobs/${job}/logs`);
  return logs.map(({ name, bytes }) =>
    folded([html("span", { class: "name" }, name), ` ${amount(bytes, "B")}`], async () => {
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
    place.get(`runs/${id}/report`),
    run.job ? logsOf(place, run.job) : [],
    run.job && place.get(`jobs/${run.job}`),
  ]);
  return [
    html("h1", {}, headline(report)),
    job?.accepted && html("p", { class: "note" }, `✓ Accepted by ${job.accepted.by}: ${job.accepted.reason}`),
    ...reportPart(
      place,
      report,
      place.download(`runs/${id}/report`, {}),
      place.subjectLink(run),
      date(run.created_at),
    ),
    logs.length > 0 && section("Logs", logs),
  ];
}

/** Its progress while it runs, and then its report. @param {Place} place @param {string} id */
export async function jobView(place, id) {
  /** @type {Job} */
  let job = await place.get(`jobs/${id}`);
  if (job.run) return runView(place, String(job.run));
  const progress = html("p", { class: "note", role: "status" }, progressOf(job));
  const logs = html("div");
  const isActive = () => !["done", "cancelled", "failed"].includes(job.state);
  const showLogs = async () => {
    const now = await logsOf(place, job.id);
    if (now.length !== logs.querySelectorAll("details").length || !logs.firstChild)
      fill(logs, now.length > 0 ? now : remark("Each command's log shows here when it ends."));
  };
  await showLogs();
  place.every(1, async () => {
    if (!isActive()) return;
    job = await place.get(`jobs/${id}`);
    if (job.run) return location.replace(place.href(`runs/${job.run}`));
    if (progress.textContent !== progressOf(job)) fill(progress, progressOf(job));
    await showLogs();
  });
  return [
    html("h1", {}, `Job ${job.id}`),
    facts(place.subjectLink(job), place.commitLink(job.commit), job.testbed),
    progress,
    isActive()
      ? remark("The report will take this page's place.")
      : remark("See ", link(place.href("runs"), "the runs"), " for a later one."),
    section("Logs", logs),
  ];
}
