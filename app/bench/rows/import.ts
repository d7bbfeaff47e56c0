/** `planscope show` beside `jq .`, on a large plan JSON. */

import { statSync, writeFileSync } from "node:fs";
import { type Bench, type Comparison, megabytes, type Row, speedUp, times } from "../bench.ts";
import { MEASURING, measure, PLANSCOPE, run, scratchFile } from "../programs.ts";
import { inputs } from "../workloads.ts";
import { measureOurs } from "./plan.ts";

const BYTES = 50e6;
const MAX_MEMORY = 6;

export const importing: Row = {
  name: "import",
  title: "`show`",
  needs: ["jq", ...MEASURING],
  cases: (bench) => [{ name: `${megabytes(BYTES)} plan JSON`, measure: () => compare(bench) }],
};

function compare(bench: Bench): Comparison[] {
  const file = largePlan(bench);
  const { size } = statSync(file);
  const ours = measureOurs(bench, "show", file);
  const jq = measure(["jq", ".", file], bench.limitSeconds);
  const target = { text: "faster", holds: ours.seconds < jq.seconds };
  return [
    { aspect: "time", ...speedUp(ours.seconds, "jq", jq.seconds), target },
    {
      aspect: "memory",
      ours: megabytes(ours.bytes),
      against: `file ${megabytes(size)}`,
      result: times(ours.bytes / size),
      target: { text: `under ${times(MAX_MEMORY)}`, holds: ours.bytes < MAX_MEMORY * size },
    },
  ];
}

/** Writes a large plan JSON of the `services` shape. planscope makes it, as tofu cannot apply so many. */
function largePlan(bench: Bench): string {
  const json = (instances: number) =>
    run([PLANSCOPE, "plan", "--format=json", ...inputs(bench.generate("services", instances))]);
  const sample = 2000;
  const file = scratchFile("plan.json");
  writeFileSync(file, json(Math.ceil((sample * BYTES) / json(sample).length)));
  return file;
}
