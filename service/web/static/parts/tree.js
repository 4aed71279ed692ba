import { fill, folded, grouped, html, refill, remark, svg } from "../lib/dom.js";
import { amount, byName, median } from "../lib/format.js";
import { NO_MATCH, searchField } from "../lib/search.js";

/** @import { Place } from "../lib/place.js" */
/** @import { Listed } from "../lib/types.js" */
/** @typedef {{benchmark: Listed, path: string[]}} Entry */

const OPEN_UP_TO = 300;

/** @param {Listed} benchmark */
function sparkline({ trend: values, unit }) {
  if (values.length < 2) return html("span");
  const [low, high] = [Math.min(...values), Math.max(...values)];
  // At least a tenth from bottom to top, so that a steady benchmark looks steady.
  const height = Math.max(high - low, Math.abs(high) / 10) || 1;
  const points = values.map(
    (value, i) => `${(100 * i) / (values.length - 1)},${11 - (20 * (value - (low + high) / 2)) / height}`,
  );
  const label = `The last ${values.length} values: median ${amount(median(values), unit)}, latest ${amount(values.at(-1), unit)}`;
  return svg(
    "svg",
    { class: "spark", viewBox: "0 0 100 22", preserveAspectRatio: "none", role: "img" },
    svg("title", {}, label),
    svg("polyline", { points: points.join(" ") }),
  );
}

/** @param {Place} place @param {Entry[]} entries @param {number} depth @param {boolean} open @returns {HTMLElement} */
function branch(place, entries, depth, open) {
  const groups = grouped(entries, ({ path }) => path[depth] + (path.length > depth + 1 ? "/" : ""));
  const items = [...groups].flatMap(([name, members]) => {
    if (members.length > 1 && name.endsWith("/")) {
      const title = [
        html("span", { class: "name" }, name),
        html("span", { class: "quiet" }, ` ${members.length}`),
      ];
      return html(
        "li",
        {},
        folded(
          members[0].path.slice(0, depth + 1).join("/"),
          title,
          () => branch(place, members, depth + 1, open),
          open || groups.size === 1,
        ),
      );
    }
    return members.map(({ benchmark, path }) =>
      html(
        "li",
        { class: "leaf" },
        place.benchmarkLink(benchmark, path.slice(depth).join("/")),
        sparkline(benchmark),
        html("span", { class: "number amount" }, amount(benchmark.value, benchmark.unit)),
      ),
    );
  });
  return html("ul", { class: "tree" }, items);
}

/** Its `update` fills it. @param {Place} place */
export function benchmarkTree(place) {
  const found = html("div");
  const field = searchField(() => search().catch((error) => fill(found, remark(error.message))));

  async function search() {
    const text = field.value;
    /** @type {{benchmarks: Listed[], next: number | null}} */
    const { benchmarks, next } = await place.get("benchmarks", {
      testbed: place.testbed,
      search: text,
      limit: 2000,
    });
    if (text !== field.value) return;
    const entries = benchmarks.map((benchmark) => ({ benchmark, path: place.title(benchmark).split("/") }));
    entries.sort((a, b) => byName(a.path.join("/"), b.path.join("/")));
    const retired = entries.filter(({ benchmark }) => benchmark.value === null);
    /** @param {Entry[]} some */
    const tree = (some) => branch(place, some, 0, some.length <= OPEN_UP_TO);
    refill(found, () => [
      next && remark(`These are only ${benchmarks.length} of them. Search for the others.`),
      entries.length === 0 && remark(NO_MATCH),
      tree(entries.filter(({ benchmark }) => benchmark.value !== null)),
      retired.length > 0 &&
        folded(
          "retired",
          `${retired.length} not measured lately`,
          () => tree(retired),
          retired.length === entries.length,
        ),
    ]);
  }

  const download = place.download("benchmarks", { testbed: place.testbed, limit: 5000 });
  const controls = html("div", { class: "controls" }, html("label", {}, "Search", field), download);
  return { element: html("div", {}, controls, found), update: search };
}
