import { chooser, facts, fill, folded, grouped, html, link, remark, section } from "../lib/dom.js";
import { amount, badge, change, counted, date, hardware } from "../lib/format.js";
import { queue } from "../parts/queue.js";
import { table } from "../parts/table.js";
import { benchmarkTree } from "../parts/tree.js";

/** @import { Place } from "../lib/place.js" */
/** @import { Change, Commit, Testbed } from "../lib/types.js" */

const COMMITS_AT_FIRST = 6;

/** @type {Record<string, string>} */
const EVIDENCE = { run: "its own run", step: "a lasting step", creep: "a slow creep" };

/** @param {Place} place @param {(Change & Commit)[]} changes Of one commit. @param {boolean} open */
function commitChanges(place, changes, open) {
  const [{ to_commit, subject, committed_at, run, kind }] = changes;
  // No one commit is to blame for a creep.
  const cause =
    kind === "creep"
      ? html("em", {}, `Gradually, over many commits up to ${to_commit.slice(0, 7)}`)
      : subject || to_commit.slice(0, 7);
  const counts = [...grouped(changes, ({ verdict }) => verdict)]
    .sort()
    .reverse()
    .map(([verdict, { length }]) => badge(verdict, `${length} ${verdict}`));
  const title = html(
    "span",
    { class: "commit" },
    html("span", { class: "counts" }, counts),
    html("span", { class: "subject" }, cause),
    date(committed_at),
  );
  /** @param {Change} one */
  const evidence = (one) =>
    link(
      one.kind === "run"
        ? place.verdictHref(run, to_commit, one)
        : place.href("compare", { previous: one.from_commit, current: to_commit }),
      EVIDENCE[one.kind],
    );
  return folded(
    title,
    () => [
      facts(
        ["Commit ", place.commitLink(to_commit)],
        link(place.href(`commits/${to_commit}`), "All its results"),
      ),
      table(
        changes,
        [
          { title: "Benchmark", cell: (one) => place.benchmarkLink(one) },
          { title: "Before", cell: (one) => amount(one.before, one.unit), kind: "number wide" },
          { title: "After", cell: (one) => amount(one.after, one.unit), kind: "number" },
          {
            title: "Change",
            cell: (one) => badge(one.verdict, change(one.ratio) || one.verdict),
            kind: "number",
          },
          { title: "Evidence", cell: evidence, kind: "wide" },
        ],
        { first: 5 },
      ),
    ],
    open,
  );
}

/** @param {Place} place */
async function lately(place) {
  /** @type {{commits_searched: number, total: number, changes: (Change & Commit)[]}} */
  const { commits_searched, total, changes } = await place.get("changes", {
    testbed: place.testbed,
    limit: 1000,
  });
  if (commits_searched === 0) return remark("No commit of the default branch has been measured yet.");
  const span = `the last ${counted(commits_searched, "measured commit")}`;
  if (changes.length === 0) return remark(`Nothing got slower or faster in ${span}.`);
  const commits = [
    ...grouped(changes, ({ to_commit, kind }) => `${to_commit} ${kind === "creep"}`).values(),
  ].map((own, i) => commitChanges(place, own, i === 0));
  const list = html("div", { class: "changes" }, commits.slice(0, COMMITS_AT_FIRST));
  const button = html("button", { hidden: commits.length <= COMMITS_AT_FIRST }, `Show all ${commits.length}`);
  button.addEventListener("click", () => {
    fill(list, commits);
    button.hidden = true;
    commits[COMMITS_AT_FIRST].querySelector("summary")?.focus();
  });
  const count = (changes.length < total ? `The latest ${changes.length} of ` : "") + counted(total, "change");
  return [
    facts(`${count} in ${span}`, place.download("changes", { testbed: place.testbed, limit: 5000 })),
    list,
    button,
  ];
}

/** @param {Place} place */
export async function overviewView(place) {
  /** @type {[{testbeds: (Testbed & {latest: Commit | null})[]}, HTMLElement]} */
  const [{ testbeds }, jobs] = await Promise.all([place.get("testbeds"), queue(place)]);
  const title = html("h1", {}, place.repository.name);
  if (testbeds.length === 0) {
    const advice = remark(
      "The default branch has no results yet. Push to it, or bring a history with ",
      html("code", {}, "benchgate import"),
      ". Pull requests' reports are under ",
      link(place.href("runs"), "Runs"),
      ".",
    );
    return [title, advice, section("Queue", jobs)];
  }
  const testbed = testbeds.find(({ name }) => name === place.testbed) ?? testbeds[0];
  if (testbeds.length > 1) place.pin(testbed.name);
  const [changes, tree] = await Promise.all([lately(place), benchmarkTree(place)]);
  return [
    title,
    facts(
      testbeds.length > 1
        ? chooser(
            "Testbed",
            testbeds.map(({ name }) => name),
            testbed.name,
            (name) => place.go({ testbed: name }),
          )
        : `Testbed ${testbed.name}`,
      hardware(testbed),
      testbed.latest && [
        "Latest ",
        place.commitLink(testbed.latest.commit),
        " of ",
        date(testbed.latest.committed_at),
      ],
    ),
    section("Lately", changes),
    section("Queue", jobs),
    section("Benchmarks", tree),
  ];
}
