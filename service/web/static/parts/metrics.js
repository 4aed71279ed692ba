/** @import { Row } from "../lib/types.js" */
/** @typedef {Row & {gpu?: Row, memory?: Row}} Joined */

/** @param {Row} row */
const benchmarkOf = ({ suite, name }) => JSON.stringify([suite, name]);

/**
 * Puts a benchmark's time on the GPU and its peak of memory with its own time. A peak that changed also stays
 * a row of its own.
 * @param {Row[]} rows
 * @returns {Joined[]}
 */
export function joinMetrics(rows) {
  /** @type {Joined[]} */
  const copies = rows.map((row) => ({ ...row }));
  /** @type {Map<string, Joined>} */
  const own = new Map();
  for (const row of copies.toReversed()) {
    if (row.metric !== "gpu_time" && row.metric !== "peak_memory") own.set(benchmarkOf(row), row);
  }
  return copies.filter((row) => {
    const main = own.get(benchmarkOf(row));
    if (!main) return true;
    if (row.metric === "gpu_time") main.gpu = row;
    if (row.metric === "peak_memory") main.memory = row;
    return (
      row !== main.gpu && (row !== main.memory || row.verdict === "regressed" || row.verdict === "improved")
    );
  });
}
