/** Serves the built site and opens it in a browser. */

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Browser } from "playwright-core";
import { launchChromium } from "./browsers.ts";

export const DIST = process.env.PLANSCOPE_DIST ?? fileURLToPath(new URL("../../dist", import.meta.url));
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
  /** The paths that were asked for, in order. */
  requests: string[];
  stopServing(): void;
  close(): Promise<void>;
}

export async function startSite(dist = DIST, launch = launchChromium): Promise<Site> {
  const browser = await launch();
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? "", "http://localhost").pathname;
    requests.push(path.slice(BASE.length));
    const file = join(dist, path.slice(BASE.length) || "index.html");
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
    requests,
    stopServing: () => server.close().closeAllConnections(),
    async close() {
      await browser.close();
      server.close();
    },
  };
}
