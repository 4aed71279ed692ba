import { fill, html } from "../lib/dom.js";

/** @import { Child } from "../lib/dom.js" */

/**
 * @template T
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: T) => Child} cell
 * @property {(row: T) => number | string} [key] What it sorts by.
 * @property {string} [kind] "number" aligns right, and "wide" hides it on a phone.
 */

/**
 * @template T
 * @param {T[]} rows
 * @param {Column<T>[]} columns
 * @param {{first?: number, more?: (row: T) => Child}} options How many rows show at first, and what a row unfolds to.
 */
export function table(rows, columns, { first = 100, more } = {}) {
  const body = html("tbody");
  const button = html("button", { onclick: () => show(body.querySelectorAll(".row").length + 500) });

  /** @param {T} row */
  function line(row) {
    const cells = columns.map(({ cell, kind }) => html("td", { class: kind }, cell(row)));
    const element = html("tr", { class: "row" }, cells);
    if (!more) return element;
    const extra = html("td", { colspan: columns.length + 1 });
    const extraLine = html("tr", {}, extra);
    const toggle = html("button", { class: "unfold", "aria-expanded": "false", "aria-label": "Details" });
    toggle.addEventListener("click", () => {
      toggle.setAttribute("aria-expanded", String(!extraLine.isConnected));
      if (extraLine.isConnected) return extraLine.remove();
      fill(extra, more(row));
      element.after(extraLine);
    });
    element.append(html("td", {}, toggle));
    return element;
  }

  /** @param {number} count */
  function show(count) {
    fill(body, rows.slice(0, count).map(line));
    fill(button, `Show more of the ${rows.length}`).hidden = count >= rows.length;
  }

  const headings = columns.map(({ title, key, kind }) => {
    const heading = html("th", { class: kind, scope: "col" }, title);
    if (!key) return heading;
    const sort = () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      rows = rows.toSorted((a, b) => sign * (key(a) < key(b) ? -1 : Number(key(a) > key(b))));
      show(first);
    };
    return fill(heading, html("button", { onclick: sort }, title));
  });
  show(first);
  const head = html("thead", {}, html("tr", {}, headings, more && html("td")));
  return html("div", { class: "scroll" }, html("table", {}, head, body), button);
}
