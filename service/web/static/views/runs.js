import { html, link, remark } from "../lib/dom.js";
import { badge, counted, date } from "../lib/format.js";
import { table } from "../parts/table.js";

/** @import { Place } from "../lib/place.js" */
/** @import { Run } from "../lib/types.js" */

/** @param {Place} place */
export async function runsView(place) {
  /** @type {{runs: Run[], next: number | null}} */
  const { runs, next } = await place.get("runs", { before: place.query.get("before") });
  /** @param {Run} run */
  const outcome = ({ regressed, improved, benchmarks }) =>
    [
      regressed && `${regressed} regressed`,
      improved && `${improved} improved`,
      counted(benchmarks, "benchmark"),
    ]
      .filter(Boolean)
      .join(", ");
  return [
    html("h1", {}, "Runs"),
    runs.length === 0
      ? remark(
          "There are none. An imported history has values but no runs; a pull request, a push or ",
          html("code", {}, "benchgate record"),
          " makes one.",
        )
      : table(runs, [
          { title: "Report", cell: (run) => link(place.href(`runs/${run.id}`), badge(run.verdict)) },
          { title: "For", cell: (run) => [place.subjectLink(run), " ", place.commitLink(run.current)] },
          { title: "Outcome", cell: outcome, kind: "wide" },
          { title: "Testbed", cell: (run) => run.testbed, kind: "wide" },
          { title: "Date", cell: (run) => date(run.created_at) },
        ]),
    next && html("p", {}, link(place.href("runs", { before: next }), "Older runs")),
  ];
}
