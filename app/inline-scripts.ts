/** The page's policy runs no inline script, so those that Trunk writes move to files of their own. */

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

const INLINE_SCRIPT = /<script((?: (?!src=)[^ >]+)*)>(.*?)<\/script>/gs;

export async function moveInlineScripts(site: string): Promise<void> {
  const path = join(site, "index.html");
  const scripts = new Map<string, string>();
  const page = (await readFile(path, "utf8")).replace(INLINE_SCRIPT, (_, attributes, code) => {
    const name = scripts.size === 0 ? "start.js" : `start-${scripts.size + 1}.js`;
    scripts.set(name, withReloadAddress(code));
    return `<script${attributes} src="${name}"></script>`;
  });
  for (const [name, code] of scripts) await writeFile(join(site, name), code);
  await writeFile(path, page);
}

/** `trunk serve` adds a script that reloads the page, and fills in its address only within HTML. */
function withReloadAddress(code: string): string {
  return code.replace("'{{__TRUNK_ADDRESS__}}'", "location.host").replace("{{__TRUNK_WS_BASE__}}", "/");
}
