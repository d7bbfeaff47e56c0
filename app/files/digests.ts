/** The page keeps only text, so of any other file it keeps what a plan can compare. */

/** By the function that gives each. See `Digests` in `engine/workspace/src/settings.rs`. */
export type Digests = Record<string, string>;

export async function digestsOf(blob: Blob): Promise<Digests> {
  if (!isSecureContext) {
    throw new Error("A browser hashes binary files only for a secure page. Open planscope over HTTPS.");
  }
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", await blob.arrayBuffer()));
  return {
    filesha256: Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(""),
    filebase64sha256: btoa(String.fromCharCode(...bytes)),
  };
}
