import { fill, html, link, remark } from "../lib/dom.js";
import { table } from "./table.js";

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

/** It keeps itself up to date. @param {Place} place */
export async function queue(place) {
  const element = html("div");
  let shown = "";
  async function update() {
    /** @type {{jobs: Job[]}} */
    const answer = await place.get("jobs", { active: "true", limit: 500 });
    const jobs = answer.jobs.filter((job) => job.kind !== "scan");
    // Redrawing would take the keyboard's place away.
    if (shown === JSON.stringify(jobs) || element.contains(document.activeElement)) return;
    shown = JSON.stringify(jobs);
    jobs.sort((a, b) => Number(b.state === "running") - Number(a.state === "running"));
    fill(
      element,
      jobs.length === 0
        ? remark("Nothing is waiting. A push or a pull request starts a job.")
        : table(
            jobs,
            [
              { title: "Job", cell: (job) => link(place.href(`jobs/${job.id}`), job.id) },
              { title: "For", cell: (job) => [place.subjectLink(job), " ", place.commitLink(job.commit)] },
              { title: "Testbed", cell: (job) => job.testbed, kind: "wide" },
              { title: "State", cell: progressOf },
            ],
            { first: 5 },
          ),
    );
  }
  await update();
  place.every(3, update);
  return element;
}
