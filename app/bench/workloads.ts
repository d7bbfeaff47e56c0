/** What the rows are measured on: generated folders, and a real module that the user names. */

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { run, scratchFile } from "./programs.ts";
import { configuration, type Shape } from "./shapes.ts";

export interface Workload {
  name: string;
  /** A real module has no `shape`, `instances` or `before`. */
  shape?: Shape;
  instances?: number;
  after: string;
  before?: string;
}

/** `generator` is a program to run as `generator SHAPE INSTANCES FOLDER`, in place of `shapes.ts`. */
export function generate(shape: Shape, instances: number, generator?: string): Workload {
  const folder = scratchFile(`${shape}-${instances}`);
  const [before, after] = [join(folder, "before"), join(folder, "config")];
  rmSync(folder, { recursive: true, force: true });
  if (generator) run([generator, shape, `${instances}`, folder]);
  else {
    write(before, configuration(shape, instances, 1));
    write(after, configuration(shape, instances, 2));
  }
  return { name: `${shape} ${instances.toLocaleString("en")}`, shape, instances, before, after };
}

function write(folder: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

export function realModule(folder: string): Workload {
  return { name: basename(folder), after: folder };
}

/** The arguments that give planscope the workload, with its Before side applied in simulation. */
export function inputs({ after, before }: Workload): string[] {
  return before ? [after, `--before=${before}`] : [after];
}

/** The state that `tofu apply` leaves for a Before side. That is slow, so later runs reuse it. */
export function appliedState(before: string): string {
  const hash = createHash("sha256").update(run(["tofu", "version"]));
  const paths = readdirSync(before, { recursive: true, encoding: "utf8" });
  for (const path of paths.filter((path) => path.endsWith(".tf")).sort())
    hash.update(readFileSync(join(before, path)));
  const state = scratchFile(`${hash.digest("hex").slice(0, 16)}.tfstate`);
  if (!existsSync(state)) {
    console.error(`Applying ${before} with tofu, for this run and later ones`);
    run(["tofu", `-chdir=${before}`, "get"]);
    run(["tofu", `-chdir=${before}`, "apply", "-auto-approve", "-input=false", "-no-color"]);
    renameSync(join(before, "terraform.tfstate"), state);
  }
  return state;
}
