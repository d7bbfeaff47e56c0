/** Lays out the unfolded graph of creating a whole configuration, with planscope and with Graphviz. */

import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { atLeast, type Bench, type Comparison, eachWorkload, type Row, speedUp, times } from "../bench.ts";
import { example, locate } from "../programs.ts";
import type { Workload } from "../workloads.ts";

const NODES = 1000;
const MIN_SPEED_UP = 20;
const MAX_CROSSINGS = 1.15;
/** The exit code of `timeout`. */
const TIMED_OUT = 124;

export const layout: Row = {
  name: "layout",
  title: "Layout",
  needs: ["dot", "timeout"],
  cases: eachWorkload(compare, NODES),
};

function compare({ limitSeconds }: Bench, { after }: Workload): Comparison[] {
  const files = readdirSync(after, { recursive: true, encoding: "utf8" }).filter((path) =>
    path.endsWith(".tf"),
  );
  const input = execFileSync(example("diagram"), files, { cwd: after });
  const options = { input, encoding: "utf8" } as const;
  const both = spawnSync(locate("timeout") ?? "", [`${limitSeconds}`, example("against_dot")], options);
  if (both.status !== 0 && both.status !== TIMED_OUT) throw new Error(both.stderr);
  const report = both.status === 0 ? both.stdout : execFileSync(example("against_dot"), ["--alone"], options);
  const { seconds, dotSeconds = limitSeconds, crossings, dotCrossings } = JSON.parse(report);
  const target = atLeast(dotSeconds / seconds, MIN_SPEED_UP);
  const time = { aspect: "time", ...speedUp(seconds, "dot", dotSeconds), target };
  if (dotCrossings === undefined) return [time];
  return [
    time,
    {
      aspect: "crossings",
      ours: crossings.toLocaleString("en"),
      against: `dot ${dotCrossings.toLocaleString("en")}`,
      result: dotCrossings > 0 ? times(crossings / dotCrossings) : "",
      target: { text: `at most ${times(MAX_CROSSINGS)}`, holds: crossings <= MAX_CROSSINGS * dotCrossings },
    },
  ];
}
