import { html, link, refill, remark } from "../lib/dom.js";
import { badge, counted, moment, toned } from "../lib/format.js";
import { queue } from "../parts/queue.js";
import { table } from "../parts/table.js";

/** @import { Place } from "../lib/place.js" */
/** @import { Run } from "../lib/types.js" */

/** A regression that is not gated leaves the verdict as it was, but must not look like good news. @param {Run} run */
const verdictOf = ({ verdict, regressed }) =>
  regressed > 0 && ["improved", "unchanged"].includes(verdict)
    ? toned("caution", "slower, not gated")
    : badge(verdict);

/** @param {Run} run */
function outcomeOf({ regressed, improved, failed, problems, benchmarks, narrowed }) {
  const findings = [
    regressed && `${regressed} regressed`,
    failed && `${failed} failed`,
    improved && `${improved} improved`,
    problems && counted(problems, "error"),
  ].filter(Boolean);
  const size = `${narrowed ? "narrowed to " : ""}${counted(benchmarks, "benchmark")}`;
  return findings.length > 0 ? `${size}: ${findings.join(", ")}` : size;
}

/** @param {Place} place @param {{runs: Run[], next: number | null}} answer */
function listOf(place, { runs, next }) {
  if (runs.length === 0 && place.query.has("before")) return remark("There are no older runs.");
  if (runs.length === 0)
    return remark(
      "There are none. An imported history has values but no runs; a pull request, a push or ",
      html("code", {}, "benchgate record"),
      " makes one.",
    );
  return [
    table(runs, [
      { title: "Report", cell: (run) => link(place.href(`runs/${run.id}`), verdictOf(run)) },
      {
        title: "For",
        cell: (run) => [
          html(
            "div",
            { class: "prose" },
            place.subjectLink(run),
            " ",
            place.commitLink(run.current),
            " ",
            run.subject,
          ),
          html("div", { class: "quiet" }, outcomeOf(run)),
          html("span", { class: "quiet phone" }, moment(run.created_at)),
        ],
      },
      { title: "Testbed", cell: (run) => run.testbed, kind: "wide" },
      { title: "Time", cell: (run) => moment(run.created_at), kind: "wide" },
    ]),
    next && html("p", {}, link(place.href("runs", { before: next }), "Older runs")),
  ];
}

/** @param {Place} place */
export async function runsView(place) {
  const list = html("div");
  const before = place.query.get("before");
  await place.follow(
    () => place.get("runs", { before }),
    (answer) => refill(list, () => listOf(place, answer)),
  );
  return [html("h1", {}, "Runs"), !before && (await queue(place, null)), list];
}
