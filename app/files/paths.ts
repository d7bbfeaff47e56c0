/** Paths with forward slashes. The top folder is the empty path. */

export const folderOf = (path: string) => path.slice(0, Math.max(path.lastIndexOf("/"), 0));
export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);
export const isWithin = (path: string, folder: string) => `${path}/`.startsWith(folder && `${folder}/`);

/** `path` as seen from `folder`, with `..` only at the start. */
export function join(folder: string, path: string): string {
  const parts: string[] = [];
  for (const part of `${folder}/${path}`.split(/[/\\]/)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** The way from `folder` to `path`. */
export function relative(folder: string, path: string): string {
  if (isWithin(path, folder)) return path.slice(folder ? folder.length + 1 : 0);
  return `../${relative(folderOf(folder), path)}`;
}
