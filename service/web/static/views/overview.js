import { chooser, facts, fill, folded, grouped, html, link, refill, remark, section } from "../lib/dom.js";
import { badge, counted, date, hardware, toned } from "../lib/format.js";
import { keep, recall } from "../lib/state.js";
import { changesTable } from "../parts/changes.js";
import { queue } from "../parts/queue.js";
import { benchmarkTree } from "../parts/tree.js";

/** @import { Place } from "../lib/place.js" */
/** @import { Change, Commit, Testbed } from "../lib/types.js" */
/** @typedef {Testbed & {latest: Commit | null}} MeasuredTestbed */

const COMMITS_AT_FIRST = 6;

/** @param {Place} place @param {(Change & Commit)[]} changes Of one commit. @param {boolean} open */
function commitChanges(place, changes, open) {
  const [{ to_commit, seen_at, subject, committed_at, kind }] = changes;
  // No one commit is to blame for a creep.
  const cause =
    kind === "creep"
      ? html("em", {}, `Gradually, over many commits up to ${to_commit.slice(0, 7)}`)
      : subject || to_commit.slice(0, 7);
  const counts = [true, false].flatMap((isConfirmed) =>
    Object.entries({ regressed: "worse", improved: "better" }).map(([word, look]) => {
      const { length } = changes.filter(
        ({ verdict, confirmed }) => verdict === word && confirmed === isConfirmed,
      );
      return (
        length > 0 &&
        (isConfirmed
          ? badge(word, `${length} ${word}`)
          : toned("caution", `${length} ${look}, to be confirmed`))
      );
    }),
  );
  const title = html(
    "span",
    { class: "commit" },
    html("span", { class: "counts" }, counts),
    html("span", { class: "subject" }, cause),
    date(committed_at),
  );
  return folded(
    `${to_commit} ${kind === "creep"}`,
    title,
    () => [
      facts(
        ["Commit ", place.commitLink(to_commit)],
        !seen_at && link(place.href(`commits/${to_commit}`), "All its results"),
      ),
      changesTable(place, changes),
    ],
    open,
  );
}

/** @param {Place} place @param {{commits_searched: number, total: number, changes: (Change & Commit)[]}} answer */
function lately(place, { commits_searched, total, changes }) {
  if (commits_searched === 0) return remark("No commit of the default branch has been measured yet.");
  const span = `the last ${counted(commits_searched, "measured commit")}`;
  if (changes.length === 0) return remark(`Nothing got slower or faster in ${span}.`);
  const commits = [
    ...grouped(changes, ({ to_commit, kind }) => `${to_commit} ${kind === "creep"}`).values(),
  ].map((own, i) => commitChanges(place, own, i === 0));
  const shown = recall("all changes") ? Infinity : COMMITS_AT_FIRST;
  const list = html("div", { class: "changes" }, commits.slice(0, shown));
  const button = html("button", { hidden: commits.length <= shown }, `Show all ${commits.length}`);
  button.addEventListener("click", () => {
    keep("all changes", true);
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

/** @param {Place} place @param {MeasuredTestbed[]} testbeds @param {MeasuredTestbed} testbed @param {number} open */
const summary = (place, testbeds, testbed, open) =>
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
    open > 0 && link(place.href("regressions"), badge("regressed", counted(open, "open regression"))),
  );

/** @param {Place} place */
export async function overviewView(place) {
  const [top, bottom] = [html("div"), html("div")];
  /** @type {ReturnType<typeof benchmarkTree> | undefined} */
  let tree;

  /** @param {[{testbeds: MeasuredTestbed[]}, unknown]} answers */
  async function draw([{ testbeds }]) {
    if (testbeds.length === 0) {
      return fill(
        top,
        remark(
          "The default branch has no results yet. Push to it, or bring a history with ",
          html("code", {}, "benchgate import"),
          ". Pull requests' reports are under ",
          link(place.href("runs"), "Runs"),
          ".",
        ),
      );
    }
    const testbed = testbeds.find(({ name }) => name === place.testbed) ?? testbeds[0];
    place.pin(testbed.name);
    tree ??= benchmarkTree(place);
    const [changes, { regressions }] = await Promise.all([
      place.get("changes", { testbed: place.testbed, limit: 1000 }),
      place.get("regressions", { state: "open", testbed: testbed.name, limit: 500 }),
      tree.update(),
    ]);
    refill(top, () => [
      summary(place, testbeds, testbed, regressions.length),
      section("Lately", lately(place, changes)),
    ]);
    if (!bottom.firstChild) fill(bottom, section("Benchmarks", tree.element));
  }

  // These two are cheap to ask for, and one of them changes with every new result.
  const latest = () => Promise.all([place.get("testbeds"), place.get("runs", { limit: 1 })]);
  const [jobs] = await Promise.all([queue(place), place.follow(latest, draw)]);
  return [html("h1", {}, place.repository.name), top, section("Queue", jobs), bottom];
}
