import { ApiError, request } from "./lib/api.js";
import { fill, html, link, remark } from "./lib/dom.js";
import { Place } from "./lib/place.js";
import { benchmarkView } from "./views/benchmark.js";
import { compareView } from "./views/compare.js";
import { homeView, signInView } from "./views/home.js";
import { overviewView } from "./views/overview.js";
import { commitView, jobView, runView } from "./views/run.js";
import { runsView } from "./views/runs.js";

/** @import { Child } from "./lib/dom.js" */

/** By the address after #/OWNER/NAME/, where a star is an id. @type {Map<string, (place: Place, id: string) => Promise<Child>>} */
const VIEWS = new Map([
  ["", overviewView],
  ["benchmark", benchmarkView],
  ["compare", compareView],
  ["runs", runsView],
  ["runs/*", runView],
  ["jobs/*", jobView],
  ["commits/*", commitView],
]);

const nav = /** @type {HTMLElement} */ (document.querySelector("nav"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let visit = new AbortController();

/** @param {Place | null} place */
function showNavigation(place, current = "") {
  const tabs = Object.entries({ "": "Overview", runs: "Runs", compare: "Compare" });
  fill(
    nav,
    html("a", { href: "#/?all", class: "brand" }, "benchgate"),
    place && html("span", { class: "repository" }, place.repository.name),
    place &&
      tabs.map(([path, title]) =>
        html("a", { href: place.href(path), "aria-current": path === current && "page" }, title),
      ),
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
  const place = new Place(repository, new URLSearchParams(query.join("?")), left);
  showNavigation(place, page);
  return view(place, id);
}

/** @param {unknown} error */
function failureView(error) {
  if (error instanceof ApiError && error.status === 401) return signInView(show);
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
  fill(main, view).removeAttribute("aria-busy");
  document.title = `${main.querySelector("h1")?.textContent} · benchgate`;
  main.focus({ preventScroll: true });
  // After the folded parts that start open have been filled.
  const top = history.state?.top ?? 0;
  scrollTo(0, top);
  if (top > 0) setTimeout(scrollTo, 100, 0, top);
}

history.scrollRestoration = "manual";
addEventListener("click", () => history.replaceState({ top: scrollY }, ""), { capture: true });
addEventListener("hashchange", show);
show();
