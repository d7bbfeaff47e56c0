/**
 * Asks the user for a folder, and resolves to the wanted files in it as the JSON of a list of
 * `{path, text}`, with paths relative to that folder. Resolves to `null` if they cancel.
 */
export function pickFolder(isWanted: (path: string) => boolean): Promise<string | null> {
  const input = Object.assign(document.createElement("input"), { type: "file", webkitdirectory: true });
  return new Promise((resolve) => {
    input.oncancel = () => resolve(null);
    input.onchange = () => resolve(readAll(Array.from(input.files ?? []), isWanted));
    input.click();
  });
}

async function readAll(files: File[], isWanted: (path: string) => boolean): Promise<string> {
  const pathOf = (file: File) => file.webkitRelativePath.split("/").slice(1).join("/");
  const wanted = files.filter((file) => isWanted(pathOf(file)));
  wanted.sort((a, b) => pathOf(a).localeCompare(pathOf(b)));
  const read = wanted.map(async (file) => ({ path: pathOf(file), text: await readText(file) }));
  return JSON.stringify(await Promise.all(read));
}

/** Unlike `Blob.text`, a `FileReader` heeds a UTF-16 byte-order mark. */
function readText(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}
