import { ApiError } from "../lib/api.js";
import { facts, fill, html, link, remark, section, wrapping } from "../lib/dom.js";
import { amount, badge, change, counted, date, hardware, range } from "../lib/format.js";
import { historyChart } from "../parts/history_chart.js";
import { table } from "../parts/table.js";

/** @import { Place } from "../lib/place.js" */
/** @import { History, Point, Testbed } from "../lib/types.js" */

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
      )
    );
  });
}

/** @param {Place} place @param {History[]} histories */
async function chartOf(place, histories) {
  const { points } = histories[0];
  const [oldest, latest] = [points[0].position, points[points.length - 1].position];
  const pointed = html("div", { class: "readout", "aria-live": "polite" }, readout(place, histories, latest));
  const [from, to] = ["from", "to"].map((key) => Number(place.query.get(key)));
  const chart = await historyChart(histories, {
    left: place.left,
    onPoint: (position) => fill(pointed, readout(place, histories, position)),
    onZoom: (low, high) =>
      place.remember(
        low <= oldest && high >= latest
          ? { from: null, to: null }
          : { from: Math.floor(low), to: Math.ceil(high) },
      ),
  });
  if (from < to) setTimeout(chart.zoom, 0, from, to);
  const spans = [25, 100].filter((count) => count < points.length);
  return [
    html(
      "div",
      { class: "controls" },
      spans.map((count) =>
        html(
          "button",
          { onclick: () => chart.zoom(points[points.length - count].position, latest) },
          `Last ${count}`,
        ),
      ),
      html("button", { onclick: () => chart.zoom(0, Infinity) }, "All"),
      html("span", { class: "quiet" }, "Drag across the chart to zoom."),
    ),
    chart.element,
    facts(
      ...histories.map(({ testbed }, i) => html("span", { class: `key series-${i % 4}` }, testbed)),
      html("span", { class: "key band" }, "usual noise"),
      badge("regressed"),
      badge("improved"),
      "◆ testbed or sampling changed",
    ),
    pointed,
  ];
}

/** @param {Place} place @param {History} history */
function eventsOf(place, { points, changes, unit }) {
  const events = points.toReversed().flatMap((point) => [
    ...changes
      .filter(({ to_commit }) => to_commit === point.commit)
      .map((one) => ({
        point,
        what: [
          badge(one.verdict, change(one.ratio)),
          ` ${amount(one.before, unit)} → ${amount(one.after, unit)}, `,
          link(
            place.href("compare", { previous: one.from_commit, current: one.to_commit }),
            one.kind === "creep" ? `gradually since ${one.from_commit.slice(0, 7)}` : "compare",
          ),
        ],
      })),
    ...(point.testbed ? [{ point, what: [`◆ Now ${hardware(point.testbed)}`] }] : []),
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
      { title: "Date", cell: (point) => date(point.committed_at) },
      {
        title: "Value",
        cell: (point) => amount(point.value, unit),
        key: (point) => point.value,
        kind: "number",
      },
      ...(points.some(({ verdict }) => verdict) ? judged : []),
    ],
    { first: 10 },
  );
}

/** @param {Place} place */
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
  if (testbeds.length > 1) place.pin(history.testbed);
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
        link(place.href("benchmark", { ...query, limit: 10000 }), "Go further back"),
      `${history.better} is better`,
      others.length > 0 && html("label", {}, toggle, "Overlay the other testbeds"),
      ...links,
      place.download("history", { ...query, limit: 10000 }),
    ),
    html("div", {}, chart),
    section("Lasting changes", eventsOf(place, history)),
    section("Commits", pointsOf(place, history)),
  ];
}
