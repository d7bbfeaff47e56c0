/** Prints the licences of the crates and npm packages that the site holds, which ask to travel with them. */

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

interface Package {
  name: string;
  version: string;
  license: string;
  folder: string;
}

const WASM = "wasm32-unknown-unknown";

const run = (line: string) => {
  const [program = "", ...args] = line.split(" ");
  return execFileSync(program, args, { encoding: "utf8", maxBuffer: 1 << 26 });
};

function crates(): Package[] {
  const page = "--package=planscope-ui --package=planscope-worker";
  const tree = run(`cargo tree --locked ${page} --target=${WASM} --edges=normal,no-proc-macro --prefix=none`);
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  const all: (Package & { source: string | null; manifest_path: string })[] = JSON.parse(
    run(`cargo metadata --locked --format-version=1 --filter-platform=${WASM}`),
  ).packages;
  return all
    .filter((it) => it.source && linked.has(`${it.name} v${it.version}`))
    .map((it) => ({ ...it, folder: dirname(it.manifest_path) }));
}

function npmPackages(): Package[] {
  const folders = run("npm ls --omit=dev --all --parseable").trim().split("\n").slice(1);
  return folders.map((folder) => ({
    ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")),
    folder,
  }));
}

function licenceTexts({ folder, license }: Package): string[] {
  const files = readdirSync(folder, { withFileTypes: true }).filter(
    (it) => it.isFile() && /^(licen[cs]e|copying|copyright|notice)/i.test(it.name),
  );
  const texts = files.map((it) => readFileSync(join(folder, it.name), "utf8").trim());
  return texts.length ? texts : [`Licensed under ${license}. The package has no licence file.`];
}

const holders = new Map<string, string[]>();
for (const it of [...crates(), ...npmPackages()]) {
  for (const text of licenceTexts(it))
    holders.set(text, [...(holders.get(text) ?? []), `${it.name} ${it.version}`]);
}
for (const [text, names] of holders) console.log(`${"=".repeat(80)}\n${names.join(", ")}\n\n${text}\n`);
