/** Follows the symbolic links of a zip. Only the zip's own entries are ever read. */

import { folderOf, isWithin, join } from "./paths.ts";
import type { Entry } from "./tree.ts";

/** As many as Linux follows in one path. */
const MAX_HOPS = 40;

/**
 * Each entry under every path that leads to it. `links` has each link's target as written. A link that leads
 * nowhere becomes an entry that says so. Links to folders can multiply the paths, so take only as many as fit.
 */
export function* followLinks(
  files: Map<string, Entry>,
  links: Map<string, string>,
): Generator<[string, Entry]> {
  yield* files;
  const children = childrenByFolder(links.size > 0 ? [...files.keys(), ...links.keys()] : []);

  /** Lists what `path` holds under the name `alias`. `entered` has the folders on the way, to find loops. */
  function* expand(alias: string, path: string, entered: string[]): Generator<[string, Entry]> {
    const real = resolve(path, links);
    const [file, inside] = real === null ? [] : [files.get(real), children.get(real)];
    const isLoop = real !== null && entered.some((folder) => isWithin(folder, real));
    if (file && real !== null) yield [alias, { ...file, target: real }];
    else if (real === null || !inside || isLoop || entered.length > MAX_HOPS)
      yield [alias, { size: 0, blob: async () => new Blob(), brokenLink: links.get(path) ?? path }];
    else for (const name of inside) yield* expand(`${alias}/${name}`, join(real, name), [...entered, real]);
  }
  for (const path of links.keys()) yield* expand(path, path, [folderOf(path)]);
}

/** `path` without links, or `null` if it leaves the zip or goes round in a circle. */
function resolve(path: string, links: Map<string, string>): string | null {
  const pending = path.split("/").reverse();
  let [real, hops] = ["", 0];
  for (let part = pending.pop(); part !== undefined; part = pending.pop()) {
    const next = join(real, part);
    const target = links.get(next);
    if (next === ".." || target?.startsWith("/") || (target && ++hops > MAX_HOPS)) return null;
    if (target) pending.push(...target.split(/[/\\]/).reverse());
    else real = next;
  }
  return real;
}

function childrenByFolder(paths: string[]): Map<string, Set<string>> {
  const children = new Map<string, Set<string>>();
  for (const path of paths) {
    let folder = "";
    for (const name of path.split("/")) {
      children.set(folder, (children.get(folder) ?? new Set()).add(name));
      folder = folder ? `${folder}/${name}` : name;
    }
  }
  return children;
}
