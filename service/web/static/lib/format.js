import { html } from "./dom.js";

/** @import { BenchmarkId, Testbed } from "./types.js" */

/** @type {Record<string, string[]>} */
const LARGER_UNITS = {
  ns: ["ns", "µs", "ms", "s"],
  B: ["B", "kB", "MB", "GB", "TB"],
  "B/s": ["B/s", "kB/s", "MB/s", "GB/s", "TB/s"],
};

/** @param {number | null | undefined} value @param {string} unit @param {number} [digits] */
export function amount(value, unit, digits) {
  if (value === null || value === undefined) return "";
  const units = Object.hasOwn(LARGER_UNITS, unit)
    ? LARGER_UNITS[unit]
    : ["", "k", "M", "G"].map((prefix) => `${prefix} ${unit}`.trim());
  if (value === 0) return `0\u00a0${units[0]}`;
  let step = 0;
  for (; Math.abs(value) >= 999.5 && step + 1 < units.length; step++) value /= 1000;
  const isCount = digits === undefined && step === 0 && unit !== "ns" && Number.isInteger(value);
  digits ??= 3;
  const figure = isCount || Math.abs(value) >= 10 ** digits ? value.toFixed(0) : value.toPrecision(digits);
  return `${figure}\u00a0${units[step]}`;
}

/** In the units that an explanation's text has, as in "128 MiB". @param {number} bytes */
export function memorySize(bytes) {
  const units = ["B", "KiB", "MiB", "GiB"];
  let step = 0;
  for (; bytes >= 1024 && step + 1 < units.length; step++) bytes /= 1024;
  return `${Number.isInteger(bytes) || bytes >= 100 ? bytes.toFixed(0) : bytes.toPrecision(3)}\u00a0${units[step]}`;
}

/** A ratio as "+8.1%", or as "×7.15" once that is clearer. @param {number | null} ratio */
export function change(ratio) {
  if (ratio === null) return "";
  if (ratio >= 2) return `×${ratio >= 1000 ? ratio.toFixed(0) : ratio.toPrecision(3)}`;
  if (ratio < 0.1) return `÷${(1 / ratio).toFixed(0)}`;
  const percent = Math.abs(100 * (ratio - 1));
  const figure = percent.toFixed(percent < 9.95 ? 1 : 0);
  return `${figure === "0.0" ? "" : ratio < 1 ? "−" : "+"}${figure}%`;
}

/** @param {[number, number] | null} interval */
export const range = (interval) => (interval ? interval.map(change).join(" to ") : "");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} moment */
export const date = (moment) => html("time", { datetime: moment, title: moment }, moment.slice(0, 10));

/** With the time of day, in the reader's own zone. @param {string} time */
export function moment(time) {
  // Swedish is a locale that writes dates as ISO 8601 does.
  const text = new Date(time).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
  return html("time", { datetime: time, title: time }, text);
}

/** @param {BenchmarkId} id */
export const keyOf = ({ suite, name, metric }) => JSON.stringify([suite, name, metric]);

/** @param {Testbed} testbed */
export const hardware = ({ device, driver, toolkit }) =>
  [device, driver && `driver ${driver}`, toolkit].filter(Boolean).join(", ");

/** @type {Record<string, string>} */
const SIGNS = {
  regressed: "✗",
  improved: "✓",
  failed: "!",
  error: "!",
  inconclusive: "?",
  incomplete: "?",
  bad: "✗",
  caution: "?",
  good: "✓",
};

/** A sign and a word, so that colour is never alone. @param {string | null} verdict */
export function badge(verdict, text = verdict) {
  if (!verdict) return "";
  return html(
    "span",
    { class: `badge ${verdict}` },
    SIGNS[verdict] && html("span", { "aria-hidden": "true" }, `${SIGNS[verdict]} `),
    text,
  );
}

/** @param {"bad" | "caution" | "good"} tone @param {string} text */
export const toned = (tone, text) => badge(tone, text);

/** With I8 before I16. */
export const byName = new Intl.Collator("en", { numeric: true }).compare;

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
