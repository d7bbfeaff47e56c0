/** Zip archives. Only the entries that are asked for are expanded, so one may hold providers of any size. */

import {
  BlobReader,
  BlobWriter,
  configure,
  TextReader,
  TextWriter,
  ZipReader,
  ZipWriter,
} from "@zip.js/zip.js/lib/zip-core-custom.js";
import { followLinks } from "./links.ts";
import { join } from "./paths.ts";
import { checkCount, type Entry, isSkipped, type TextFile } from "./tree.ts";

/** No system takes a longer path as the target of a link. */
const MAX_LINK_BYTES = 4096;

configure({ useWebWorkers: false });

export async function listZip(zip: Blob, name: string): Promise<Map<string, Entry>> {
  const refuse = (cause: string) => new Error(`\`${name}\` ${cause}. Unpack it, and open the folder.`);
  const damaged = () => {
    throw refuse("is damaged, cut short, or packed in a way that browsers do not read");
  };
  const listed = await new ZipReader(new BlobReader(zip)).getEntries().catch(damaged);
  const [files, links] = [new Map<string, Entry>(), new Map<string, string>()];
  for (const entry of listed) {
    const path = join("", entry.filename);
    if (entry.directory || isSkipped(path)) continue;
    if (entry.encrypted) throw refuse("has a password");
    if (entry.symlink) {
      if (entry.uncompressedSize > MAX_LINK_BYTES) damaged();
      links.set(path, await entry.getData(new TextWriter()).catch(damaged));
    } else {
      // The library stops at the size that an entry declares, so that size can be budgeted.
      const blob = () => entry.getData(new BlobWriter(), { checkCrc32: true }).catch(damaged);
      files.set(path, { size: entry.uncompressedSize, blob });
    }
  }
  const entries = new Map<string, Entry>();
  for (const [path, entry] of followLinks(files, links)) checkCount(entries.set(path, entry).size);
  return entries;
}

export async function makeZip(files: TextFile[]): Promise<Blob> {
  const writer = new ZipWriter(new BlobWriter("application/zip"));
  for (const { path, text } of files) await writer.add(path, new TextReader(text));
  return writer.close();
}
