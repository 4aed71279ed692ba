import { ApiError } from "../lib/api.js";
import { fill, html, remark } from "../lib/dom.js";
import { headline, reportPart } from "../parts/report.js";

/** @import { Place } from "../lib/place.js" */
/** @import { Commit } from "../lib/types.js" */

/** A field that suggests commits by id or subject. @param {Place} place @param {string} label @param {string} value @param {Commit[]} recent */
function commitField(place, label, value, recent) {
  /** @param {Commit[]} commits */
  const options = (commits) =>
    commits.map(({ commit, subject }) => html("option", { value: commit.slice(0, 12) }, subject));
  const list = html("datalist", { id: `commits-${label}` }, options(recent));
  const input = html("input", {
    list: list.id,
    value: value.slice(0, 12),
    required: true,
    placeholder: "An id, or part of a subject",
    spellcheck: "false",
  });
  const search = () =>
    place.get("commits", { testbed: place.testbed, search: input.value }).then(
      ({ commits }) => fill(list, options(commits)),
      () => {},
    );
  input.addEventListener("input", search);
  return { input, element: html("label", {}, label, input, list) };
}

/** @param {Place} place */
export async function compareView(place) {
  /** @type {{commits: Commit[]}} */
  const { commits } = await place.get("commits", { testbed: place.testbed });
  const title = html("h1", {}, "Compare two commits");
  if (commits.length < 2)
    return [
      title,
      remark("This needs two measured commits on the default branch. Push to it, or import a history."),
    ];
  const current = place.query.get("current") ?? commits[0].commit;
  const previous =
    place.query.get("previous") ??
    (commits[commits.findIndex(({ commit }) => commit.startsWith(current)) + 1] ?? commits[0]).commit;
  const fields = [
    commitField(place, "Previous", previous, commits),
    commitField(place, "Current", current, commits),
  ];
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    place.go({ previous: fields[0].input.value.trim(), current: fields[1].input.value.trim() });
  }
  const form = html(
    "form",
    { class: "controls", onsubmit: submit },
    fields.map(({ element }) => element),
    html("button", {}, "Compare"),
  );
  const query = { previous, current, testbed: place.testbed };
  try {
    const report = await place.get("compare", query);
    return [
      title,
      form,
      html("h2", {}, headline(report)),
      ...reportPart(place, report, place.download("compare", query)),
    ];
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return [
      title,
      form,
      html("p", { role: "alert" }, error.message),
      remark("Clear a field to choose among the measured commits."),
    ];
  }
}
