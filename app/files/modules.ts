/**
 * Finds the root modules in a tree, and the files that each may read. It goes by the text and not the
 * syntax, so that a broken configuration opens too, and errs towards keeping a file.
 */

import { computesPaths, Mentions } from "./mentions.ts";
import { folderOf, isWithin, join, relative } from "./paths.ts";
import type { Tree } from "./tree.ts";

const CONFIGURATION = /\.(tf|tofu)(\.json)?$/i;
const VARIABLES = /\.tfvars(\.json)?$/i;
const DATA = /\.(json|ya?ml|txt|tftpl|tpl)$/i;
const MAY_BE_PLAN = /\.(json|jsonl|txt|log|out|tfplan)$|plan[^.]*$/i;
const BACKEND = /\bbackend\s+"?[\w-]+"?\s*\{|^\s*cloud\s*\{|"terraform"\s*:\s*\{[^}]*"(backend|cloud)"\s*:/m;
const MANIFEST = ".terraform/modules/modules.json";

/** The paths that a root module has a use for, its own files first, and those beside it that may be plans. */
interface Needs {
  needed: string[];
  unread: string[];
}

export class Modules {
  private constructor(
    private readonly tree: Tree,
    private readonly files: Map<string, string[]>,
  ) {}

  static in(tree: Tree): Modules {
    const files = new Map<string, string[]>();
    for (const path of tree.paths.filter((path) => CONFIGURATION.test(path))) {
      files.set(folderOf(path), [...(files.get(folderOf(path)) ?? []), path]);
    }
    return new Modules(tree, files);
  }

  count(folder: string): number {
    return this.files.get(folder)?.length ?? 0;
  }

  /** The folders that keep a state, those that no other calls, and the one that holds all the others. */
  async roots(): Promise<string[]> {
    const own = [...this.files.keys()].filter((folder) => !/(^|\/)\.terraform\//.test(folder)).sort();
    const calls = await Promise.all(own.map((folder) => this.named(folder, /\bsource"?\s*[=:]\s*/)));
    const called = new Set(calls.flat());
    const top = own.find((folder) => own.every((other) => isWithin(other, folder)));
    const keepsState = await Promise.all(own.map((folder) => this.keepsState(folder)));
    const certain = new Set([top, ...own.filter((_, index) => keepsState[index])]);
    const uncalled = own.filter((folder) => certain.has(folder) || !called.has(folder));
    const likely = uncalled.filter(
      (folder) => certain.has(folder) || !/(^|\/)(modules|attached)\//.test(folder),
    );
    return [likely, uncalled].find((folders) => folders.length > 0) ?? own;
  }

  private async keepsState(folder: string): Promise<boolean> {
    return !!this.tree.entry(join(folder, "terraform.tfstate")) || BACKEND.test(await this.text(folder));
  }

  async needs(root: string): Promise<Needs> {
    const attached = [...this.files.keys()].filter((folder) => folderOf(folder) === join(root, "attached"));
    const folders = new Set([root, ...attached, ...(await this.downloaded(root))]);
    for (const folder of folders) for (const callee of await this.named(folder, /(?:)/)) folders.add(callee);
    const others = this.tree.paths.filter(
      (path) => !CONFIGURATION.test(path) && !/\.tfstate(\.|$)/.test(path),
    );
    const isNear = (folder: string) =>
      folder === root || (folderOf(folder) === root && !this.files.has(folder));
    const variables = others.filter((path) => VARIABLES.test(path) && isNear(folderOf(path)));
    const fromInit = others.filter((path) =>
      [".terraform.lock.hcl", MANIFEST].includes(relative(root, path)),
    );
    const data = await this.data(root, folders, variables, others);
    const [own = [], ...callees] = [...folders].map((folder) => this.files.get(folder) ?? []);
    const needed = new Set([...own, ...variables, ...callees.flat(), ...data, ...fromInit]);
    const unread = others.filter((it) => folderOf(it) === root && MAY_BE_PLAN.test(it) && !needed.has(it));
    return { needed: [...needed], unread };
  }

  /** Those of `paths` that the modules in `folders` may read. */
  private async data(root: string, folders: Set<string>, variables: string[], paths: string[]) {
    const mentions = new Mentions(root);
    let mustGuess = false;
    const scan = (text: string, folder: string) => {
      mentions.add(text, folder);
      mustGuess ||= computesPaths(text);
    };
    for (const folder of folders) scan(await this.text(folder), folder);
    for (const file of await this.tree.files(variables)) scan(file.text, root);
    // A template may read files too.
    for (const { path, text } of await this.tree.files(paths.filter((path) => mentions.names(path)))) {
      if (/\$\{.*file\w*\(/.test(text)) scan(text, folderOf(path));
    }
    const isInReach = (owner = root) => folders.has(owner) || isWithin(root, owner);
    const isGuess = (path: string) =>
      (folderOf(path) === root && DATA.test(path)) || (mentions.hints(path) && isInReach(this.owner(path)));
    return paths.filter((path) => mentions.names(path) || (mustGuess && isGuess(path)));
  }

  /** The nearest module that holds the file. */
  private owner(path: string): string | undefined {
    const folder = folderOf(path);
    if (this.files.has(folder)) return folder;
    return folder ? this.owner(folder) : undefined;
  }

  private async text(folder: string): Promise<string> {
    const files = await this.tree.files(this.files.get(folder) ?? []);
    return files.map((file) => file.text.replace(/^[ \t]*(#|\/\/).*/gm, "")).join("\n");
  }

  /** The modules whose relative path stands in quotes after `lead`. `./x/${y}` names all in `x`. */
  private async named(folder: string, lead: RegExp): Promise<string[]> {
    const quoted = new RegExp(`${lead.source}"(\\.\\.?(?:[/\\\\][^"$\\n]*)?)(["$])`, "g");
    return [...(await this.text(folder)).matchAll(quoted)].flatMap(([, path = "", end]) => {
      if (end === '"') return [join(folder, path)].filter((it) => it !== folder && this.files.has(it));
      const parent = join(folder, folderOf(path));
      return [...this.files.keys()].filter((it) => it !== folder && folderOf(it) === parent);
    });
  }

  private async downloaded(root: string): Promise<string[]> {
    const manifest = (await this.tree.text(join(root, MANIFEST))) ?? "";
    return [...manifest.matchAll(/"Dir":\s*"([^"]*)"/g)].map(([, folder = ""]) => join(root, folder));
  }
}
