/** Finds programs, runs them, and measures their time and memory. */

import { execFileSync, spawnSync } from "node:child_process";
import { closeSync, mkdirSync, openSync, readFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { isProgram } from "../e2e/browsers.ts";

const TARGET = fileURLToPath(new URL("../../target", import.meta.url));
/** Where workloads, states and outputs go. */
const SCRATCH = join(TARGET, "bench");
export const PLANSCOPE = process.env.PLANSCOPE ?? join(TARGET, "release/planscope");
export const example = (name: string) => join(TARGET, "release/examples", name);
/** `engine/cli/examples/answer.rs`: what the worker does, natively. */
export const ANSWER = process.env.PLANSCOPE_ANSWER ?? example("answer");

const SOURCES = {
  tofu: "OpenTofu",
  dot: "Graphviz",
  jq: "jq",
  hyperfine: "hyperfine",
  time: "GNU time",
  timeout: "GNU coreutils",
};
export type Program = keyof typeof SOURCES;
/** The programs that `measure` needs. */
export const MEASURING: Program[] = ["hyperfine", "time", "timeout"];

/** A run that takes longer than this is not repeated, since noise matters little at that length. */
const LONG_SECONDS = 1.5;

export type Command = [program: string, ...arguments: string[]];

export interface Measurement {
  /** The median wall time of the whole process, or the limit if it did not finish. */
  seconds: number;
  /** Peak resident memory. */
  bytes: number;
  finished: boolean;
  /** The path of a file that holds the command's standard output. */
  output: string;
}

/** A sentence for each of the programs that is not on PATH. */
export function missing(programs: Program[]): string[] {
  return programs.filter((name) => !locate(name)).map((name) => `${name} (${SOURCES[name]}) is not on PATH`);
}

/** Homebrew installs GNU's programs with a `g` in front, beside the system's own. */
export function locate(name: Program): string | undefined {
  const names = SOURCES[name].startsWith("GNU") ? [`g${name}`, name] : [name];
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isProgram);
}

/** The command's standard output. It throws, with what the command said, if that fails. */
export function run([program, ...rest]: Command): string {
  return execFileSync(program, rest, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 30 });
}

const measured = new Map<string, Measurement>();

/** Runs the command once for its memory and output, then under hyperfine. The result is cached. */
export function measure(command: Command, limitSeconds: number): Measurement {
  const key = JSON.stringify(command);
  let measurement = measured.get(key);
  if (!measurement) {
    measurement = runOnce(command, limitSeconds, scratchFile(`output-${measured.size}`));
    if (measurement.finished && measurement.seconds < LONG_SECONDS)
      measurement.seconds = repeat(command, measurement.seconds);
    measured.set(key, measurement);
  }
  return measurement;
}

function runOnce(command: Command, limitSeconds: number, output: string): Measurement {
  const report = scratchFile("time.txt");
  const limited = [locate("timeout") ?? "timeout", "--foreground", "--signal=KILL", `${limitSeconds}`];
  const file = openSync(output, "w");
  const { status, stderr } = spawnSync(
    locate("time") ?? "time",
    ["--quiet", "--format=%e %M", `--output=${report}`, ...limited, ...command],
    { stdio: ["ignore", file, "pipe"], encoding: "utf8", maxBuffer: 1 << 30 },
  );
  closeSync(file);
  const [seconds = 0, kibibytes = 0] = readFileSync(report, "utf8").split(" ").map(Number);
  const finished = status === 0;
  if (!finished && seconds < limitSeconds) throw new Error(`${basename(command[0])} failed:\n${stderr}`);
  return { seconds: finished ? seconds : limitSeconds, bytes: kibibytes * 1024, finished, output };
}

function repeat(command: Command, roughSeconds: number): number {
  const report = scratchFile("hyperfine.json");
  const runs = Math.min(30, Math.max(3, Math.round(2 / roughSeconds)));
  const quoted = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  run(["hyperfine", "--shell=none", "--output=pipe", `--runs=${runs}`, `--export-json=${report}`, quoted]);
  return JSON.parse(readFileSync(report, "utf8")).results[0].median;
}

export function scratchFile(name: string): string {
  mkdirSync(SCRATCH, { recursive: true });
  return join(SCRATCH, name);
}
