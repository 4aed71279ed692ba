import { link } from "../lib/dom.js";
import { amount, badge, change, definitionCaution, toned } from "../lib/format.js";
import { table } from "./table.js";

/** @import { Place } from "../lib/place.js" */
/** @import { Change } from "../lib/types.js" */

/** @type {Record<string, string>} */
const EVIDENCE = { run: "its own run", step: "a lasting step", creep: "a slow creep" };

/** @param {Change} one */
export function sizeBadge({ verdict, ratio, before, confirmed }) {
  const size = change(ratio) || (before > 0 ? "to zero" : "from zero");
  return confirmed ? badge(verdict, size) : toned("caution", size);
}

/** @param {Place} place @param {Change} one @param {number | null} run That of its commit. */
export const evidenceLink = (place, one, run) =>
  link(
    one.kind === "run"
      ? place.verdictHref(run, one.to_commit, one)
      : place.href("compare", {
          previous: one.from_commit,
          current: one.to_commit,
          search: place.title(one),
        }),
    one.confirmed ? EVIDENCE[one.kind] : "a step, still to be confirmed",
  );

/** Those of one commit. @param {Place} place @param {(Change & {run: number | null})[]} changes */
export const changesTable = (place, changes) =>
  table(
    changes,
    [
      { title: "Benchmark", cell: (one) => [place.benchmarkLink(one), definitionCaution(one)] },
      { title: "Before", cell: (one) => amount(one.before, one.unit), kind: "number amount wide" },
      { title: "After", cell: (one) => amount(one.after, one.unit), kind: "number amount" },
      { title: "Change", cell: sizeBadge, kind: "number" },
      { title: "Evidence", cell: (one) => evidenceLink(place, one, one.run), kind: "wide" },
    ],
    { id: `${changes[0].kind} at ${changes[0].to_commit}`, first: 5 },
  );
