/** The page keeps only text, so of any other file it keeps what a plan can compare. */

import { MAX_BYTES, type Tree } from "./tree.ts";

/** By the function that gives each. See `Digests` in `engine/workspace/src/settings.rs`. */
export type Digests = Record<string, string>;

/** The file's digests, or else why it cannot be hashed. */
export async function digestsOf(tree: Tree, path: string): Promise<Digests | string> {
  if (!isSecureContext) return "a browser hashes files only for a page that came over HTTPS";
  if (!tree.hasRoomFor(path)) return `only ${MAX_BYTES >> 20} MiB can be read`;
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", await bytesOf(tree, path)));
  return {
    filesha256: Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(""),
    filebase64sha256: btoa(String.fromCharCode(...bytes)),
  };
}

/** Whether decoding the file as `text` replaced some of its bytes, as it does in Latin-1. */
export async function isLossy(tree: Tree, path: string, text: string): Promise<boolean> {
  if (!text.includes("\uFFFD")) return false;
  const bytes = await bytesOf(tree, path);
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return false;
  } catch {
    return true;
  }
}

const bytesOf = async (tree: Tree, path: string) => (await tree.blob(path)).arrayBuffer();
