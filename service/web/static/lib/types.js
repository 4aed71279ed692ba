// The parts of schemas/openapi.yaml that the dashboard reads.

/**
 * @typedef {{name: string, web_url: string | null, suites: string[]}} Repository
 * @typedef {{suite: string, name: string, metric: string}} BenchmarkId
 * @typedef {BenchmarkId & {unit: string, better: string}} Benchmark
 * @typedef {Benchmark & {value: number | null, trend: number[]}} Listed
 * @typedef {{name: string, device: string | null, driver: string | null, toolkit: string | null}} Testbed
 * @typedef {{commit: string, subject: string, committed_at: string, position: number, run: number | null}} Commit
 * @typedef {{ratio: number | null, interval: [number, number] | null, verdict: string | null}} Outcome
 * @typedef {Commit & Outcome & {value: number, testbed_changed: boolean, testbed?: Testbed,
 *   new_sampling?: string}} Point
 * @typedef {BenchmarkId & {verdict: string, kind: string, from_commit: string, to_commit: string, unit: string,
 *   before: number, after: number, ratio: number | null}} Change
 * @typedef {Benchmark & {testbed: string, next: number | null, points: Point[], changes: Change[]}} History
 * @typedef {{previous: (number | null)[], current: (number | null)[]}} Samples
 * @typedef {Benchmark & Outcome & {current: number | null, previous?: number | null, basis?: string, note?: string,
 *   unresolved?: boolean, samples?: Samples, axes?: Record<string, string>}} Row
 * @typedef {{instructions: number, registers: number, shared_bytes: number, stack_bytes: number,
 *   spill_bytes: number | null}} Resources
 * @typedef {{name: string, status: string, architecture: string, previous: Resources | null,
 *   current: Resources | null, diff?: string, diff_cut?: boolean}} Kernel
 * @typedef {{status: string, not_compared: string[], summary: Record<string, number>, kernels: Kernel[]}} CodeDiff
 * @typedef {{suite: string, side: string | null, step: string, message: string, log: string}} Problem
 * @typedef {{verdict: string, testbed: Testbed, previous: {commit: string | null}, current: {commit: string | null},
 *   summary: Record<string, number>, notes: string[], problems: Problem[], benchmarks: Row[],
 *   machine_code?: CodeDiff[]}} Report
 * @typedef {{id: number, verdict: string, pull_request: number | null, branch: string | null, current: string,
 *   testbed: string, job: number | null, created_at: string, benchmarks: number, regressed: number,
 *   improved: number, has_report: boolean}} Run
 * @typedef {{id: number, kind: string, state: string, pull_request: number | null, branch: string | null,
 *   commit: string | null, testbed: string | null, progress: string | null, detail: string | null,
 *   run: number | null, accepted: {by: string, reason: string} | null}} Job
 */

export {};
