import { request } from "../lib/api.js";
import { facts, fill, folded, html, link, refill, remark, section, tokenField } from "../lib/dom.js";
import { amount, badge, change, counted, definitionCaution, moment, range } from "../lib/format.js";
import { table } from "../parts/table.js";
import { explanationText, whyQuery } from "../parts/why.js";

/** @import { Place } from "../lib/place.js" */
/** @import { Regression } from "../lib/types.js" */

/** @type {Record<string, string>} */
const STATES = { open: "Open", accepted: "Accepted", fixed: "Fixed", not_reproduced: "Not reproduced" };

/** What a maintainer can do to a record. */
const ACTIONS = {
  accept: { route: "accept", title: "Accept this regression", button: "Accept", done: "accepted" },
  reopen: { route: "reopen", title: "Reopen this regression", button: "Reopen", done: "reopened" },
  resume: { route: "reopen", title: "Resume the bisect", button: "Resume", done: "resumed" },
};

/**
 * The token goes in a header, which no other site can make a browser send, and is not kept.
 * @param {Place} place @param {number} id @param {keyof ACTIONS} action @param {(message: string) => void} succeeded
 */
function actionForm(place, id, action, succeeded) {
  const { route, title, button, done } = ACTIONS[action];
  const reason = html("input", { required: true, maxlength: 1000, pattern: ".*\\S.*" });
  const by = html("input", { maxlength: 100, autocomplete: "name" });
  const token = tokenField();
  const complaint = html("p", { role: "alert" });
  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    try {
      await request(`repositories/${place.repository.name}/regressions/${id}/${route}`, {
        method: "POST",
        headers: { Authorization: `Bearer ${token.value.trim()}` },
        body: JSON.stringify({ reason: reason.value, by: by.value }),
      });
    } catch (error) {
      fill(complaint, error instanceof Error && `It was not ${done}: ${error.message}.`);
      return;
    }
    token.value = "";
    fill(complaint);
    succeeded(`✓ Regression ${id} was ${done}.`);
  }
  return folded(`${action} ${id}`, title, () => [
    html(
      "form",
      { class: "fields", onsubmit: submit },
      action === "accept" && [html("label", {}, "Reason", reason), html("label", {}, "Your name", by)],
      html("label", {}, "Write token", token),
      html("button", {}, button),
    ),
    complaint,
    remark(
      "The operator makes a write token with ",
      html("code", {}, "benchgate-server token create --scope write"),
      ". This page does not keep it.",
    ),
  ]);
}

/** @param {Regression} one @returns {(keyof ACTIONS)[]} */
const actionsOf = ({ state, bisect_stopped }) =>
  state !== "open" ? ["reopen"] : bisect_stopped ? ["accept", "resume"] : ["accept"];

/** @param {Place} place @param {Regression} one */
function culpritOf(
  place,
  { commit, subject, previous, current, commits_in_range, bisect_job, bisect_steps, bisect_stopped },
) {
  if (commit)
    return [
      "The culprit is ",
      place.commitLink(commit),
      subject && `, “${subject}”`,
      bisect_steps > 0 ? `. A bisect found it in ${counted(bisect_steps, "step")}.` : ".",
    ];
  return [
    `It began in ${commits_in_range ? `the ${counted(commits_in_range, "commit")}` : "the commits"} after `,
    place.commitLink(previous),
    ", up to ",
    place.commitLink(current),
    ". ",
    bisect_stopped && "Its bisect was stopped.",
    bisect_job && link(place.href(`jobs/${bisect_job}`), `Bisecting, at step ${bisect_steps + 1}`),
    // The last step measures the culprit against its parent.
    bisect_job &&
      commits_in_range &&
      ` of about ${bisect_steps + 1 + Math.ceil(Math.log2(commits_in_range))}.`,
  ];
}

/** @param {Place} place @param {Regression} one */
function benchmarksOf(place, { id, run, testbed, benchmarks }) {
  /** @param {Regression["benchmarks"][number]} row */
  const size = (row) => Math.abs(Math.log(row.ratio ?? Number.MAX_VALUE));
  const rows = benchmarks.toSorted((a, b) => size(b) - size(a));
  const explained = rows.find(({ explanation }) => explanation?.activities?.length);
  return [
    explained?.explanation &&
      html(
        "p",
        { class: "prose" },
        explanationText(explained.explanation),
        " ",
        link(place.href(`runs/${run}`, whyQuery(explained)), "Why"),
      ),
    table(
      rows,
      [
        {
          title: "Benchmark",
          cell: (row) => [
            place.benchmarkLink(row, undefined, testbed),
            definitionCaution(row),
            row.fixed_by && html("span", { class: "quiet" }, " fixed by ", place.commitLink(row.fixed_by)),
          ],
        },
        { title: "Before", cell: (row) => amount(row.previous, row.unit), kind: "number amount wide" },
        { title: "After", cell: (row) => amount(row.current, row.unit), kind: "number amount" },
        {
          title: "Change",
          cell: (row) => badge(row.verdict, change(row.ratio) || row.verdict),
          kind: "number",
        },
        { title: "Interval", cell: (row) => range(row.interval), kind: "number wide" },
      ],
      { id: `regression ${id}`, first: 3 },
    ),
  ];
}

/** @param {Place} place @param {Regression} one @param {HTMLElement[]} forms */
function card(place, one, forms) {
  const { id, state, title, accepted, fixed_by, note, run, pull_request, created_at } = one;
  return html(
    "article",
    { class: `regression ${state}` },
    html("h3", {}, title),
    facts(
      html("strong", {}, STATES[state]),
      `Regression ${id}`,
      moment(created_at),
      pull_request && ["Pull request ", place.subjectLink({ pull_request, branch: null })],
      link(place.href(`runs/${run}`), "The evidence"),
    ),
    html("p", { class: "prose" }, culpritOf(place, one), note && ` ${note}`),
    accepted && html("p", { class: "note" }, `✓ Accepted by ${accepted.by}: ${accepted.reason}`),
    fixed_by && html("p", {}, "It is fixed as of ", place.commitLink(fixed_by), "."),
    benchmarksOf(place, one),
    forms,
  );
}

/** @param {Place} place */
export async function regressionsView(place) {
  const list = html("div");
  const before = place.query.get("before");
  /** Kept through a redraw, with what has been typed into them. @type {Map<string, HTMLElement>} */
  const forms = new Map();
  const outcome = html("p", { role: "status" });
  /** @param {string} message */
  function succeeded(message) {
    fill(outcome, message);
    // The page asks again by itself, and says so if the server does not answer.
    update().catch(() => {});
  }
  /** @param {Regression} one */
  function cardOf(one) {
    const own = actionsOf(one).map((action) => {
      const key = `${action} ${one.id}`;
      const form = forms.get(key) ?? actionForm(place, one.id, action, succeeded);
      forms.set(key, form);
      return form;
    });
    return card(place, one, own);
  }
  /** @param {{regressions: Regression[], next: number | null}[]} answers */
  function draw([open, all]) {
    const closed = all.regressions.filter(({ state }) => state !== "open");
    refill(list, () => [
      !before &&
        section(
          "Open",
          open.regressions.length > 0
            ? open.regressions.map(cardOf)
            : remark("None is open. A gated benchmark opens one when it gets slower on the default branch."),
          open.next && remark("These are only the latest of the open ones."),
        ),
      closed.length > 0 && section("Closed", closed.map(cardOf)),
      all.next && html("p", {}, link(place.href("regressions", { before: all.next }), "Older regressions")),
    ]);
  }
  const update = await place.follow(
    () =>
      Promise.all([
        place.get("regressions", { state: "open", limit: 500 }),
        place.get("regressions", { before }),
      ]),
    draw,
  );
  return [
    html("h1", {}, "Regressions"),
    facts(
      "On the default branch",
      link(`api/v1/repositories/${place.repository.name}/regressions.atom`, "Atom feed"),
    ),
    outcome,
    list,
  ];
}
