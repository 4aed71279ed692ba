import { ApiError, request } from "./lib/api.js";
import { fill, html, link, remark } from "./lib/dom.js";
import { showView } from "./lib/page.js";
import { Place } from "./lib/place.js";
import { trackScrolling } from "./lib/state.js";
import { benchmarkView } from "./views/benchmark.js";
import { compareView } from "./views/compare.js";
import { homeView, signInView } from "./views/home.js";
import { overviewView } from "./views/overview.js";
import { regressionsView } from "./views/regressions.js";
import { commitView, jobView, runView } from "./views/run.js";
import { runsView } from "./views/runs.js";

/** @import { Child } from "./lib/dom.js" */

/** By the address after #/OWNER/NAME/, where a star is an id. @type {Map<string, (place: Place, id: string) => Promise<Child>>} */
const VIEWS = new Map([
  ["", overviewView],
  ["benchmark", benchmarkView],
  ["compare", compareView],
  ["regressions", regressionsView],
  ["runs", runsView],
  ["runs/*", runView],
  ["jobs/*", jobView],
  ["commits/*", commitView],
]);

const nav = /** @type {HTMLElement} */ (document.querySelector("nav"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const staleNotice = /** @type {HTMLElement} */ (document.querySelector("#stale"));
let visit = new AbortController();

/** @param {boolean} isStale */
function markStale(isStale) {
  staleNotice.hidden = !isStale;
  main.classList.toggle("stale", isStale);
}

const signOut = () => request("session", { method: "DELETE" }).then(show, () => markStale(true));

/** @param {Place | null} place */
function showNavigation(place, current = "") {
  const tabs = Object.entries({
    "": "Overview",
    regressions: "Regressions",
    runs: "Runs",
    compare: "Compare",
  });
  fill(
    nav,
    html("a", { href: "#/?all", class: "brand" }, "benchgate"),
    place && html("span", { class: "repository" }, place.repository.name),
    place &&
      html(
        "div",
        { class: "tabs" },
        tabs.map(([path, title]) =>
          html("a", { href: place.href(path), "aria-current": path === current && "page" }, title),
        ),
      ),
    place?.repository.signed_in && html("button", { onclick: signOut }, "Sign out"),
  );
}

/** @param {AbortSignal} left @returns {Promise<Child>} */
async function viewOfAddress(left) {
  const [path, ...query] = location.hash.split("?");
  const [, owner, name, page = "", id] = path.split("/");
  if (!name) {
    showNavigation(null);
    return homeView(query.length === 0, show);
  }
  const view = VIEWS.get(id ? `${page}/*` : page);
  if (!view || !/^[\w.-]+\/[\w.-]+\/\w*$/.test(`${owner}/${name}/${id ?? ""}`))
    throw new ApiError(404, "no such page");
  const repository = await (await request(`repositories/${owner}/${name}`, { signal: left })).json();
  const place = new Place(repository, { left, reload: show, markStale });
  showNavigation(place, page);
  return view(place, id);
}

/** @param {unknown} error */
function failureView(error) {
  if (error instanceof ApiError && error.status === 401) {
    showNavigation(null);
    return signInView(show);
  }
  if (!(error instanceof ApiError)) console.error(error);
  const isMissing = error instanceof ApiError && error.status === 404;
  return [
    html("h1", {}, isMissing ? "Not found" : "This could not be shown"),
    html("p", { role: "alert" }, error instanceof Error ? error.message : String(error)),
    remark("Check the address, or go to ", link("#/", "the start"), "."),
  ];
}

async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  main.setAttribute("aria-busy", "true");
  if (!nav.firstChild) showNavigation(null);
  const view = await viewOfAddress(signal).catch((error) => !signal.aborted && failureView(error));
  if (signal.aborted) return;
  markStale(false);
  showView(main, view);
}

trackScrolling();
addEventListener("hashchange", show);
show();
