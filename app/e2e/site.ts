/** Serves the built site and opens it in Chromium. */

import { accessSync, constants } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Browser, chromium } from "playwright-core";

const DIST = process.env.PLANSCOPE_DIST ?? fileURLToPath(new URL("../../dist", import.meta.url));
/** The site is served under a sub-path, so that an absolute URL in it fails the tests. */
const BASE = "/some/where/";
const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export interface Site {
  url: string;
  browser: Browser;
  close(): Promise<void>;
}

export async function startSite(): Promise<Site> {
  const browser = await chromium.launch({ executablePath: findChromium() });
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "", "http://localhost").pathname;
    const file = join(DIST, path.slice(BASE.length) || "index.html");
    const body = path.startsWith(BASE) ? await readFile(file).catch(() => null) : null;
    response.writeHead(body ? 200 : 404, {
      "content-type": TYPES[extname(file)] ?? "application/octet-stream",
    });
    response.end(body);
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${BASE}`,
    browser,
    async close() {
      await browser.close();
      server.close();
    },
  };
}

function findChromium(): string {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)));
  const onMacOS = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
  const found = process.env.CHROMIUM ?? [...onPath, onMacOS].find(isProgram);
  if (!found)
    throw new Error("The browser tests need Chromium or Chrome. Install one, or set CHROMIUM to its path.");
  return found;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
