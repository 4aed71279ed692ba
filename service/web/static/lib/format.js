import { html } from "./dom.js";

/** @import { BenchmarkId, Testbed } from "./types.js" */

const TIMES = ["ns", "µs", "ms", "s"];
const DECIMAL_SIZES = ["B", "kB", "MB", "GB", "TB", "PB"];
const BINARY_SIZES = ["B", "KiB", "MiB", "GiB", "TiB"];

/**
 * The multiples of a unit, as the comment has them: each is `step` times the one before, and the unit itself is
 * `factor` times the first.
 * @param {string} unit
 */
function multiplesOf(unit) {
  if (unit === "ns") return { names: TIMES, step: 1000, factor: 1 };
  const bytes = /^(?:([kKMGT])(i)?)?(?:B|[Bb]ytes?)(\/.*)?$/.exec(unit);
  if (!bytes)
    return {
      names: ["", "k", "M", "G", "T", "P"].map((one) => `${one} ${unit}`.trim()),
      step: 1000,
      factor: 1,
    };
  const [, prefix, binary, per = ""] = bytes;
  const isBinary = prefix ? Boolean(binary) : !/^\/(s|sec|second)$/.test(per);
  const step = isBinary ? 1024 : 1000;
  const names = (isBinary ? BINARY_SIZES : DECIMAL_SIZES).map((name) => name + per);
  return { names, step, factor: step ** (prefix ? 1 + "KMGT".indexOf(prefix.toUpperCase()) : 0) };
}

/** @param {number | null | undefined} value @param {string} unit @param {number} [digits] */
export function amount(value, unit, digits) {
  if (value === null || value === undefined) return "";
  const { names, step, factor } = multiplesOf(unit);
  if (value === 0) return `0\u00a0${unit}`;
  value *= factor;
  let index = 0;
  for (; Math.abs(value) >= step - 0.5 && index + 1 < names.length; index++) value /= step;
  const isWhole = digits === undefined && unit !== "ns" && Number.isInteger(value);
  digits ??= 3;
  const figure =
    isWhole || Math.abs(value) >= 10 ** digits - 0.5 ? value.toFixed(0) : value.toPrecision(digits);
  return `${figure}\u00a0${names[index]}`;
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
  wrong: "✗",
  improved: "✓",
  failed: "!",
  error: "!",
  unconfirmed: "!",
  inconclusive: "?",
  incomplete: "?",
  refused: "?",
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

/** @param {{definition_changed?: boolean}} one */
export const definitionCaution = ({ definition_changed }) =>
  definition_changed &&
  html("div", { class: "quiet" }, "Its definition changed too, so it may not measure the same thing.");

const collator = new Intl.Collator("en", { numeric: true });

/** With I8 before I16, and 0.125 before 0.5. @param {string} a @param {string} b */
export const byName = (a, b) => Number(a) - Number(b) || collator.compare(a, b);

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
