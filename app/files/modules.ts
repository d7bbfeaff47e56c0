/**
 * Finds the root modules in a tree, and the files that each may read. It goes by the text and not the
 * syntax, so that a broken configuration opens too, and errs towards keeping a file.
 */

import { folderOf, isWithin, join, nameOf, relative } from "./paths.ts";
import type { Tree } from "./tree.ts";

const CONFIGURATION = /\.(tf|tofu)(\.json)?$/i;
const BESIDE_ROOT =
  /\.(tfvars|json|jsonl|ya?ml|txt|log|out|dot|gv|tftpl|tpl)$|^\.terraform\.lock\.hcl$|plan[^.]*$|\.tfplan$/i;
const MANIFEST = ".terraform/modules/modules.json";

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

  /** The folders that no other calls, and the one that holds all the others. */
  async roots(): Promise<string[]> {
    const own = [...this.files.keys()].filter((folder) => !/(^|\/)\.terraform\//.test(folder)).sort();
    const calls = await Promise.all(own.map((folder) => this.named(folder, /\bsource"?\s*[=:]\s*/)));
    const called = new Set(calls.flat());
    const top = own.find((folder) => own.every((other) => isWithin(other, folder)));
    const uncalled = own.filter((folder) => folder === top || !called.has(folder));
    const likely = uncalled.filter((folder) => folder === top || !/(^|\/)(modules|attached)\//.test(folder));
    return [likely, uncalled].find((folders) => folders.length > 0) ?? own;
  }

  /** The root's own files come first. */
  async needs(root: string): Promise<string[]> {
    const attached = [...this.files.keys()].filter((folder) => folderOf(folder) === join(root, "attached"));
    const folders = new Set([root, ...attached, ...(await this.downloaded(root))]);
    const data: string[] = [];
    const { paths } = this.tree;
    const others = paths.filter((path) => !CONFIGURATION.test(path) && !/\.tfstate(\.|$)/.test(path));
    for (const folder of folders) {
      for (const callee of await this.named(folder, /(?:)/)) folders.add(callee);
      data.push(...mentioned(await this.text(folder), [folder, root], others));
    }
    const [own = [], ...callees] = [...folders].map((folder) => this.files.get(folder) ?? []);
    const isVariables = (path: string) =>
      /\.tfvars(\.json)?$/.test(path) && folderOf(folderOf(path)) === root;
    const beside = others.filter((path) =>
      folderOf(path) === root
        ? BESIDE_ROOT.test(nameOf(path))
        : isVariables(path) && !this.files.has(folderOf(path)),
    );
    const manifest = others.filter((path) => relative(root, path) === MANIFEST);
    return [...new Set([...own, ...beside, ...callees.flat(), ...data, ...manifest])];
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

/** Those of `paths` that `text` names, or that lie in a folder in which it looks files up. */
function mentioned(text: string, bases: string[], paths: string[]): string[] {
  const endings = new Set<string>();
  const folders = new Set<string>();
  for (const line of text.split("\n")) {
    // What follows a quote or an interpolation, up to the next of either or a wildcard.
    for (const [, part = "", end] of line.matchAll(/["}]([^"${}*]+)(?=(["$*{]))/g)) {
      endings.add(join("", part).replace(/^(\.\.\/)+/, ""));
      const folder = end === '"' ? line.includes("fileset") && part : part.includes("/") && folderOf(part);
      if (folder) for (const base of bases) folders.add(join(base, folder));
      if (end !== '"' && part.startsWith("/") && !folder) folders.add(`${bases[0]}/`);
    }
  }
  const isNamed = (path: string): boolean =>
    endings.has(path) || (path.includes("/") && isNamed(path.slice(path.indexOf("/") + 1)));
  const isLookedUp = (path: string) =>
    folders.has(`${folderOf(path)}/`) || [...folders].some((folder) => folder && isWithin(path, folder));
  return paths.filter((path) => isNamed(path) || isLookedUp(path));
}
