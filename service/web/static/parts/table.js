import { fill, html } from "../lib/dom.js";
import { byName } from "../lib/format.js";
import { currentQuery, keep, recall, remember } from "../lib/state.js";

/** @import { Child } from "../lib/dom.js" */

/**
 * @template T
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: T) => Child} cell
 * @property {(row: T) => number | string} [key] What it sorts by. A page has only one table that sorts.
 * @property {string} [kind] "number" aligns right, "amount" lets a long unit wrap, and "wide" hides it on a phone.
 */

/**
 * @template T
 * @typedef {object} Options
 * @property {string} [id] Its name within the page, under which its length and its opened rows are kept.
 * @property {number} [first] How many rows show at first.
 * @property {{key: (row: T) => string, contents: (row: T) => Child}} [details] What a row unfolds to.
 */

/** @param {number | string} a @param {number | string} b */
const compare = (a, b) => (typeof a === "string" ? byName(a, String(b)) : a - Number(b));

/**
 * @template T
 * @param {T[]} rows
 * @param {Column<T>[]} columns
 * @param {Options<T>} options
 */
export function table(rows, columns, { id = columns[0].title, first = 100, details } = {}) {
  const body = html("tbody");
  // The button would take as much room as a single row.
  const shown = () => recall(`length of ${id}`) ?? (rows.length === first + 1 ? rows.length : first);
  const button = html("button", { onclick: showMore }, `Show more of the ${rows.length}`);

  function showMore() {
    const count = shown();
    keep(`length of ${id}`, count + 500);
    draw();
    const added = body.querySelectorAll(":scope > .row")[count];
    /** @type {HTMLElement | null} */ (added.querySelector("a, button"))?.focus({ preventScroll: true });
  }

  /** @param {T} row */
  function lines(row) {
    const cells = columns.map(({ cell, kind }) => html("td", { class: kind }, cell(row)));
    const line = html("tr", { class: "row" }, cells);
    if (!details) return [line];
    const key = `${id}: ${details.key(row)}`;
    const unfolded = () => html("tr", {}, html("td", { colspan: columns.length + 1 }, details.contents(row)));
    let extra = recall(key) ? unfolded() : null;
    const toggle = html("button", {
      class: "unfold",
      "aria-expanded": String(!!extra),
      "aria-label": "Details",
    });
    toggle.addEventListener("click", () => {
      extra?.remove();
      extra = extra ? null : unfolded();
      if (extra) line.after(extra);
      toggle.setAttribute("aria-expanded", String(!!extra));
      keep(key, !!extra);
    });
    line.append(html("td", {}, toggle));
    return [line, extra];
  }

  const headings = columns.map(({ title, key, kind }) => {
    const name = title.toLowerCase();
    const sort = () => {
      remember({ sort: currentQuery().get("sort") === name ? `-${name}` : name });
      draw();
    };
    return html("th", { class: kind, scope: "col" }, key ? html("button", { onclick: sort }, title) : title);
  });

  function draw() {
    const sort = currentQuery().get("sort") ?? "";
    const sign = sort.startsWith("-") ? -1 : 1;
    let ordered = rows;
    columns.forEach(({ title, key }, i) => {
      if (!key || title.toLowerCase() !== sort.replace(/^-/, ""))
        return headings[i].removeAttribute("aria-sort");
      headings[i].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      ordered = rows.toSorted((a, b) => sign * compare(key(a), key(b)));
    });
    fill(body, ordered.slice(0, shown()).map(lines));
    button.hidden = shown() >= rows.length;
  }

  draw();
  const head = html("thead", {}, html("tr", {}, headings, details && html("td")));
  return html("div", { class: "scroll" }, html("table", {}, head, body), button);
}
