/** Measures planscope beside tofu, dot and jq, and prints the table of docs/performance.md. */

import { cpus, totalmem } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { type Site, startSite } from "../e2e/site.ts";
import type { Bench, Comparison, Row } from "./bench.ts";
import { missing, run } from "./programs.ts";
import { download } from "./rows/download.ts";
import { frames } from "./rows/frames.ts";
import { growth } from "./rows/growth.ts";
import { importing } from "./rows/import.ts";
import { keystroke } from "./rows/keystroke.ts";
import { layout } from "./rows/layout.ts";
import { memory, plan } from "./rows/plan.ts";
import { worker } from "./rows/worker.ts";
import { SHAPES, type Shape } from "./shapes.ts";
import { generate, realModule, type Workload } from "./workloads.ts";

const ROWS: Row[] = [plan, memory, growth, worker, keystroke, layout, frames, download, importing];
const ROW_NAMES = ROWS.map((row) => row.name);
const SHAPE_NAMES = Object.keys(SHAPES) as Shape[];

const USAGE = `Usage: ./dev bench [OPTIONS]

  --row NAMES          ${ROW_NAMES.join(",")}
  --shape NAMES        ${SHAPE_NAMES.join(",")}, or none
  --size NUMBERS       Instances, 100,1000,10000 unless given
  --module FOLDER      Also a real root module, in which \`tofu plan\` works as it is
  --limit SECONDS      When to stop a program, 60 unless given
  --generator PROGRAM  Write workloads with \`PROGRAM SHAPE SIZE FOLDER\`, as before/ and config/

The exit code is 1 if a target does not hold or a row could not be measured.`;

function refuse(reason: string): never {
  console.error(`${reason}\n\n${USAGE}`);
  process.exit(2);
}

function readOptions() {
  const text = { type: "string" } as const;
  const help = { type: "boolean", short: "h" } as const;
  try {
    const options = { row: text, shape: text, size: text, module: text, limit: text, generator: text, help };
    return parseArgs({ options }).values;
  } catch (error) {
    return refuse((error as Error).message);
  }
}

function choose<T extends string>(given: string | undefined, known: T[]): T[] {
  const names = given?.split(",") ?? known;
  const unknown = names.find((name) => !known.includes(name as T));
  if (unknown !== undefined) refuse(`"${unknown}" is none of ${known.join(", ")}.`);
  return known.filter((name) => names.includes(name));
}

function positive(text: string): number {
  return /^[1-9]\d*$/.test(text) ? Number(text) : refuse(`"${text}" is not a whole number above zero.`);
}

/** Resolves a path from the user's folder. `dev` changes to the project's root, and sets `INIT_CWD`. */
const fromUser = (path: string) => resolve(process.env.INIT_CWD ?? "", path);

function print(...cells: (string | undefined)[]): void {
  console.log(`| ${cells.map((cell) => cell ?? "").join(" | ")} |`);
}

function printComparison(
  row: Row,
  name: string,
  { aspect, ours, against, result, target }: Comparison,
): void {
  const verdict = target && (target.holds ? "holds" : "**missed**");
  print(aspect ? `${row.title}: ${aspect}` : row.title, name, ours, against, result, target?.text, verdict);
  if (target?.holds === false) process.exitCode = 1;
}

function printUnmeasured(row: Row, name: string, reason: string): void {
  print(row.title, name, "", "", reason.split("\n")[0]?.replace(/:$/, ""), "", "**not measured**");
  console.error(reason);
  process.exitCode = 1;
}

async function printRow(row: Row, bench: Bench): Promise<void> {
  const absent = missing(row.needs);
  if (absent.length > 0) return printUnmeasured(row, "", absent.join("; "));
  for (const { name, measure } of row.cases(bench)) {
    try {
      for (const line of await measure()) printComparison(row, name, line);
    } catch (error) {
      printUnmeasured(row, name, (error as Error).message);
    }
  }
}

async function describeMachine(rows: Row[], site: Promise<Site> | undefined): Promise<string> {
  const peers = (["tofu", "dot", "jq"] as const).filter(
    (name) => rows.some((row) => row.needs.includes(name)) && missing([name]).length === 0,
  );
  // dot prints its version to standard error.
  const versions = peers.map((name) =>
    run(["sh", "-c", `${name} ${name === "dot" ? "-V" : "--version"} 2>&1`]),
  );
  const browser = await site?.then(
    ({ browser }) => [`Chromium ${browser.version()}`],
    () => [],
  );
  const hardware = `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return [hardware, ...versions.map((text) => text.split("\n")[0]), ...(browser ?? [])].join("; ");
}

const options = readOptions();
if (options.help) {
  console.log(USAGE);
  process.exit(0);
}
const rowNames = choose(options.row, ROW_NAMES);
const rows = ROWS.filter((row) => rowNames.includes(row.name));
const shapes = options.shape === "none" ? [] : choose(options.shape, SHAPE_NAMES);
const sizes = (options.size ?? "100,1000,10000").split(",").map(positive);
const generator = options.generator && fromUser(options.generator);
const limitSeconds = positive(options.limit ?? "60");

const workloads: Workload[] = sizes.flatMap((size) =>
  shapes.map((shape) => generate(shape, size, generator)),
);
if (options.module) workloads.push(realModule(fromUser(options.module)));
else console.error("No real module is measured. Name one with --module.");

let site: Promise<Site> | undefined;
const bench: Bench = {
  workloads,
  limitSeconds,
  generate: (shape, instances) => generate(shape, instances, generator),
  site: () => (site ??= startSite()),
};

print("What", "Workload", "planscope", "Against", "Result", "Target", "Verdict");
console.log("|---|---|--:|--:|--:|---|---|");
for (const row of rows) await printRow(row, bench);
console.log(`\nMeasured on ${await describeMachine(rows, site)}.`);
await site?.then(
  (started) => started.close(),
  () => {},
);
