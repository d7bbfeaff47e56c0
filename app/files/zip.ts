/** Zip archives. Only the entries that are asked for are expanded, so one may hold providers of any size. */

import {
  BlobReader,
  BlobWriter,
  configure,
  TextReader,
  ZipReader,
  ZipWriter,
} from "@zip.js/zip.js/lib/zip-core-custom.js";
import type { Entry, TextFile } from "./tree.ts";

configure({ useWebWorkers: false });

export async function listZip(zip: Blob, name: string): Promise<Map<string, Entry>> {
  const refuse = (cause: string) => new Error(`\`${name}\` ${cause}. Unpack it, and open the folder.`);
  const damaged = () => {
    throw refuse("is damaged, cut short, or packed in a way that browsers do not read");
  };
  const listed = await new ZipReader(new BlobReader(zip)).getEntries().catch(damaged);
  const entries = new Map<string, Entry>();
  for (const entry of listed) {
    if (entry.directory || entry.symlink) continue;
    if (entry.encrypted) throw refuse("has a password");
    // The library stops at the size that an entry declares, so that size can be budgeted.
    const blob = () => entry.getData(new BlobWriter(), { checkCrc32: true }).catch(damaged);
    entries.set(entry.filename, { size: entry.uncompressedSize, blob });
  }
  return entries;
}

export async function makeZip(files: TextFile[]): Promise<Blob> {
  const writer = new ZipWriter(new BlobWriter("application/zip"));
  for (const { path, text } of files) await writer.add(path, new TextReader(text));
  return writer.close();
}
