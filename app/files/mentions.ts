/** Finds the data files that a module's text may read. It goes by the text and not the syntax. */

import { folderOf, isWithin, join } from "./paths.ts";

/** A call of `file`, `templatefile` or the like on anything but a path that is written out. */
const COMPUTED_READ = /\b(template)?file\w*\((?!\s*"(\$\{path\.\w+\})?[^"$\n]*"\s*[,)])/;

export const computesPaths = (text: string): boolean => COMPUTED_READ.test(text);

export class Mentions {
  private readonly exact = new Set<string>();
  /** Paths whose start is not known, because it may be computed elsewhere. */
  private readonly endings = new Set<string>();
  /** Folders in which files are looked up. One that ends in a slash counts without its subfolders. */
  private readonly folders = new Set<string>();

  constructor(private readonly root: string) {}

  add(text: string, module: string): void {
    for (const line of text.split("\n")) {
      // What follows a quote or an interpolation, up to the next of either or a wildcard.
      const parts = line.matchAll(/(?:\{path\.(\w+)\}|["}])([^"${}*]+)(?=(["$*{]))/g);
      for (const [, anchor, part = "", end] of parts) {
        const bases = anchor === undefined ? [module, this.root] : [anchor === "module" ? module : this.root];
        for (const base of bases) this.exact.add(join(base, part));
        if (anchor === undefined) this.endings.add(join("", part).replace(/^(\.\.\/)+/, ""));
        const folder = end === '"' ? line.includes("fileset") && part : part.includes("/") && folderOf(part);
        if (folder) for (const base of bases) this.folders.add(join(base, folder));
        if (end !== '"' && part.startsWith("/") && !folder) this.folders.add(`${bases[0]}/`);
      }
    }
  }

  /** Whether the text names the file, or looks files up in its folder. */
  names(path: string): boolean {
    if (this.exact.has(path) || this.folders.has(`${folderOf(path)}/`)) return true;
    return [...this.folders].some((folder) => folder && isWithin(path, folder));
  }

  /** Whether the text has the end of the file's path. */
  hints(path: string): boolean {
    return this.endings.has(path) || (path.includes("/") && this.hints(path.slice(path.indexOf("/") + 1)));
  }
}
