/** A workspace as a zip of ordinary files: `after/`, `before/`, and a manifest with all the rest. */

import { folderOf, isWithin, join, nameOf, relative } from "./paths.ts";
import type { TextFile, Tree } from "./tree.ts";

const MANIFEST = "planscope.json";
const SIDES = ["after", "before"] as const;

/** `json` is a workspace as a link holds it. */
export function bundle(json: string): TextFile[] {
  const workspace = JSON.parse(json);
  const roots: Record<string, string> = {};
  const files = SIDES.flatMap((side) => {
    const written = (workspace[side] as TextFile[]).filter((file) => file.text || file.path !== "main.tf");
    // The root module lies deep enough for every `../` to stay within its side.
    const climb = (file: TextFile) => join("", file.path).split("/").lastIndexOf("..") + 1;
    const root = side + "/root".repeat(Math.max(0, ...written.map(climb)));
    roots[side] = root;
    delete workspace[side];
    return written.map(({ path, text }) => ({ path: join(root, path), text }));
  });
  return [...files, { path: MANIFEST, text: `${JSON.stringify({ roots, ...workspace }, null, 2)}\n` }];
}

/** The workspace file for a tree that `bundle` made, or `null` for any other. */
export async function unbundle(tree: Tree): Promise<TextFile | null> {
  const path = tree.paths.find((path) => nameOf(path) === MANIFEST && path.split("/").length <= 2);
  const text = path && (await tree.text(path));
  if (!path || !text?.includes('"roots"')) return null;
  const { roots, ...workspace } = parse(text);
  for (const side of SIDES) {
    const [folder, root] = [join(folderOf(path), side), join(folderOf(path), roots?.[side] ?? side)];
    const files = await tree.files(tree.paths.filter((path) => isWithin(path, folder)));
    const isRoots = (file: TextFile) => Number(folderOf(file.path) === root);
    files.sort((a, b) => isRoots(b) - isRoots(a));
    workspace[side] = files.map(({ path, text }) => ({ path: relative(root, path), text }));
  }
  return { path, text: JSON.stringify({ planscope: "workspace", ...workspace }) };
}

function parse(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`\`${MANIFEST}\` is damaged. Open the \`after\` and \`before\` folders one at a time.`);
  }
}
