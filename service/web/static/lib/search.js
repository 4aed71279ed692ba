import { html } from "./dom.js";
import { currentQuery, remember } from "./state.js";

export const NO_MATCH = "No benchmark's name has all of those words. Try fewer or shorter ones.";

/** Whether the name has every word of the search, in any order and case. @param {string} name @param {string} search */
export function matches(name, search) {
  const text = name.toLowerCase();
  return search
    .toLowerCase()
    .split(" ")
    .every((word) => text.includes(word));
}

/** Its text lives in the address. @param {() => unknown} changed */
export function searchField(changed) {
  const field = html("input", { type: "search", value: currentQuery().get("search") });
  field.addEventListener("input", () => {
    remember({ search: field.value || null });
    changed();
  });
  return field;
}
