import { html } from "../lib/dom.js";
import { amount } from "../lib/format.js";
import { DRAG_PIXELS, Zoom, followInput } from "./chart_zoom.js";

/** @import uPlot from "../vendor/uplot.js" */
/** @import { History, Point } from "../lib/types.js" */

const DASHES = [[], [6, 4], [2, 3], [10, 3, 2, 3]];
const AXIS_FONT = "12px system-ui";
/** A longer unit stands above the axis, and not beside every tick. */
const LONGEST_UNIT = 5;

/** @param {{testbed_changed: boolean, new_sampling?: string}} point */
const startsEpoch = (point) => point.testbed_changed || Boolean(point.new_sampling);

/**
 * Where most values lie, by position: the middle nine tenths of the nearest points that no change
 * separates. A deviation would miss the second speed that many GPU benchmarks have.
 * @param {History} history
 */
function noiseBand({ points, changes }) {
  const steps = new Set(
    changes.filter(({ kind }) => kind !== "creep").map((one) => one.seen_at ?? one.to_commit),
  );
  /** @type {Point[][]} */
  const stretches = [];
  for (const point of points) {
    if (stretches.length === 0 || startsEpoch(point) || steps.has(point.commit)) stretches.push([]);
    stretches[stretches.length - 1].push(point);
  }
  /** @type {Map<number, [number, number]>} */
  const band = new Map();
  for (const stretch of stretches.filter(({ length }) => length >= 5)) {
    stretch.forEach(({ position }, i) => {
      const start = Math.max(0, Math.min(i - 20, stretch.length - 41));
      const near = stretch
        .slice(start, start + 41)
        .map(({ value }) => value)
        .sort((a, b) => a - b);
      const beyond = Math.round(near.length / 20);
      band.set(position, [near[beyond], near[near.length - 1 - beyond]]);
    });
  }
  return band;
}

/** @param {string} name */
const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

/** @param {uPlot} plot @param {History} history */
function drawMarks({ ctx, bbox, valToPos }, { points, changes }) {
  const verdicts = new Map(
    changes.map((one) => [one.seen_at ?? one.to_commit, one.confirmed ? one.verdict : "unsure"]),
  );
  ctx.save();
  ctx.font = `${13 * devicePixelRatio}px system-ui`;
  ctx.textAlign = "center";
  ctx.textBaseline = "bottom";
  ctx.lineWidth = devicePixelRatio;
  for (const point of points) {
    const verdict = verdicts.get(point.commit) ?? point.verdict ?? "";
    const sign = startsEpoch(point) ? "◆" : { regressed: "✗", improved: "✓", unsure: "?" }[verdict];
    const x = valToPos(point.position, "x", true);
    if (!sign || x < bbox.left || x > bbox.left + bbox.width + 1) continue;
    ctx.fillStyle = ctx.strokeStyle = colour(startsEpoch(point) ? "quiet" : verdict);
    ctx.fillText(sign, x, bbox.top);
    ctx.setLineDash([3 * devicePixelRatio, 3 * devicePixelRatio]);
    ctx.stroke(new Path2D(`M${x} ${bbox.top}v${bbox.height}`));
  }
  ctx.restore();
}

/** With as many digits as it takes to tell them apart. @param {number[]} ticks @param {string} unit */
function tickLabels(ticks, unit) {
  const step = Math.abs(ticks[1] - ticks[0]);
  const largest = Math.max(...ticks.map(Math.abs));
  const digits = Math.floor(Math.log10(largest)) - Math.floor(Math.log10(step) - 1e-9) + 1;
  return ticks.map((value) => amount(value, unit, Math.min(9, Math.max(3, digits || 3))).trim());
}

/** @param {uPlot} plot @param {string[] | null} labels */
function axisWidth({ ctx }, labels) {
  ctx.save();
  ctx.font = AXIS_FONT;
  const widest = Math.max(0, ...(labels ?? []).map((label) => ctx.measureText(label).width));
  ctx.restore();
  return Math.ceil(widest) + 14;
}

/**
 * @param {History[]} histories The first has the band and the marks.
 * @param {object} events
 * @param {(position: number) => void} events.onPoint
 * @param {(position: number) => void} events.onOpen
 * @param {(ends: string[] | null) => void} events.onZoom Takes the first and the last commit that show, or null for all.
 * @param {AbortSignal} events.left
 */
export async function historyChart(histories, { onPoint, onOpen, onZoom, left }) {
  const { default: Plot } = await import("../vendor/uplot.js");
  const [own] = histories;
  const commits = new Map(
    histories.flatMap(({ points }) => points.map(({ position, commit }) => [position, commit])),
  );
  const positions = [...commits.keys()].sort((a, b) => a - b);
  const band = noiseBand(own);
  const lines = histories.map(({ points }) => {
    const values = new Map(points.map(({ position, value }) => [position, value]));
    return positions.map((position) => values.get(position));
  });
  const edges = [0, 1].map((edge) =>
    positions.map(
      (position, i) => band.get(position)?.[edge] ?? (lines[0][i] === undefined ? undefined : null),
    ),
  );
  const axis = {
    font: AXIS_FONT,
    stroke: () => colour("quiet"),
    grid: { stroke: () => colour("line"), width: 1 },
    ticks: { show: false },
  };
  const element = html("div", {
    class: "chart",
    tabindex: 0,
    role: "group",
    "aria-label":
      "History. The arrow keys move from commit to commit, + and - zoom, and Enter opens a commit.",
  });
  const isUnitLong = own.unit.length > LONGEST_UNIT;
  if (isUnitLong) element.append(html("div", { class: "quiet unit" }, own.unit));
  const plot = new Plot(
    {
      width: 600,
      height: 340,
      padding: [22, 12, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { dist: DRAG_PIXELS }, points: { show: false } },
      scales: { x: { time: false } },
      series: [
        {},
        ...edges.map(() => ({ width: 0, points: { show: false } })),
        ...histories.map((_, i) => ({
          stroke: () => colour(`series-${i % 4}`),
          dash: DASHES[i % 4],
          width: 1.5,
          points: { size: 5, fill: () => colour(`series-${i % 4}`) },
        })),
      ],
      bands: [{ series: [2, 1], fill: () => colour("band") }],
      axes: [
        {
          ...axis,
          grid: { show: false },
          space: 90,
          splits: (chart, _, from, to) => {
            const seen = positions.filter((position) => position >= from && position <= to);
            const gap = (90 * (to - from)) / (chart.bbox.width / devicePixelRatio);
            let last = from - gap * 0.7;
            return seen.filter(
              (position) => position - last >= gap && to - position >= gap * 0.3 && (last = position),
            );
          },
          values: (_, splits) => splits.map((position) => commits.get(position)?.slice(0, 7) ?? ""),
          size: 30,
        },
        {
          ...axis,
          size: axisWidth,
          values: (_, splits) => tickLabels(splits, isUnitLong ? "" : own.unit),
        },
      ],
      hooks: {
        draw: [(chart) => drawMarks(chart, own)],
        setScale: [(_, key) => key === "x" && reportZoom()],
      },
    },
    [positions, ...edges, ...lines],
    element,
  );
  element.append(
    html("link", { rel: "stylesheet", href: "vendor/uplot.css", onload: () => plot.syncRect() }),
  );
  const sizes = new ResizeObserver(
    () => element.clientWidth > 0 && plot.setSize({ width: element.clientWidth, height: 340 }),
  );
  sizes.observe(element);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plot.redraw(), {
    signal: left,
  });
  left.addEventListener("abort", () => {
    sizes.disconnect();
    plot.destroy();
  });

  const zoom = new Zoom(plot, positions);
  function reportZoom() {
    const [first, last] = zoom.range;
    const isWhole = first === 0 && last === positions.length - 1;
    onZoom(isWhole ? null : [first, last].map((i) => commits.get(positions[i]) ?? ""));
  }
  followInput(element, zoom, onPoint, onOpen);
  return { element, zoom, commits: positions.map((position) => commits.get(position) ?? "") };
}
