import { ApiError } from "../lib/api.js";
import { facts, fill, html, link, remark, section, wrapping } from "../lib/dom.js";
import { amount, badge, change, counted, date, hardware, range, toned } from "../lib/format.js";
import { remember } from "../lib/state.js";
import { evidenceLink, sizeBadge } from "../parts/changes.js";
import { historyChart } from "../parts/history_chart.js";
import { table } from "../parts/table.js";

/** @import { Place } from "../lib/place.js" */
/** @import { History, Point, Testbed } from "../lib/types.js" */

const MOST_POINTS = 10_000;

/** @param {Place} place @param {History[]} histories @param {number} position */
function readout(place, histories, position) {
  return histories.map(({ testbed, unit, points }) => {
    const point = points.find((one) => one.position === position);
    return (
      point &&
      facts(
        html("strong", {}, histories.length > 1 && `${testbed}: `, amount(point.value, unit)),
        point.ratio && [badge(point.verdict), " ", change(point.ratio)],
        [place.commitLink(point.commit), " ", point.subject],
        date(point.committed_at),
        link(place.href(`commits/${point.commit}`, { testbed }), "All its results"),
      )
    );
  });
}

/** @param {Place} place @param {History[]} histories */
async function chartOf(place, histories) {
  const latest = histories[0].points[histories[0].points.length - 1].position;
  const pointed = html("div", { class: "readout", "aria-live": "polite" }, readout(place, histories, latest));
  const ends = ["from", "to"].map((key) => place.query.get(key));
  const chart = await historyChart(histories, {
    left: place.left,
    onPoint: (position) => fill(pointed, readout(place, histories, position)),
    onOpen: (position) => {
      const [href] = histories.flatMap(({ testbed, points }) =>
        points
          .filter((one) => one.position === position)
          .map(({ commit }) => place.href(`commits/${commit}`, { testbed })),
      );
      location.hash = href;
    },
    onZoom: (shown) =>
      place.left.aborted || remember({ from: shown?.[0].slice(0, 12), to: shown?.[1].slice(0, 12) }),
  });
  const { zoom, commits } = chart;
  const [from, to] = ends.map((end) => (end ? commits.findIndex((commit) => commit.startsWith(end)) : -1));
  const isLost = ends.some((end, i) => end && [from, to][i] < 0);
  if (from >= 0 || to >= 0) zoom.show(Math.max(from, 0), to < 0 ? commits.length - 1 : to);
  /** @param {string} text @param {() => void} onclick */
  const button = (text, onclick) => html("button", { onclick }, text);
  return [
    isLost &&
      html(
        "p",
        { class: "note caution" },
        "This address names a commit that is not in the history, so the chart shows more.",
      ),
    html(
      "div",
      { class: "controls" },
      [25, 100]
        .filter((count) => count < commits.length)
        .map((count) => button(`Last ${count}`, () => zoom.show(commits.length - count, commits.length - 1))),
      button("All", () => zoom.show(0, Infinity)),
      button("Zoom in", () => zoom.by(0.5)),
      button("Zoom out", () => zoom.by(2)),
      html("span", { class: "quiet" }, "Drag across the chart to zoom. Click a point to open its commit."),
    ),
    chart.element,
    facts(
      ...histories.map(({ testbed }, i) => html("span", { class: `key series-${i % 4}` }, testbed)),
      html("span", { class: "key band" }, "usual noise"),
      badge("regressed"),
      badge("improved"),
      histories[0].changes.some(({ confirmed }) => !confirmed) && toned("caution", "to be confirmed"),
      "◆ testbed, library or sampling changed",
    ),
    pointed,
  ];
}

/** @param {Place} place @param {History} history */
function eventsOf(place, { points, changes, unit }) {
  const events = points.toReversed().flatMap((point) => [
    ...changes
      .filter((one) => (one.seen_at ?? one.to_commit) === point.commit)
      .map((one) => ({
        point,
        what: [
          sizeBadge(one),
          ` ${amount(one.before, unit)} → ${amount(one.after, unit)}, `,
          one.seen_at
            ? ["bisected to ", place.commitLink(one.to_commit)]
            : evidenceLink(place, one, point.run),
          one.kind === "creep" && ` since ${one.from_commit.slice(0, 7)}`,
        ],
      })),
    ...(point.testbed
      ? [{ point, what: [`◆ ${point.new_libraries ?? `Now ${hardware(point.testbed)}`}`] }]
      : []),
    ...(point.new_sampling ? [{ point, what: [`◆ Now with ${point.new_sampling} sampling`] }] : []),
  ]);
  if (events.length === 0) return remark("No lasting change shows in these commits.");
  return table(events, [
    { title: "Commit", cell: ({ point }) => place.commitLink(point.commit) },
    { title: "Change", cell: ({ what }) => what },
    { title: "Subject", cell: ({ point }) => point.subject, kind: "wide" },
    { title: "Date", cell: ({ point }) => date(point.committed_at), kind: "wide" },
  ]);
}

/** @param {Place} place @param {History} history */
function pointsOf(place, history) {
  const { points, unit } = history;
  /** @type {import("../parts/table.js").Column<Point>[]} */
  const judged = [
    {
      title: "Its run",
      cell: (point) =>
        point.run &&
        point.verdict &&
        link(
          place.verdictHref(point.run, point.commit, history),
          badge(point.verdict, `${point.verdict} ${change(point.ratio)}`),
        ),
    },
    { title: "Interval", cell: (point) => range(point.interval), kind: "number wide" },
  ];
  return table(
    points.toReversed(),
    [
      { title: "Commit", cell: (point) => place.commitLink(point.commit), key: (point) => point.position },
      { title: "Subject", cell: (point) => point.subject, kind: "wide" },
      { title: "Date", cell: (point) => date(point.committed_at), kind: "wide" },
      {
        title: "Value",
        cell: (point) => amount(point.value, unit),
        key: (point) => point.value,
        kind: "number amount",
      },
      ...(points.some(({ verdict }) => verdict) ? judged : []),
    ],
    { id: "points", first: 10 },
  );
}

/** @param {Place} place @returns {Promise<import("../lib/dom.js").Child>} */
export async function benchmarkView(place) {
  const query = Object.fromEntries(
    ["name", "suite", "metric", "unit", "testbed", "limit"].map((key) => [key, place.query.get(key)]),
  );
  /** @type {[History, {testbeds: Testbed[]}]} */
  const [history, { testbeds }] = await Promise.all([
    place.get("history", query),
    place.get("testbeds"),
  ]).catch((error) => {
    throw error.status === 404
      ? new ApiError(404, `${error.message}. One that a pull request adds has a history once that is merged.`)
      : error;
  });
  const from = place.query.get("from");
  // As commits arrive, those of a zoomed address fall out of the latest ones.
  if (from && history.next && !query.limit && !history.points.some(({ commit }) => commit.startsWith(from))) {
    remember({ limit: MOST_POINTS });
    return benchmarkView(place);
  }
  place.pin(history.testbed);
  const others = testbeds.map(({ name }) => name).filter((name) => name !== history.testbed);
  const overlaid = place.query.has("overlay")
    ? await Promise.all(others.map((testbed) => place.get("history", { ...query, testbed })))
    : [];
  const title = html("h1", { class: "name" }, wrapping(place.title(history)));
  const links = others.map((testbed) =>
    link(place.href("benchmark", { ...query, testbed }), `On ${testbed}`),
  );
  if (history.points.length === 0)
    return [title, remark(`It has no results on ${history.testbed}.`), facts(...links)];
  const toggle = html("input", {
    type: "checkbox",
    checked: overlaid.length > 0,
    onchange: () => place.go({ overlay: overlaid.length > 0 ? null : 1 }),
  });
  const chart = await chartOf(place, [history, ...overlaid]).catch((error) =>
    remark(`The chart cannot be drawn; was the server built without npm? ${error.message}`),
  );
  return [
    title,
    facts(
      `${counted(history.points.length, "commit")} on ${history.testbed}`,
      history.next &&
        !query.limit &&
        link(place.href("benchmark", { ...query, limit: MOST_POINTS }), "Go further back"),
      `${history.better} is better`,
      others.length > 0 && html("label", {}, toggle, "Overlay the other testbeds"),
      ...links,
      place.download("history", { ...query, limit: MOST_POINTS }),
    ),
    html("div", {}, chart),
    section("Changes", eventsOf(place, history)),
    section("Commits", pointsOf(place, history)),
  ];
}
