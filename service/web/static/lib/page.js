import { fill, html, wrapping } from "./dom.js";
import { recall } from "./state.js";

/** @import { Child } from "./dom.js" */
/** @import { BenchmarkId } from "./types.js" */

/** How a page names benchmarks and commits. With no server behind it, they lead nowhere. */
export class Page {
  /** @param {string[]} suites */
  constructor(suites) {
    this.suites = suites;
  }

  /** @param {BenchmarkId} id */
  title({ suite, name, metric }) {
    const prefix = suite && this.suites.some((other) => other !== suite) ? `${suite}/` : "";
    return prefix + name + (metric === "time" || metric === "value" ? "" : ` (${metric})`);
  }

  /** @param {BenchmarkId & {unit: string}} id @returns {HTMLElement} */
  benchmarkLink(id, text = this.title(id)) {
    return html("span", { class: "name" }, wrapping(text));
  }

  /** @param {string | null} commit @returns {Node | string} */
  commitLink(commit) {
    return commit ? html("code", {}, commit.slice(0, 7)) : "none";
  }
}

/** Shows a view with its title, at the place where the reader left it. @param {HTMLElement} main @param {Child} view */
export function showView(main, view) {
  fill(main, view).removeAttribute("aria-busy");
  document.title = `${main.querySelector("h1")?.textContent} · benchgate`;
  main.focus({ preventScroll: true });
  scrollTo(0, recall("top") ?? 0);
}
