/** Which files of a tree git ignores, as far as the rules that came with the tree say. */

import ignore, { type Ignore } from "ignore";
import { folderOf, join, relative } from "./paths.ts";
import type { Tree } from "./tree.ts";

const INSTALLED_MODULE = /(^|\/)\.terraform\/modules\//;
/** Git sets `core.ignoreCase` where the file system ignores case, as it does by default on these. */
const IGNORES_CASE = /Macintosh|Windows/.test(navigator.userAgent);

export class Ignored {
  /** The matchers made so far, by depth and folder. */
  private readonly matchers = new Map<string, Promise<Ignore | null>>();
  private readonly folders = new Map<string, Promise<boolean>>();

  constructor(private readonly tree: Tree) {}

  /** Those of the files that a link leaves out: the ignored ones, and symbolic links to them. */
  async private(paths: string[]): Promise<string[]> {
    const isPrivate = async (path: string) => {
      if (INSTALLED_MODULE.test(path)) return false;
      const target = this.tree.entry(path)?.target;
      return (await this.covers(path, "")) || (target !== undefined && (await this.covers(target, "")));
    };
    const verdicts = await Promise.all(paths.map(isPrivate));
    return paths.filter((_, index) => verdicts[index]);
  }

  /** Nothing in an ignored folder can be included again. Otherwise the nearest rules that match decide. */
  private async covers(path: string, ending: "" | "/"): Promise<boolean> {
    if (await this.coversFolder(folderOf(path))) return true;
    for (let [folder, depth] = [path, 1]; folder; depth++) {
      folder = folderOf(folder);
      const verdict = (await this.matcher(folder, depth))?.test(relative(folder, path) + ending);
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  }

  private async coversFolder(folder: string): Promise<boolean> {
    return folder !== "" && cached(this.folders, folder, () => this.covers(folder, "/"));
  }

  /** The rules of `folder`, for what lies `depth` levels below it. */
  private matcher(folder: string, depth: number): Promise<Ignore | null> {
    return cached(this.matchers, `${depth}/${folder}`, async () => {
      // The last rule that matches wins.
      const files = await this.tree.files([join(folder, ".git/info/exclude"), join(folder, ".gitignore")]);
      if (files.length === 0) return null;
      const matcher = ignore({ ignoreCase: IGNORES_CASE, allowRelativePaths: true });
      for (const { text } of files) matcher.add(text);
      // The library would judge the folders on the way too, unaware that deeper rules include them again.
      for (let level = 1; level < depth; level++) matcher.add(`!/${"*/".repeat(level)}`);
      return matcher;
    });
  }
}

function cached<T>(known: Map<string, T>, key: string, compute: () => T): T {
  const value = known.get(key) ?? compute();
  known.set(key, value);
  return value;
}
