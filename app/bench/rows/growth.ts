/** How much more time and memory ten times as many instances take. */

import { type Bench, duration, type Line, megabytes, type Row, times } from "../bench.ts";
import { MEASURING } from "../programs.ts";
import { inputs, type Workload } from "../workloads.ts";
import { measureOurs } from "./plan.ts";

const MOST = 13;
const COMMANDS = {
  "`plan`": ["plan"],
  SVG: ["graph", "--format=svg"],
  "unfolded SVG": ["graph", "--format=svg", "--type=apply", "--unfold"],
};

export const growth: Row = {
  name: "growth",
  title: "Growth",
  needs: MEASURING,
  cases: (bench) =>
    bench.workloads.flatMap((large) => {
      const { shape, instances } = large;
      if (!shape || instances !== 10_000) return [];
      const measure = () => {
        const small = bench.generate(shape, 1000);
        return Object.entries(COMMANDS).flatMap((command) => compare(bench, command, small, large));
      };
      return [{ name: large.name, measure }];
    }),
};

function compare(
  bench: Bench,
  [name, command]: [string, string[]],
  small: Workload,
  large: Workload,
): Line[] {
  const from = measureOurs(bench, ...command, ...inputs(small));
  const to = measureOurs(bench, ...command, ...inputs(large));
  const line = (aspect: string, from: number, to: number, show: (value: number) => string) => ({
    aspect: `${name}, ${aspect}`,
    ours: show(to),
    against: `${show(from)} at 1,000`,
    result: times(to / from),
    target: { text: `at most ${times(MOST)}`, holds: to / from <= MOST },
  });
  return [line("time", from.seconds, to.seconds, duration), line("memory", from.bytes, to.bytes, megabytes)];
}
