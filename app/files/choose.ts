/**
 * The ways in which files reach the page. A dialog and a drop must be answered within their event, so
 * this part loads with the page, and the rest when it is first needed.
 */

import type { Arrival } from "./arrival.ts";
import { saveFile } from "./save.ts";

const reading = () =>
  import("./arrival.ts").catch(() => {
    throw new Error("The code that opens files could not be loaded. Check your connection.");
  });

/** Resolves to `null` if the user cancels. */
export async function pickFiles(isFolder: boolean): Promise<Arrival | null> {
  const files = await dialog(isFolder);
  return files && (await reading()).arrive(files);
}

export async function takeDrop(data: DataTransfer): Promise<Arrival> {
  const dropped = Array.from(data.items).flatMap((item) => {
    const entry = item.webkitGetAsEntry();
    return (entry?.isDirectory ? entry : item.getAsFile()) ?? [];
  });
  return (await reading()).arrive(dropped);
}

/** Resolves to the JSON of the wanted files in a folder, as an `OpenedFiles`, or to `null`. */
export async function pickFolder(isWanted: (path: string) => boolean): Promise<string | null> {
  const files = await dialog(true);
  return files && (await reading()).readFolder(files, isWanted);
}

/** `json` is a workspace as a link holds it. */
export async function saveZip(name: string, json: string): Promise<void> {
  saveFile(name, await (await reading()).zipOf(json));
}

function dialog(isFolder: boolean): Promise<File[] | null> {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", multiple: true, webkitdirectory: isFolder });
  return new Promise((resolve) => {
    input.oncancel = () => resolve(null);
    input.onchange = () => resolve(Array.from(input.files ?? []));
    input.click();
  });
}
