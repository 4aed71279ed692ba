import { ApiError, request, withQuery } from "./api.js";
import { html, link, wrapping } from "./dom.js";
import { Page } from "./page.js";
import { addressWith, currentQuery, remember } from "./state.js";

/** @import { Query } from "./api.js" */
/** @import { BenchmarkId, Repository } from "./types.js" */

/** A server that takes longer than this to answer is taken to be gone. */
const PATIENCE_SECONDS = 15;

/**
 * @typedef {object} Visit
 * @property {AbortSignal} left
 * @property {() => void} reload Shows the address anew.
 * @property {(isStale: boolean) => void} markStale
 */

/** One repository's page that is being shown: its data, its address, and links from it. */
export class Place extends Page {
  /** @param {Repository} repository @param {Visit} visit */
  constructor(repository, visit) {
    super(repository.suites);
    this.repository = repository;
    this.visit = visit;
    this.left = visit.left;
    this.testbed = this.query.get("testbed");
    /** The tasks of `follow` that are failing. @type {Set<unknown>} */
    this.failing = new Set();
  }

  get query() {
    return currentQuery();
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
  download(path, query, format = "csv") {
    return link(
      withQuery(`api/v1/repositories/${this.repository.name}/${path}`, { ...query, format }),
      format.toUpperCase(),
    );
  }

  /** @param {string} path @param {Query} query */
  href(path, query = {}) {
    return withQuery(`#/${this.repository.name}/${path}`, { testbed: this.testbed, ...query });
  }

  /** The default is the testbed that reported last, so a shared address must name its own. @param {string} testbed */
  pin(testbed) {
    this.testbed = testbed;
    remember({ testbed });
  }

  /** @param {Query} changes */
  go(changes) {
    location.hash = addressWith(changes);
  }

  /**
   * Draws something now, and again whenever it has changed, until the page is left or `draw` returns false.
   * Returns a function that asks at once.
   * @template T @param {() => Promise<T>} load @param {(answer: T) => unknown} draw
   */
  async follow(load, draw, seconds = 3) {
    let drawn = "";
    let isOver = false;
    const update = async () => {
      const answer = await load();
      const text = JSON.stringify(answer);
      if (text !== drawn) isOver = (await draw(answer)) === false;
      drawn = text;
    };
    /** @param {boolean} fails */
    const mark = (fails) => {
      if (fails) this.failing.add(load);
      else this.failing.delete(load);
      if (!this.left.aborted) this.visit.markStale(this.failing.size > 0);
    };
    const poll = async () => {
      if (isOver || this.left.aborted) return;
      const timer = setTimeout(mark, 1000 * PATIENCE_SECONDS, true);
      try {
        if (!document.hidden) await update().then(() => mark(false));
      } catch (error) {
        // A refusal will not pass, and the page for it says what to do. A server that is restarting is asked again.
        if (error instanceof ApiError && [401, 403, 404].includes(error.status) && !this.left.aborted)
          this.visit.reload();
        else mark(true);
      }
      clearTimeout(timer);
      setTimeout(poll, 1000 * seconds);
    };
    await update();
    setTimeout(poll, 1000 * seconds);
    return update;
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

  /** @param {BenchmarkId & {unit: string}} id */
  benchmarkLink(id, text = this.title(id), testbed = this.testbed) {
    const { suite, name, metric } = id;
    const unit = id.unit === "ns" ? null : id.unit;
    return html(
      "a",
      { class: "name", href: this.href("benchmark", { name, suite, metric, unit, testbed }) },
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
    return commit ? this.forgeLink(`commit/${encodeURIComponent(commit)}`, super.commitLink(commit)) : "none";
  }

  /** @param {{pull_request: number | null, branch: string | null}} work */
  subjectLink({ pull_request, branch }) {
    return pull_request ? this.forgeLink(`pull/${pull_request}`, `#${pull_request}`) : branch;
  }
}
