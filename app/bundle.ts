/** Bundles the editor and the stylesheet into the site that Trunk is assembling. */

import { copyFile } from "node:fs/promises";
import { build } from "esbuild";

const outdir = process.env.TRUNK_STAGING_DIR ?? "../dist";

await build({
  entryPoints: { editor: "editor/index.ts", styles: "../public/styles/main.css" },
  outdir,
  bundle: true,
  minify: true,
  // What is behind an `import()` loads on demand.
  splitting: true,
  chunkNames: "chunks/[name]-[hash]",
  format: "esm",
  target: ["chrome123", "firefox128", "safari17.5"],
  nodePaths: ["node_modules"],
  loader: { ".svg": "dataurl", ".woff2": "file" },
  assetNames: "fonts/[name]",
  logLevel: "warning",
});

// These licences ask to travel with what they cover.
await copyFile("node_modules/@fontsource-variable/inter/LICENSE", `${outdir}/fonts/inter.txt`);
await copyFile("node_modules/@fontsource/jetbrains-mono/LICENSE", `${outdir}/fonts/jetbrains-mono.txt`);
await copyFile("node_modules/@zip.js/zip.js/LICENSE", `${outdir}/chunks/zip.js.txt`);
await copyFile("node_modules/ignore/LICENSE-MIT", `${outdir}/chunks/ignore.txt`);
