/** How much more time and memory ten times as many instances take. */

import {
  atMost,
  type Bench,
  type Comparison,
  duration,
  eachWorkload,
  megabytes,
  type Row,
  times,
} from "../bench.ts";
import { MEASURING } from "../programs.ts";
import { inputs, type Workload } from "../workloads.ts";
import { measureOurs } from "./plan.ts";

const MAX_GROWTH = 13;
const COMMANDS = {
  "`plan`": ["plan"],
  SVG: ["graph", "--format=svg"],
  "unfolded SVG": ["graph", "--format=svg", "--type=apply", "--unfold"],
};

export const growth: Row = {
  name: "growth",
  title: "Growth",
  needs: MEASURING,
  cases: eachWorkload((bench, large) => {
    const small = large.shape && bench.generate(large.shape, 1000);
    return small ? Object.entries(COMMANDS).flatMap((command) => compare(bench, command, small, large)) : [];
  }, 10_000),
};

function compare(
  bench: Bench,
  [name, command]: [string, string[]],
  small: Workload,
  large: Workload,
): Comparison[] {
  const from = measureOurs(bench, ...command, ...inputs(small));
  const to = measureOurs(bench, ...command, ...inputs(large));
  const line = (aspect: string, from: number, to: number, show: (value: number) => string) => ({
    aspect: `${name}, ${aspect}`,
    ours: show(to),
    against: `${show(from)} at 1,000`,
    result: times(to / from),
    target: atMost(to / from, MAX_GROWTH),
  });
  return [line("time", from.seconds, to.seconds, duration), line("memory", from.bytes, to.bytes, megabytes)];
}
