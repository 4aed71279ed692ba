import { request, withQuery } from "./api.js";
import { html, link, wrapping } from "./dom.js";

/** @import { Query } from "./api.js" */
/** @import { BenchmarkId, Repository } from "./types.js" */

/** One repository's page that is being shown: its data, its address, and links from it. */
export class Place {
  /** @param {Repository} repository @param {URLSearchParams} query @param {AbortSignal} left */
  constructor(repository, query, left) {
    this.repository = repository;
    this.query = query;
    this.left = left;
    this.testbed = query.get("testbed");
  }

  /** @param {string} path @param {Query} query */
  fetch(path, query = {}) {
    return request(withQuery(`repositories/${this.repository.name}/${path}`, query), { signal: this.left });
  }

  /** @param {string} path @param {Query} query @returns {Promise<any>} */
  async get(path, query = {}) {
    return (await this.fetch(path, query)).json();
  }

  /** @param {string} path @param {Query} query */
  download(path, query) {
    return link(
      withQuery(`api/v1/repositories/${this.repository.name}/${path}`, { ...query, format: "csv" }),
      "CSV",
    );
  }

  /** @param {string} path @param {Query} query */
  href(path, query = {}) {
    return withQuery(`#/${this.repository.name}/${path}`, { testbed: this.testbed, ...query });
  }

  /** Notes a choice in the address, without showing the page anew. @param {Query} changes */
  remember(changes) {
    const address = withQuery(location.hash.split("?")[0], { ...Object.fromEntries(this.query), ...changes });
    this.query = new URLSearchParams(address.split("?")[1]);
    history.replaceState(history.state, "", address);
  }

  /** The default is the testbed that reported last, so a shared address must name its own. @param {string} testbed */
  pin(testbed) {
    this.testbed = testbed;
    this.remember({ testbed });
  }

  /** @param {Query} changes */
  go(changes) {
    location.hash = withQuery(location.hash.split("?")[0], { ...Object.fromEntries(this.query), ...changes });
  }

  /** Runs the task again and again until the page is left. @param {number} seconds @param {() => Promise<unknown>} task */
  every(seconds, task) {
    // A server that is restarting is simply asked again.
    const timer = setInterval(() => document.hidden || task().catch(() => {}), 1000 * seconds);
    this.left.addEventListener("abort", () => clearInterval(timer));
  }

  /**
   * Where suites are recorded one by one, a commit's run is only the last one's.
   * @param {number | null} run @param {string} commit @param {BenchmarkId} id
   */
  verdictHref(run, commit, id) {
    return this.repository.suites.length > 1
      ? this.href(`commits/${commit}`, { search: this.title(id) })
      : this.href(`runs/${run}`);
  }

  /** @param {BenchmarkId} id */
  title({ suite, name, metric }) {
    const prefix = this.repository.suites.length > 1 && suite ? `${suite}/` : "";
    return prefix + name + (metric === "time" || metric === "value" ? "" : ` (${metric})`);
  }

  /** @param {BenchmarkId & {unit: string}} id */
  benchmarkLink(id, text = this.title(id)) {
    const { suite, name, metric } = id;
    const unit = id.unit === "ns" ? null : id.unit;
    return html(
      "a",
      { class: "name", href: this.href("benchmark", { name, suite, metric, unit }) },
      wrapping(text),
    );
  }

  /** An imported history can name any address, so only a web one is linked. @param {string} path @param {Node | string} text */
  forgeLink(path, text) {
    const site = this.repository.web_url ?? "";
    return /^https?:\/\//.test(site) ? link(`${site}/${path}`, text) : text;
  }

  /** @param {string | null} commit */
  commitLink(commit) {
    return commit
      ? this.forgeLink(`commit/${encodeURIComponent(commit)}`, html("code", {}, commit.slice(0, 7)))
      : "none";
  }

  /** @param {{pull_request: number | null, branch: string | null}} work */
  subjectLink({ pull_request, branch }) {
    return pull_request ? this.forgeLink(`pull/${pull_request}`, `#${pull_request}`) : branch;
  }
}
