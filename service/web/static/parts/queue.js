import { html, link, refill, remark } from "../lib/dom.js";
import { table } from "./table.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Place } from "../lib/place.js" */
/** @import { Job } from "../lib/types.js" */

/** @type {Record<string, string>} */
const STATES = {
  draft: "Waiting until it is ready for review",
  unapproved: "Waiting for approval",
  queued: "Queued",
  running: "Starting",
  cancelled: "Cancelled",
  failed: "Failed",
  done: "Done",
};

/** @param {Job} job */
export const progressOf = (job) => job.progress ?? STATES[job.state] + (job.detail ? `: ${job.detail}` : "");

/** @param {Place} place @param {Job[]} jobs */
function listOf(place, jobs) {
  return table(
    jobs.toSorted((a, b) => Number(b.state === "running") - Number(a.state === "running")),
    [
      { title: "Job", cell: (job) => link(place.href(`jobs/${job.id}`), job.id) },
      { title: "For", cell: (job) => [place.subjectLink(job), " ", place.commitLink(job.commit)] },
      { title: "Testbed", cell: (job) => job.testbed, kind: "wide" },
      { title: "State", cell: progressOf },
    ],
    { first: 5 },
  );
}

/** It keeps itself up to date. @param {Place} place @param {Child} whenIdle */
export async function queue(
  place,
  whenIdle = remark("Nothing is waiting. A push or a pull request starts a job."),
) {
  const element = html("div");
  await place.follow(
    () => place.get("jobs", { active: "true", limit: 500 }),
    (/** @type {{jobs: Job[]}} */ { jobs }) =>
      refill(element, () => {
        const measuring = jobs.filter(({ kind }) => kind !== "scan");
        return measuring.length > 0 ? listOf(place, measuring) : whenIdle;
      }),
  );
  return element;
}
