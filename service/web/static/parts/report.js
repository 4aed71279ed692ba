import { facts, html, remark, section } from "../lib/dom.js";
import { toned } from "../lib/format.js";
import { codeDiff } from "./code_diff.js";
import { heatMaps } from "./heat_map.js";
import { rowsPart } from "./rows.js";
import { whySummary } from "./why.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Page } from "../lib/page.js" */
/** @import { Report } from "../lib/types.js" */

/** The comment's own words and colour. @param {Report} report */
export const headline = ({ wording }) =>
  toned(wording.tone, wording.headline[0].toUpperCase() + wording.headline.slice(1));

/** @param {Page} page @param {Report} report @param {"previous" | "current"} side */
function revision(page, report, side) {
  const { commit, modified } = report[side];
  return commit && !modified ? page.commitLink(commit) : html("code", {}, report.wording[side]);
}

/** @param {Report} report */
function notices({ wording, notes, problems, shard }) {
  return [
    wording.acceptance && html("p", { class: "note" }, wording.acceptance),
    shard &&
      html(
        "p",
        { class: "note caution" },
        `This is shard ${shard.index} of ${shard.count}, so it has only some of the suites.`,
      ),
    ...problems.map(({ log }, i) =>
      html(
        "div",
        { class: "note problem" },
        `! ${wording.problems[i]}`,
        log && html("pre", { tabindex: 0 }, log),
      ),
    ),
    ...wording.differences.map((sentence) => html("p", { class: "note caution" }, sentence)),
    ...notes.map((note) => html("p", { class: "note" }, note)),
    wording.renames &&
      html(
        "div",
        { class: "note" },
        "If benchmarks were renamed, add this to ",
        html("code", {}, "benchgate.toml"),
        " to compare them:",
        html("pre", { tabindex: 0 }, wording.renames),
      ),
  ];
}

/** @param {Page} page @param {Report} report @param {Child} downloads @param {Child[]} about More facts. */
export function reportPart(page, report, downloads, ...about) {
  const { wording, benchmarks, machine_code = [] } = report;
  const sweeps = heatMaps(benchmarks);
  const code = machine_code.filter(({ no_gpu_code }) => !no_gpu_code);
  return [
    facts(
      ...about,
      ["Current ", revision(page, report, "current"), ", previous ", revision(page, report, "previous")],
      ...wording.context,
      wording.undecided,
    ),
    notices(report),
    wording.sweeps.map((sentence) => html("p", { class: "prose" }, sentence)),
    whySummary(page, report),
    benchmarks.length > 0 && rowsPart(page, benchmarks, downloads),
    sweeps.length > 0 && section("Sweeps", sweeps),
    code.length > 0 &&
      section("Machine code", wording.machine_code && remark(wording.machine_code), code.map(codeDiff)),
  ];
}
