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
  input.addEventListener("input", () =>
    search(place, input.value).then(
      (commits) => fill(list, options(commits)),
      () => {},
    ),
  );
  return { input, element: html("label", {}, label, input, list) };
}

/** @param {Place} place @param {string} text @param {number} [before] @returns {Promise<Commit[]>} */
const search = async (place, text, before) =>
  (await place.get("commits", { testbed: place.testbed, search: text, before })).commits;

/** The only one that fits, or else the text. @param {Place} place @param {string} text */
async function commitMeant(place, text) {
  const found = await search(place, text);
  return found.length === 1 ? found[0].commit : text;
}

/** Empty if there is none. @param {Place} place @param {string} commit */
async function commitBefore(place, commit) {
  const own = (await search(place, commit)).find((one) => one.commit.startsWith(commit));
  return (own && (await search(place, "", own.position)).at(0)?.commit) ?? "";
}

/** @param {Place} place */
export async function compareView(place) {
  const commits = await search(place, "");
  const title = html("h1", {}, "Compare two commits");
  if (commits.length < 2)
    return [
      title,
      remark("This needs two measured commits on the default branch. Push to it, or import a history."),
    ];
  const current = place.query.get("current") ?? commits[0].commit;
  const previous = place.query.get("previous") ?? (await commitBefore(place, current));
  const fields = [
    commitField(place, "Previous", previous, commits),
    commitField(place, "Current", current, commits),
  ];
  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    const chosen = await Promise.all(fields.map(({ input }) => commitMeant(place, input.value.trim())));
    place.go({ previous: chosen[0], current: chosen[1] });
  }
  const form = html(
    "form",
    { class: "controls", onsubmit: submit },
    fields.map(({ element }) => element),
    html("button", {}, "Compare"),
  );
  if (!previous)
    return [title, form, remark("No earlier commit was measured. Choose the one to compare with.")];
  const query = { previous, current, testbed: place.testbed };
  try {
    const report = await place.get("compare", query);
    place.pin(report.testbed.name);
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
