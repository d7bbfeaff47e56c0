/** The files that came in, by path. Each is read only when it is asked for, and within one budget. */

import { join, nameOf } from "./paths.ts";

const MAX_FILES = 100_000;
const MAX_TEXT_BYTES = 64 << 20;
/** Binary files count too, which are only hashed. */
export const MAX_BYTES = 512 << 20;
/** How much of a file is decoded to see whether it is worth decoding whole. */
const SAMPLE_BYTES = 8 << 10;
const KNOWN_BINARY = /\.(zip|jar|gz|tgz|exe|png|jpe?g|pdf)$|(^|\/)terraform-provider-[^/]*$/i;
/** `.git/info/exclude` is the only file in `.git` that is read. This also matches the folders above it. */
const GIT_EXCLUDES = /(^|\/)\.git(\/info(\/exclude)?)?$/;

export interface Entry {
  size: number;
  blob(): Promise<Blob>;
  /** The target, if this is a symbolic link that cannot be followed. */
  brokenLink?: string;
  /** The file's own path, if a symbolic link led to it. */
  target?: string;
}

export interface TextFile {
  path: string;
  text: string;
}

/** Whether a file or folder can be passed over, as it has no effect on a plan or on what is shared. */
export function isSkipped(path: string): boolean {
  const clutter = /(^|\/)(\.git|\.terragrunt-cache|\.venv|node_modules|__MACOSX|terraform\.d)(\/|$)/;
  // Besides these two, `.terraform` has providers, and the backend's settings with its credentials.
  const fromInit = /(^|\/)\.terraform\/(?!(modules|environment)(\/|$))/;
  const judged = path.replace(GIT_EXCLUDES, "");
  return clutter.test(judged) || fromInit.test(judged) || /^(\._|\.DS_Store$)/.test(nameOf(judged));
}

export function checkCount(files: number): void {
  if (files > MAX_FILES) {
    throw new Error("That is more than 100,000 files. Open only the folder with the configuration.");
  }
}

export class Tree {
  private readonly entries = new Map<string, Entry>();
  private readonly texts = new Map<string, Promise<string | null>>();
  private readonly counted = new Set<string>();
  private bytes = 0;
  private textBytes = 0;

  get paths(): string[] {
    return [...this.entries.keys()].filter((path) => !GIT_EXCLUDES.test(path)).sort();
  }

  add(path: string, entry: Entry): void {
    const clean = join("", path);
    if (!isSkipped(clean)) this.entries.set(clean, entry);
    checkCount(this.entries.size);
  }

  async addFolder(folder: FileSystemDirectoryEntry): Promise<void> {
    const reader = folder.createReader();
    // The reader gives a batch at a time, and then an empty one.
    const next = () => new Promise<FileSystemEntry[]>((give, fail) => reader.readEntries(give, fail));
    for (let batch = await next(); batch.length > 0; batch = await next()) {
      const wanted = batch.filter((entry) => !isSkipped(entry.fullPath));
      await Promise.all(wanted.map((entry) => this.addDropped(entry)));
    }
  }

  private async addDropped(entry: FileSystemEntry): Promise<void> {
    if (entry.isDirectory) return this.addFolder(entry as FileSystemDirectoryEntry);
    // A link that leads nowhere is listed, and has no file.
    const file = await new Promise<File | null>((give) =>
      (entry as FileSystemFileEntry).file(give, () => give(null)),
    );
    if (file) this.add(entry.fullPath, onDisk(file));
  }

  entry(path: string): Entry | undefined {
    return this.entries.get(path);
  }

  /** `null` if there is no such file, or it is not text. */
  text(path: string): Promise<string | null> {
    const text = this.texts.get(path) ?? this.read(path);
    this.texts.set(path, text);
    return text;
  }

  /** Whether the file's size is counted against the budget, so that it is safe to read again. */
  wasRead(path: string): boolean {
    return this.counted.has(path);
  }

  /** Those of the files that are text. */
  async files(paths: string[]): Promise<TextFile[]> {
    const files = await Promise.all(paths.map(async (path) => ({ path, text: await this.text(path) })));
    return files.filter((file): file is TextFile => file.text !== null);
  }

  private async read(path: string): Promise<string | null> {
    const entry = this.entries.get(path);
    if (!entry || entry.brokenLink !== undefined || KNOWN_BINARY.test(path)) return null;
    const blob = await this.blob(path);
    if ((await decode(blob.slice(0, SAMPLE_BYTES), path)).includes("\0")) return null;
    this.textBytes += entry.size;
    checkSize(path, this.textBytes, MAX_TEXT_BYTES, "text files");
    const text = await decode(blob, path);
    return text.includes("\0") ? null : text;
  }

  hasRoomFor(path: string): boolean {
    return this.counted.has(path) || this.bytes + (this.entries.get(path)?.size ?? 0) <= MAX_BYTES;
  }

  /** The file's bytes, which are empty if there is no such file. */
  async blob(path: string): Promise<Blob> {
    const entry = this.entries.get(path);
    if (!entry) return new Blob();
    if (!this.counted.has(path)) this.bytes += entry.size;
    this.counted.add(path);
    checkSize(path, this.bytes, MAX_BYTES, "files");
    return entry.blob();
  }
}

function checkSize(path: string, bytes: number, limit: number, what: string): void {
  if (bytes > limit) {
    throw new Error(
      `With \`${path}\`, the ${what} come to more than ${limit >> 20} MiB. Open fewer, or use the command line.`,
    );
  }
}

export const onDisk = (file: Blob): Entry => ({ size: file.size, blob: async () => file });

/** Unlike `Blob.text`, a `FileReader` heeds a UTF-16 byte-order mark. */
function decode(blob: Blob, path: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error(`\`${path}\` could not be read. Check that it is still there.`));
    reader.readAsText(blob);
  });
}
