/** The types and helpers that all rows of the benchmark share. */

import type { Site } from "../e2e/site.ts";
import type { Program } from "./programs.ts";
import type { Shape } from "./shapes.ts";
import type { Workload } from "./workloads.ts";

export interface Bench {
  /** The chosen shapes at the chosen sizes, then the real module. */
  workloads: Workload[];
  generate(shape: Shape, instances: number): Workload;
  limitSeconds: number;
  /** `dist/` in Chromium, started on first use. */
  site(): Promise<Site>;
}

export interface Row {
  /** As `--row` takes it. */
  name: string;
  title: string;
  needs: Program[];
  /** The cases to measure. If one throws, that is reported and the others still run. */
  cases(bench: Bench): Case[];
}

export interface Case {
  name: string;
  measure(): Comparison[] | Promise<Comparison[]>;
}

export interface Comparison {
  /** What is measured, where a case has several lines. */
  aspect?: string;
  ours: string;
  against?: string;
  result?: string;
  /** Absent if there is no target at this size. */
  target?: Target;
}

export interface Target {
  text: string;
  holds: boolean;
}

/** A case for each workload, or for each that has this many `instances`. */
export function eachWorkload(
  measure: (bench: Bench, workload: Workload) => Comparison[] | Promise<Comparison[]>,
  instances?: number,
): Row["cases"] {
  return (bench) =>
    bench.workloads
      .filter((workload) => instances === undefined || workload.instances === instances)
      .map((workload) => ({ name: workload.name, measure: () => measure(bench, workload) }));
}

/** The cells that compare our time with that of the program `peer`. */
export function speedUp(seconds: number, peer: string, peerSeconds: number): Comparison {
  const result = `${times(peerSeconds / seconds)} faster`;
  return { ours: duration(seconds), against: `${peer} ${duration(peerSeconds)}`, result };
}

export const atLeast = (ratio: number, min: number) => ({
  text: `at least ${times(min)}`,
  holds: ratio >= min,
});
export const atMost = (ratio: number, max: number) => ({
  text: `at most ${times(max)}`,
  holds: ratio <= max,
});

/** For an even number of values, this is the greater of the middle two. */
export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

const figure = (value: number) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

export const duration = (seconds: number) =>
  seconds < 1 ? `${figure(seconds * 1000)} ms` : `${figure(seconds)} s`;
export const megabytes = (bytes: number) => `${figure(bytes / 1e6)} MB`;
export const times = (ratio: number) => `${figure(ratio)}×`;
