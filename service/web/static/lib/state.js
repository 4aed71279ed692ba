// What a reader has done to a page, kept where Back and a reload find it again. A choice that is worth sharing
// goes in the address, and the rest goes in the browser's entry for the page.

import { withQuery } from "./api.js";

/** @import { Query } from "./api.js" */

export const currentQuery = () => new URLSearchParams(location.hash.replace(/^[^?]*/, ""));

/** The present address with these parameters changed. Null removes one. @param {Query} changes */
export const addressWith = (changes) =>
  withQuery(location.hash.split("?")[0] || "#", { ...Object.fromEntries(currentQuery()), ...changes });

/** Notes a choice in the address, without showing the page anew. @param {Query} changes */
export function remember(changes) {
  if (addressWith(changes) !== location.hash) history.replaceState(history.state, "", addressWith(changes));
}

/** @param {string} key @returns {any} */
export const recall = (key) => history.state?.[key];

/** @param {string} key @param {unknown} value */
export function keep(key, value) {
  if (recall(key) !== value) history.replaceState({ ...history.state, [key]: value }, "");
}

/** The browser's own restoring comes too early, before a page has its contents. */
export function trackScrolling() {
  history.scrollRestoration = "manual";
  const note = () => document.querySelector("main[aria-busy]") || keep("top", scrollY);
  let timer = 0;
  addEventListener("click", note, { capture: true });
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(note, 300);
  });
}
