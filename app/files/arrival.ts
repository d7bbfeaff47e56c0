/** From what was dropped or picked to the files of one side. `app/ui/src/state/files.rs` is the caller. */

import { bundle, unbundle } from "./bundle.ts";
import { Ignored } from "./ignored.ts";
import { Modules } from "./modules.ts";
import { folderOf, isWithin, join, nameOf, relative } from "./paths.ts";
import { type Entry, onDisk, type TextFile, Tree } from "./tree.ts";
import { listZip, makeZip } from "./zip.ts";

/** The most files to take from a folder that has no configuration to say which it needs. */
const MOST_LOOSE_FILES = 50;
/** CloudFormation takes no template over 1 MB, which is twice that in UTF-16. */
const MOST_TEMPLATE_BYTES = 2 << 20;

/** A larger file is not expanded just to see whether it is a binary plan. */
const MOST_PLAN_BYTES = 32 << 20;

export type IsTemplate = (text: string) => boolean;

/** `Opened` in `app/model/src/open.rs`. */
interface Opened {
  /** The root module or template, if the files are all of one. Otherwise each stands by itself. */
  root: string | null;
  files: TextFile[];
  /** The paths of those that git ignores. */
  private?: string[];
  unread?: TextFile[];
  hides_links?: boolean;
  workspace_name?: string;
  /** Prose about files that could not be taken. */
  problems: string[];
}

interface Choice {
  path: string;
  about: string;
  take(): Promise<Opened>;
}

export class Arrival {
  constructor(
    private readonly choices: Choice[],
    private readonly hidesLinks = false,
  ) {}

  /** The JSON of a list of `[path, about]`. It has at least one. */
  roots(): string {
    return JSON.stringify(this.choices.map(({ path, about }) => [path, about]));
  }

  async take(index: number): Promise<string> {
    return JSON.stringify({ ...(await this.choices[index]?.take()), hides_links: this.hidesLinks });
  }
}

export async function arrive(items: (File | FileSystemEntry)[], isTemplate: IsTemplate): Promise<Arrival> {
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
  const only = (opened: Opened) => new Arrival([{ path: "", about: "", take: async () => opened }]);
  const saved = !isLoose && (await unbundle(tree));
  if (saved) return only({ root: null, files: [saved], problems: [] });

  const top = items.length === 1 ? (items[0]?.name ?? "") : ".";
  const modules = isLoose ? [] : await rootModules(tree, top);
  const choices = isLoose || modules.length > 0 ? modules : await templates(tree, isTemplate);
  const hasFolder = items.some((item) => !(item instanceof File) || item.webkitRelativePath);
  if (choices.length > 0) return new Arrival(choices, hasFolder);
  if (tree.paths.length === 0 || (!isLoose && tree.paths.length > MOST_LOOSE_FILES)) {
    const hint = hasFolder ? " Browsers hide symbolic links: if its files are links, open it as a zip." : "";
    throw new Error(
      `There are no \`.tf\` files or templates in it. Open the configuration's folder, or a plan.${hint}`,
    );
  }
  return only(await read(tree, tree.paths, null, nameOf));
}

async function rootModules(tree: Tree, top: string): Promise<Choice[]> {
  const modules = Modules.in(tree);
  return (await modules.roots()).map((root) => ({
    path: root || top,
    about: modules.count(root) === 1 ? "1 file" : `${modules.count(root)} files`,
    async take() {
      const selected = (await tree.text(join(root, ".terraform/environment")))?.trim() || "default";
      const kept = selected === "default" ? root : join(root, `terraform.tfstate.d/${selected}`);
      const state = [join(kept, "terraform.tfstate")].filter((path) => tree.entry(path));
      const rename = (path: string) => (state.includes(path) ? nameOf(path) : relative(root, path));
      const { needed, unread } = await modules.needs(root);
      const opened = await read(tree, [...needed, ...state, ...brokenLinks(tree, root)], root || top, rename);
      return {
        ...opened,
        unread: (await tree.files(unread)).map(({ path, text }) => ({ path: nameOf(path), text })),
        workspace_name: selected === "default" ? undefined : selected,
      };
    },
  }));
}

/** Those in the root or above it that may stand for a folder of modules. */
function brokenLinks(tree: Tree, root: string): string[] {
  const isOnTheWay = (path: string) => isWithin(root, folderOf(path)) || isWithin(path, root);
  return tree.paths.filter((it) => tree.entry(it)?.brokenLink && !nameOf(it).includes(".") && isOnTheWay(it));
}

/** Each comes with the files that may hold its parameters, among which the page then asks. */
async function templates(tree: Tree, isTemplate: IsTemplate): Promise<Choice[]> {
  const isSmall = (path: string) => (tree.entry(path)?.size ?? 0) <= MOST_TEMPLATE_BYTES;
  const data = await tree.files(
    tree.paths.filter((path) => /\.(json|ya?ml|template)$/i.test(path) && isSmall(path)),
  );
  const found = new Set(data.filter((file) => isTemplate(file.text)).map((file) => file.path));
  const others = data.filter((file) => !found.has(file.path));
  const values = others.filter(
    (it) => /(^|\/)param(eter)?s\//i.test(it.path) || it.text.includes("ParameterKey"),
  );
  const isValues = (file: TextFile) => /param/i.test(nameOf(file.path)) || values.includes(file);
  return [...found].map((path) => ({
    path,
    about: "CloudFormation template",
    take() {
      const folder = folderOf(path);
      const beside = others.filter((file) => folderOf(file.path) === folder && isValues(file));
      // A lone file elsewhere would be used unasked, though it may be another template's.
      const elsewhere = values.length > 1 || found.size === 1 ? values : [];
      const paths = [path, ...(beside.length > 0 ? beside : elsewhere).map((file) => file.path)];
      return read(tree, paths, path, (other) => relative(folder, other));
    },
  }));
}

async function read(tree: Tree, paths: string[], root: string | null, rename: (path: string) => string) {
  const files = await tree.files(paths);
  const problems = [];
  const [binary, broken]: [string[], string[]] = [[], []];
  for (const path of new Set(paths)) {
    const [name, entry] = [nameOf(path), tree.entry(path)];
    if (!entry || (await tree.text(path)) !== null) continue;
    if (entry.brokenLink !== undefined) {
      broken.push(`\`${name}\` (to \`${entry.brokenLink}\`)`);
      continue;
    }
    const mayBePlan = tree.wasRead(path) || paths.length === 1;
    const inner = mayBePlan && entry.size < MOST_PLAN_BYTES && (await archive(entry, name).catch(() => null));
    if (inner && isPlan(inner)) problems.push(conversion(name));
    else binary.push(`\`${name}\``);
  }
  const few = (names: string[]) => names.slice(0, 3).join(", ") + (names.length > 3 ? " and more" : "");
  if (binary.length > 0) problems.push(`Left out, as only text can be opened: ${few(binary)}.`);
  if (broken.length > 0) {
    problems.push(
      `Left out, as a symbolic link cannot be followed out of the zip or in a circle: ${few(broken)}.`,
    );
  }
  const renamed = files.map(({ path, text }) => ({ path: rename(path), text }));
  return { root, files: renamed, private: (await privateAmong(tree, files)).map(rename), problems };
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
  const opened: Opened = { root: null, files, private: await privateAmong(tree, files), problems: [] };
  return JSON.stringify(opened);
}

export const zipOf = (json: string) => makeZip(bundle(json));
