/** Stamps a finished site with its version, and writes the service worker that keeps all of it. */

import { createHash } from "node:crypto";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const WORKER = "service-worker.js";
const STAMP = /(<meta name="planscope-version" content=")[^"]*/;

const sha256 = (content: string | Buffer) => createHash("sha256").update(content);

export async function seal(site: string): Promise<void> {
  const entries = await readdir(site, { recursive: true, withFileTypes: true });
  const paths = entries.filter((it) => it.isFile()).map((it) => relative(site, join(it.parentPath, it.name)));
  const files: Record<string, string> = {};
  // Some hosts do not serve a name that starts with a dot, and one missing file would fail the whole copy.
  for (const path of paths.filter((path) => !["index.html", WORKER].includes(path)).sort()) {
    if (path.split(sep).some((name) => name.startsWith("."))) continue;
    files[path.replaceAll(sep, "/")] = `sha256-${sha256(await readFile(join(site, path))).digest("base64")}`;
  }
  const page = (await readFile(join(site, "index.html"), "utf8")).replace(STAMP, "$1");
  const version = sha256(page + JSON.stringify(files))
    .digest("hex")
    .slice(0, 16);
  await writeFile(
    join(site, "index.html"),
    page.replace(STAMP, (_, start) => start + version),
  );
  await build({
    entryPoints: [fileURLToPath(new URL("service-worker.ts", import.meta.url))],
    outfile: join(site, WORKER),
    bundle: true,
    minify: true,
    define: { VERSION: JSON.stringify(version), FILES: JSON.stringify(files) },
    logLevel: "warning",
  });
}
