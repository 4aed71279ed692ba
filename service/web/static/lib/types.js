// The parts of schemas/openapi.yaml that the dashboard reads.

/**
 * @typedef {{name: string, web_url: string | null, suites: string[], signed_in: boolean}} Repository
 * @typedef {{suite: string, name: string, metric: string}} BenchmarkId
 * @typedef {BenchmarkId & {unit: string, better: string}} Benchmark
 * @typedef {Benchmark & {value: number | null, trend: number[]}} Listed
 * @typedef {{name: string, device: string | null, driver: string | null, toolkit: string | null}} Testbed
 * @typedef {{commit: string, subject: string, committed_at: string, position: number, run: number | null}} Commit
 * @typedef {{ratio: number | null, interval: [number, number] | null, verdict: string | null}} Outcome
 * @typedef {Commit & Outcome & {value: number, testbed_changed: boolean, testbed?: Testbed,
 *   new_sampling?: string, new_libraries?: string}} Point
 * @typedef {BenchmarkId & {verdict: string, kind: string, from_commit: string, to_commit: string, unit: string,
 *   before: number, after: number, ratio: number | null, confirmed: boolean, seen_at?: string,
 *   definition_changed?: boolean}} Change
 * @typedef {Benchmark & {testbed: string, next: number | null, points: Point[], changes: Change[]}} History
 * @typedef {{previous: (number | null)[], current: (number | null)[]}} Samples
 * @typedef {{count: number, time_ns: number, bytes: number}} Cost
 * @typedef {{kind: string, name: string, short_name: string, previous: Cost | null, current: Cost | null}} Activity
 * @typedef {{grid: number[], block: number[], registers: number, shared_bytes: number, local_bytes: number}} Launch
 * @typedef {{name: string, unit: string, previous: number | null, current: number | null}} Counter
 * @typedef {{kind: string, activity: number | null, start_ns: number, time_ns: number, asked_ns: number}} Piece
 * @typedef {{cause: string, text: string, kernel?: string, activities?: Activity[],
 *   launch?: {previous: Launch | null, current: Launch | null}, counters?: Counter[],
 *   timeline?: {previous?: Piece[], current?: Piece[]}, profile_command?: string}} Explanation
 * @typedef {Benchmark & Outcome & {current: number | null, previous?: number | null, basis?: string, note?: string,
 *   suspected?: boolean, culprits?: string[], outputs?: string, outputs_note?: string,
 *   definition_changed?: boolean, reason?: string, detail?: boolean,
 *   previous_name?: string, threshold?: number, gated?: boolean, samples?: Samples, axes?: Record<string, string>,
 *   explanation?: Explanation}} Row
 * @typedef {{instructions: number, registers: number, shared_bytes: number, stack_bytes: number,
 *   spill_bytes: number | null}} Resources
 * @typedef {{name: string, status: string, architecture: string, previous: Resources | null,
 *   current: Resources | null, diff?: string, diff_cut?: boolean}} Kernel
 * @typedef {{status: string, not_compared: string[], summary: Record<string, number>, kernels: Kernel[],
 *   suites?: string[], no_gpu_code?: boolean}} CodeDiff
 * @typedef {{suite: string, side: string | null, step: string, message: string, log: string}} Problem
 * @typedef {{commit: string | null, modified: boolean}} Revision
 * @typedef {{headline: string, tone: "bad" | "caution" | "good", previous: string, current: string, context: string[],
 *   undecided: string | null, machine_code: string | null, renames: string | null, sweeps: string[],
 *   differences: string[], acceptance: string | null, problems: string[], causes: (BenchmarkId & {others: number})[]}} Wording
 * @typedef {{verdict: string, testbed: Testbed, previous: Revision, current: Revision, wording: Wording,
 *   summary: Record<string, number>, notes: string[], problems: Problem[], benchmarks: Row[],
 *   machine_code?: CodeDiff[], shard?: {index: number, count: number}}} Report
 * @typedef {{id: number, verdict: string, pull_request: number | null, branch: string | null, current: string,
 *   testbed: string, job: number | null, created_at: string, benchmarks: number, regressed: number,
 *   improved: number, failed: number, problems: number, narrowed: boolean, subject: string | null,
 *   has_report: boolean}} Run
 * @typedef {{id: number, kind: string, state: string, pull_request: number | null, branch: string | null,
 *   commit: string | null, testbed: string | null, progress: string | null, detail: string | null,
 *   run: number | null, accepted: {by: string, reason: string} | null, suites: string[], filters: string[]}} Job
 * @typedef {{id: number, state: string, title: string, testbed: string, commit: string | null, subject: string | null,
 *   previous: string | null, current: string, pull_request: number | null, run: number, bisect_job: number | null,
 *   bisect_stopped: boolean,
 *   bisect_steps: number, commits_in_range: number | null, accepted: {by: string, reason: string} | null,
 *   fixed_by: string | null, note: string | null, created_at: string,
 *   benchmarks: (Row & {fixed_by: string | null})[]}} Regression
 */

export {};
