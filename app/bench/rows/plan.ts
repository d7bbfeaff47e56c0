/** `planscope plan` beside `tofu plan`, in time and memory. */

import { readFileSync } from "node:fs";
import { type Bench, duration, eachWorkload, megabytes, type Row, speedUp } from "../bench.ts";
import { MEASURING, type Measurement, measure, PLANSCOPE, run } from "../programs.ts";
import { appliedState, inputs, type Workload } from "../workloads.ts";

/** A state lists every indirect dependency, so tofu takes too long to apply anything larger. */
const MAX_APPLIED = 1000;

export const plan: Row = {
  name: "plan",
  title: "`plan`",
  needs: ["tofu", ...MEASURING],
  cases: eachWorkload((bench, workload) => {
    const { ours, tofu } = plans(bench, workload);
    if (!tofu) return [{ ours: duration(ours.seconds) }];
    const line = speedUp(ours.seconds, tofu.finished ? "tofu" : "tofu stopped at", tofu.seconds);
    const target = { text: "100× faster", holds: tofu.seconds / ours.seconds >= 100 };
    return [workload.instances === 1000 ? { ...line, target } : line];
  }),
};

export const memory: Row = {
  name: "memory",
  title: "Peak memory",
  needs: plan.needs,
  cases: eachWorkload((bench, workload) => {
    const { ours, tofu } = plans(bench, workload);
    const share = ours.bytes / (tofu?.bytes ?? Number.NaN);
    const targets = new Map([
      [1000, { text: "25% or less", holds: share <= 0.25 }],
      [10_000, { text: "under 300 MB", holds: ours.bytes < 300e6 }],
    ]);
    return [
      {
        ours: megabytes(ours.bytes),
        against: tofu && `tofu ${megabytes(tofu.bytes)}`,
        result: tofu && `${Math.round(100 * share)}%`,
        target: targets.get(workload.instances ?? 0),
      },
    ];
  }),
};

/** Measures both tools on the same files and state. tofu is skipped if the workload is too large to apply. */
export function plans(bench: Bench, workload: Workload): { ours: Measurement; tofu?: Measurement } {
  const { after, before, instances = 0 } = workload;
  if (instances > MAX_APPLIED) return { ours: measureOurs(bench, "plan", ...inputs(workload)) };
  const state = before ? [`-state=${appliedState(before)}`] : [];
  if (before) run(["tofu", `-chdir=${after}`, "get"]);
  const ours = measureOurs(bench, "plan", after, ...state.map((flag) => `-${flag}`));
  const tofu = measure(
    ["tofu", `-chdir=${after}`, "plan", "-refresh=false", "-input=false", "-no-color", ...state],
    bench.limitSeconds,
  );
  if (tofu.finished && totals(ours) !== totals(tofu))
    throw new Error(`The plans differ: "${totals(ours)}" here, and "${totals(tofu)}" from tofu.`);
  return { ours, tofu };
}

/** Measures planscope. Unlike the other programs, it fails the row if it runs out of time. */
export function measureOurs(bench: Bench, ...words: string[]): Measurement {
  const measurement = measure([PLANSCOPE, ...words], bench.limitSeconds);
  if (!measurement.finished) throw new Error(`planscope did not finish in ${bench.limitSeconds} s.`);
  return measurement;
}

function totals({ output }: Measurement): string | undefined {
  return /^Plan: .*/m.exec(readFileSync(output, "utf8"))?.[0];
}
