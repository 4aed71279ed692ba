// Everything is built from nodes, and never from markup, so users' text stays text.

import { keep, recall } from "./state.js";

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * Replaces an element's children.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(2)) {
    if (child || child === 0) element.append(child instanceof Node ? child : String(child));
  }
  return element;
}

/**
 * The same for a part that updates itself. The keyboard's place moves to the new element that is most like it.
 * @param {HTMLElement} element
 * @param {() => Child} contents Called once the focus is known, since making them may move elements.
 */
export function refill(element, contents) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  fill(element, contents());
  if (!focused) return;
  /** @param {Element} one */
  const likeness = (one) => one.getAttribute("href") ?? one.textContent;
  const twin = element.contains(focused)
    ? focused
    : [...element.querySelectorAll(focused.tagName)].find((one) => likeness(one) === likeness(focused));
  if (!twin) element.tabIndex = -1;
  /** @type {HTMLElement} */ (twin ?? element).focus({ preventScroll: true });
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0) element.setAttribute(name, String(value));
  }
  return fill(element, ...children);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const html = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} title @param {Child[]} children */
export const section = (title, ...children) => html("section", {}, html("h2", {}, title), ...children);

/** @param {Child[]} children */
export const remark = (...children) => html("p", { class: "quiet" }, ...children);

/** @param {string} href @param {Child[]} children */
export const link = (href, ...children) => html("a", { href }, ...children);

/** A name that wraps after its slashes. @param {string} name */
export const wrapping = (name) => name.split(/(?<=\/)/).map((part) => [part, html("wbr")]);

/** A list of phrases with dots between. @param {Child[]} phrases */
export const facts = (...phrases) =>
  html(
    "p",
    { class: "facts" },
    phrases.filter(Boolean).map((phrase) => html("span", {}, phrase)),
  );

/**
 * A folded part, whose contents are made when it is first opened.
 * @param {string} key Its name within the page, under which it is kept open or shut.
 * @param {Child} title
 * @param {() => Child | Promise<Child>} contents
 */
export function folded(key, title, contents, startsOpen = false) {
  const body = html("div");
  const isKeptOpen = () => recall(`fold ${key}`) ?? startsOpen;
  const details = html("details", { open: isKeptOpen() }, html("summary", {}, title), body);
  let isLoaded = false;
  function load() {
    if (!details.open || isLoaded) return;
    isLoaded = true;
    const made = contents();
    if (!(made instanceof Promise)) fill(body, made);
    else made.catch((error) => remark(error.message)).then((later) => fill(body, later));
  }
  details.addEventListener("toggle", () => {
    if (details.isConnected && details.open !== isKeptOpen()) keep(`fold ${key}`, details.open);
    load();
  });
  load();
  return details;
}

/** @param {string} label @param {string[]} choices @param {string} chosen @param {(choice: string) => void} choose */
export function chooser(label, choices, chosen, choose) {
  const options = choices.map((choice) =>
    html("option", { value: choice, selected: choice === chosen }, choice),
  );
  return html(
    "label",
    {},
    label,
    html("select", { onchange: (event) => choose(event.target.value) }, options),
  );
}

/** @template T @param {Iterable<T>} items @param {(item: T) => string} keyOf */
export function grouped(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** Allows the spaces that pasting brings. */
export const tokenField = () =>
  html("input", { type: "password", required: true, autocomplete: "off", pattern: "\\s*\\w+\\s*" });
