/** Hands a file to the browser's downloads. */
export function saveFile(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Safari reads the address only once the user has allowed the download.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function saveBytes(name: string, type: string, bytes: Uint8Array<ArrayBuffer>): void {
  saveFile(name, new Blob([bytes], { type }));
}
