import { html, remark, section } from "../lib/dom.js";
import { amount } from "../lib/format.js";

/** @import { Activity, Explanation, Piece } from "../lib/types.js" */

const SIDES = /** @type {const} */ (["previous", "current"]);
const COLOURS = 4;

/** @param {Piece} piece */
const runsOnGpu = ({ kind }) => kind !== "synchronisation" && kind !== "allocation";
/** @param {Piece} piece */
const endOf = ({ start_ns, time_ns }) => start_ns + time_ns;

/** Work that overlaps goes on a further line. @param {Piece[]} pieces */
function lanesOf(pieces) {
  /** @type {Piece[][]} */
  const lanes = [[]];
  for (const piece of pieces.toSorted((a, b) => a.start_ns - b.start_ns)) {
    const free = lanes.find((lane) => lane.every((other) => endOf(other) <= piece.start_ns));
    if (free) free.push(piece);
    else lanes.push([piece]);
  }
  return lanes;
}

/** @param {Activity[]} activities @param {Piece} piece */
const nameOf = (activities, { activity, kind }) => activities[activity ?? -1]?.short_name ?? kind;

/** @param {Piece} piece */
const classOf = (piece) =>
  runsOnGpu(piece) && piece.activity !== null && piece.activity < COLOURS
    ? `piece-${piece.activity}`
    : "piece-other";

/** One iteration of each side, on one time axis. @param {Explanation} explanation */
export function timeline({ timeline: sides, activities = [] }) {
  const all = SIDES.flatMap((side) => sides?.[side] ?? []);
  const last = Math.max(0, ...all.map(endOf));
  if (!sides || last === 0) return null;
  // A harness may queue the work long before it lets the GPU start.
  const first = Math.max(-last / 4, Math.min(0, ...all.map(({ asked_ns }) => asked_ns)));

  /** @param {string} kind @param {number} start @param {number} end @param {string} title */
  function mark(kind, start, end, title) {
    const element = html("span", { class: kind, title });
    const from = Math.max(first, start);
    element.style.left = `${(100 * (from - first)) / (last - first)}%`;
    element.style.width = `${(100 * Math.max(0, end - from)) / (last - first)}%`;
    return element;
  }
  /** @param {Piece} piece */
  const block = (piece) =>
    mark(
      classOf(piece),
      piece.start_ns,
      endOf(piece),
      `${nameOf(activities, piece)}, ${amount(piece.time_ns, "ns")}`,
    );
  /** @param {Piece} piece */
  const launch = (piece) =>
    mark(
      `launch ${classOf(piece)}`,
      piece.asked_ns,
      piece.asked_ns,
      `The host asks for ${nameOf(activities, piece)}`,
    );
  /** @param {string} label @param {HTMLElement[]} marks */
  const line = (label, marks) => [
    html("span", { class: "quiet" }, label),
    html("div", { class: "lane" }, marks),
  ];

  const drawings = SIDES.map((side) => {
    const pieces = sides[side] ?? [];
    const work = pieces.filter(runsOnGpu);
    const length = amount(Math.max(0, ...work.map(endOf)), "ns");
    return html(
      "div",
      {
        class: "timeline",
        role: "img",
        "data-side": side,
        "aria-label": `The ${side} side's work on the GPU ends after ${length}`,
      },
      html(
        "strong",
        {},
        `${side === "previous" ? "Previous" : "Current"}: ${work.length > 0 ? length : "no work on the GPU"}`,
      ),
      line("Host", [...pieces.filter((piece) => !runsOnGpu(piece)).map(block), ...work.map(launch)]),
      lanesOf(work).map((lane, i) => line(i === 0 ? "GPU" : "", lane.map(block))),
    );
  });
  const ticks = [0, last / 2, last].map((time) => {
    const tick = mark("tick", time, time, "");
    tick.append(time === 0 ? "0" : amount(time, "ns"));
    return tick;
  });
  const keys = new Map(all.map((piece) => [classOf(piece), piece]));
  return section(
    "One iteration",
    remark(
      "A thin mark shows when the host asked for each piece of work. Work that overlaps lies on several lines.",
    ),
    drawings,
    html("div", { class: "timeline axis", "aria-hidden": "true" }, line("", ticks)),
    html(
      "p",
      { class: "pieces" },
      [...keys]
        .sort(([a], [b]) => a.localeCompare(b))
        .map(([kind, piece]) =>
          html(
            "span",
            { class: "name" },
            html("span", { class: kind }),
            kind === "piece-other" ? "waits and other work" : nameOf(activities, piece),
          ),
        ),
    ),
  );
}
