/** Files on disk, and the ways in which a user hands them to the page. */

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import type { Locator } from "playwright-core";
import type { Visitor } from "./visitor.ts";

export type Files = Record<string, string | Uint8Array>;

const scratch = mkdtempSync(join(tmpdir(), "planscope-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** Writes the files to a new folder called `project`. */
export function folder(files: Files): string {
  const root = join(mkdtempSync(join(scratch, "files-")), "project");
  mkdirSync(root);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

export function loose(files: Files): string[] {
  const root = folder(files);
  return Object.keys(files).map((name) => join(root, name));
}

/** A symbolic link in a zip. */
export interface Link {
  to: string;
}

export async function zip(
  files: Record<string, Files[string] | Link>,
  password?: string,
): Promise<Uint8Array> {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, password });
  for (const [path, content] of Object.entries(files)) {
    const isLink = typeof content === "object" && "to" in content;
    const bytes = new Uint8Array(Buffer.from(isLink ? content.to : content));
    await writer.add(path, new Uint8ArrayReader(bytes), isLink ? { unixMode: 0o120777 } : {});
  }
  return writer.close();
}

/** Opens a folder's path, or a list of files, through the menu. */
export async function pick(user: Visitor, side: string, paths: string | string[]): Promise<void> {
  await user.button("Open").click();
  const section = user.page.locator(".menu-panel .section", { hasText: `Into ${side}` });
  await pickWith(section.getByText(Array.isArray(paths) ? "Files or a zip" : "A folder"), paths);
}

/** Clicks a control that opens the file chooser, and chooses `paths` there. */
export async function pickWith(control: Locator, paths: string | string[]): Promise<void> {
  const chooser = control.page().waitForEvent("filechooser");
  await control.click();
  await (await chooser).setFiles(paths);
}

/** Drags from outside the browser, as the system would. */
export async function drop(user: Visitor, side: string, files: string[]): Promise<void> {
  const session = await user.page.context().newCDPSession(user.page);
  const drag = {
    x: 200,
    y: side === "Before" ? 750 : 400,
    data: { items: [], files, dragOperationsMask: 1 },
  };
  await session.send("Input.dispatchDragEvent", { type: "dragEnter", ...drag });
  await session.send("Input.dispatchDragEvent", { type: "dragOver", ...drag });
  await user.page.locator(".drop-zone").first().waitFor();
  await session.send("Input.dispatchDragEvent", { type: "dragOver", ...drag });
  await user.page.locator(".drop-zone.aimed", { hasText: side }).waitFor();
  await session.send("Input.dispatchDragEvent", { type: "drop", ...drag });
}

/** The path of the file that `act` downloads. */
export async function saved(user: Visitor, act: () => Promise<void>): Promise<string> {
  const [file] = await Promise.all([user.page.waitForEvent("download"), act()]);
  const path = join(folder({}), file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

/** Clicks, and returns the path of what that downloads. */
export const download = (user: Visitor, text: string) => saved(user, () => user.page.getByText(text).click());
