/**
 * Reads what was dropped or picked, for `app/ui/src/state/arrival.rs`. The engine decides which folders
 * are roots, and which files each of them needs.
 */

import { bundle, unbundle } from "./bundle.ts";
import { type Digests, digestsOf, isLossy } from "./digests.ts";
import { Ignored } from "./ignored.ts";
import { nameOf } from "./paths.ts";
import { type Entry, onDisk, type TextFile, Tree } from "./tree.ts";
import { listZip, makeZip } from "./zip.ts";

/** The most files to take from a folder that has no configuration to say which it needs. */
const MAX_LOOSE_FILES = 50;

/** A larger file is not expanded just to see whether it is a binary plan. */
const MAX_PLAN_BYTES = 32 << 20;

/** The fields that every `OpenedFiles` has. See `app/model/src/open.rs`. */
interface OpenedFiles {
  /** The root module or template, if the files are all of one. Otherwise each stands by itself. */
  root: string | null;
  files: TextFile[];
  /** The root's files that are not text. */
  digests?: Record<string, Digests>;
  /** The paths of the files that git ignores. */
  private?: string[];
  /** Prose about files that could not be taken. */
  problems: string[];
}

/** `RootFiles` in `engine/workspace/src/root.rs`. */
interface RootFiles {
  files: [path: string, name: string][];
  possible_plans: string[];
  workspace_name: string | null;
}

export class Arrival {
  constructor(
    private readonly tree: Tree,
    readonly name: string,
    /** Single files, a zip or a folder, or else the workspace file that a zip from this page stands for. */
    private readonly source: "files" | "zip" | "folder" | TextFile,
  ) {}

  /** The JSON of each `ListedFile` among which the engine is to look for roots. */
  listing(): string {
    const paths = this.source === "zip" || this.source === "folder" ? this.tree.paths : [];
    const listed = (path: string, entry = this.tree.entry(path)) => ({
      path,
      size: entry?.size ?? 0,
      is_broken_link: entry?.brokenLink !== undefined,
    });
    return JSON.stringify(paths.map((path) => listed(path)));
  }

  texts(paths: string[]): Promise<(string | null)[]> {
    return Promise.all(paths.map((path) => this.tree.text(path)));
  }

  /** `json` is the `RootFiles` of the root called `root`. Resolves to the JSON of an `OpenedFiles`. */
  async takeRoot(root: string, json: string): Promise<string> {
    const { files, possible_plans, workspace_name }: RootFiles = JSON.parse(json);
    const names = new Map(files);
    const opened = await read(this.tree, [...names.keys()], root, (path) => names.get(path) ?? path);
    const unread = (await this.tree.files(possible_plans)).map(({ path, text }) => ({
      path: nameOf(path),
      text,
    }));
    return JSON.stringify({ ...opened, unread, workspace_name, hides_links: this.source === "folder" });
  }

  /** Takes each file by itself, for when there is no root. Resolves to the JSON of an `OpenedFiles`. */
  async takeAll(): Promise<string> {
    const { tree, source } = this;
    if (typeof source !== "string") return JSON.stringify({ files: [source] });
    if (tree.paths.length === 0 || (source !== "files" && tree.paths.length > MAX_LOOSE_FILES)) {
      const hint =
        source === "folder" ? " Browsers hide symbolic links: if its files are links, open it as a zip." : "";
      throw new Error(
        `There are no \`.tf\` files or templates in it. Open the configuration's folder, or a plan.${hint}`,
      );
    }
    return JSON.stringify(await read(tree, tree.paths, null, nameOf));
  }
}

export async function arrive(items: (File | FileSystemEntry)[]): Promise<Arrival> {
  const tree = new Tree();
  let isLoose = true;
  for (const item of items) {
    const inner =
      item instanceof File && !item.webkitRelativePath && (await archive(onDisk(item), item.name));
    if (!(item instanceof File)) await tree.addFolder(item as FileSystemDirectoryEntry);
    else if (inner && !isPlan(inner) && items.length === 1)
      for (const [path, entry] of inner) tree.add(path, entry);
    else tree.add(item.webkitRelativePath || item.name, onDisk(item));
    isLoose &&= item instanceof File && tree.entry(item.name) !== undefined;
  }
  const name = items.length === 1 ? (items[0]?.name ?? "") : ".";
  const hasFolder = items.some((item) => !(item instanceof File) || item.webkitRelativePath);
  const saved = isLoose ? null : await unbundle(tree);
  return new Arrival(tree, name, saved ?? (isLoose ? "files" : hasFolder ? "folder" : "zip"));
}

async function read(
  tree: Tree,
  paths: string[],
  root: string | null,
  rename: (path: string) => string,
): Promise<OpenedFiles> {
  const files = await tree.files(paths);
  const problems = [];
  const digests: [string, Digests][] = [];
  /** The names of the files that are left out, by the reason. */
  const leftOut = new Map<string, string[]>();
  const leaveOut = (reason: string, name: string) => {
    const names = leftOut.get(reason) ?? [];
    leftOut.set(reason, names);
    names.push(name);
  };
  for (const path of new Set(paths)) {
    const [name, entry, text] = [nameOf(path), tree.entry(path), await tree.text(path)];
    if (!entry || (text !== null && (root === null || !(await isLossy(tree, path, text))))) continue;
    if (entry.brokenLink !== undefined) {
      const reason = "a symbolic link cannot be followed out of the zip or in a circle";
      leaveOut(reason, `\`${name}\` (to \`${entry.brokenLink}\`)`);
      continue;
    }
    const mayBePlan = tree.wasRead(path) || paths.length === 1;
    const inner = mayBePlan && entry.size < MAX_PLAN_BYTES && (await archive(entry, name).catch(() => null));
    if (inner && isPlan(inner)) {
      problems.push(conversion(name));
      continue;
    }
    const hashed = root === null ? "only text can be opened" : await digestsOf(tree, path);
    if (typeof hashed !== "string") digests.push([rename(path), hashed]);
    else if (text === null) leaveOut(hashed, `\`${name}\``);
  }
  const few = (names: string[]) => names.slice(0, 3).join(", ") + (names.length > 3 ? " and more" : "");
  for (const [reason, names] of leftOut) problems.push(`Left out, as ${reason}: ${few(names)}.`);
  const renamed = files.map(({ path, text }) => ({ path: rename(path), text }));
  const ignored = (await privateAmong(tree, files)).map(rename);
  return { root, files: renamed, digests: Object.fromEntries(digests), private: ignored, problems };
}

const privateAmong = (tree: Tree, files: TextFile[]) => new Ignored(tree).private(files.map((it) => it.path));

function conversion(name: string): string {
  const quoted = /^[\w.-]+$/.test(name) ? name : `"${name}"`;
  return (
    `\`${name}\` is a binary plan file. Where it was made, run \`tofu show -json ${quoted} > plan.json\`, ` +
    "or the same with `terraform`, and open `plan.json`."
  );
}

/** The entries of a zip, whatever it is called, or `null` for another file. */
async function archive(entry: Entry, name: string): Promise<Map<string, Entry> | null> {
  const blob = await entry.blob();
  return ["PK\x03\x04", "PK\x05\x06"].includes(await blob.slice(0, 4).text()) ? listZip(blob, name) : null;
}

/** A CI artifact may hold a plan file called `tfplan` too, but not beside the plan's own state. */
const isPlan = (entries: Map<string, Entry>) => entries.has("tfplan") && entries.has("tfstate");

export async function readFolder(picked: File[], isWanted: (path: string) => boolean): Promise<string> {
  const tree = new Tree();
  for (const file of picked) tree.add(file.webkitRelativePath.replace(/^[^/]*/, ""), onDisk(file));
  const files = await tree.files(tree.paths.filter((path) => isWanted(path)));
  const opened: OpenedFiles = { root: null, files, private: await privateAmong(tree, files), problems: [] };
  return JSON.stringify(opened);
}

export const zipOf = (json: string) => makeZip(bundle(json));
