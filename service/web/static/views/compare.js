import { ApiError } from "../lib/api.js";
import { fill, html, link, remark } from "../lib/dom.js";
import { remember } from "../lib/state.js";
import { headline, reportPart } from "../parts/report.js";
import { whyView } from "../parts/why.js";

/** @import { Place } from "../lib/place.js" */
/** @import { Commit, Report } from "../lib/types.js" */

const SAME_COMMIT = "Previous and Current are the same commit. Choose two different ones.";

/** A field that suggests commits by id or subject. @param {Place} place @param {string} label @param {string} value @param {Commit[]} recent */
function commitField(place, label, value, recent) {
  /** @param {Commit[]} commits */
  const options = (commits) =>
    commits.map(({ commit, subject }) => html("option", { value: commit.slice(0, 12) }, subject));
  const list = html("datalist", { id: `commits-${label}` }, options(recent));
  const input = html("input", {
    list: list.id,
    value: value.slice(0, 12),
    placeholder: "An id, or part of a subject",
    spellcheck: "false",
  });
  input.addEventListener("input", () =>
    search(place, input.value).then(
      (commits) => fill(list, options(commits)),
      () => {},
    ),
  );
  return { label, input, element: html("label", {}, label, input, list) };
}

/** @param {Place} place @param {string} text @param {number} [before] @returns {Promise<Commit[]>} */
const search = async (place, text, before) =>
  (await place.get("commits", { testbed: place.testbed, search: text, before })).commits;

/**
 * The commit that a field's text means, or else a sentence that says why there is none.
 * @param {Place} place @param {string} label @param {string} text
 * @returns {Promise<{commit?: string, mistake?: string}>}
 */
async function commitMeant(place, label, text) {
  if (!text) return { mistake: `${label} is empty. Type a commit's id, or some words of its subject.` };
  const found = await search(place, text);
  const exact = found.filter(
    ({ commit, subject }) => subject === text || commit.startsWith(text.toLowerCase()),
  );
  const fitting = exact.length === 1 ? exact : found;
  if (fitting.length === 1) return { commit: fitting[0].commit };
  if (found.length > 1) {
    const examples = found.slice(0, 3).map(({ commit, subject }) => `${commit.slice(0, 7)} (${subject})`);
    return {
      mistake: `${label}: several commits match “${text}”, such as ${examples.join(", ")}. Type more, or an id.`,
    };
  }
  // The search covers only the default branch, but any measured commit can be compared.
  const id = /^[0-9a-f]{7,64}$/i.test(text) && text;
  const other = id && (await place.get(`commits/${id}`, { testbed: place.testbed }).catch(() => null));
  return other
    ? { commit: other.commit }
    : { mistake: `${label}: no measured commit has “${text}” in its id or its subject.` };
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
  const complaint = html("div", { role: "alert" });
  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    const meant = await Promise.all(
      fields.map(({ label, input }) =>
        commitMeant(place, label, input.value.trim()).catch((error) => ({
          commit: "",
          mistake: error.message,
        })),
      ),
    );
    if (meant[0].commit && meant[0].commit === meant[1].commit) meant[1].mistake = SAME_COMMIT;
    fields.forEach(({ input }, i) => input.setAttribute("aria-invalid", String(Boolean(meant[i].mistake))));
    fill(
      complaint,
      meant.map(({ mistake }) => mistake && html("p", {}, mistake)),
    );
    if (meant.every(({ mistake }) => !mistake))
      place.go({ previous: meant[0].commit, current: meant[1].commit });
  }
  const form = html(
    "form",
    { class: "controls", onsubmit: submit },
    fields.map(({ element }) => element),
    html("button", {}, "Compare"),
  );
  if (!previous)
    return [
      title,
      form,
      complaint,
      remark("No earlier commit was measured. Choose the one to compare with."),
    ];
  const query = { previous, current, testbed: place.testbed };
  try {
    /** @type {Report} */
    const report = await place.get("compare", { ...query, wording: "true" });
    if (report.previous.commit === report.current.commit)
      return [title, form, fill(complaint, html("p", {}, SAME_COMMIT))];
    place.pin(report.testbed.name);
    // The latest two commits are others tomorrow.
    remember({ previous, current });
    const [from, to] = await Promise.all(
      [previous, current].map(async (id) => (await search(place, id)).at(0)),
    );
    const swapped = link(place.href("compare", { previous: current, current: previous }), "Swap them");
    return (
      whyView(place, report) ?? [
        title,
        form,
        complaint,
        from &&
          to &&
          from.position > to.position &&
          html(
            "p",
            { class: "note caution" },
            "Previous is the newer of the two, so slower and faster are reversed. ",
            swapped,
          ),
        html("h2", {}, headline(report)),
        ...reportPart(place, report, place.download("compare", query)),
      ]
    );
  } catch (error) {
    if (!(error instanceof ApiError) || error.status === 401) throw error;
    fill(complaint, html("p", {}, error.message));
    return [title, form, complaint, remark("Clear a field to choose among the measured commits.")];
  }
}
