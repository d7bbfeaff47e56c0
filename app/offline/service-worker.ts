/**
 * Keeps a whole copy of the site, so that it works without a network.
 *
 * File names do not change from one version to the next, so each version has a cache of its own, which is
 * used only once it is complete and checked. A new version takes over at once for pages that load from then
 * on. Pages that are open keep their version, since their worker must be of the same build.
 */

declare const self: ServiceWorkerGlobalScope;
/** `seal.ts` supplies these two. */
declare const VERSION: string;
/** Each file's integrity hash by its path, except for the page itself. */
declare const FILES: Record<string, string>;

const SCOPE = self.registration.scope;
/** Caches belong to the whole origin. Their names include the scope, so that two copies of the site do not collide. */
const PREFIX = `planscope ${SCOPE} `;
const LEDGER = `${PREFIX}ledger`;
const HASH_HEADER = "planscope-integrity";

/** Which version of the site each client uses. */
interface Ledger {
  version: string;
  /** By client id, the version of each page and worker that loaded before `version` took over. */
  older: Record<string, string>;
}

let ledger: Promise<Ledger> | undefined;

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("message", (event) => event.source?.postMessage(VERSION));
self.addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
  if (event.request.method !== "GET" || !url.startsWith(SCOPE)) return;
  event.respondWith(answer(event, url));
  if (event.request.mode === "navigate") event.waitUntil(retireIfGone());
});

async function install(): Promise<void> {
  const cache = await caches.open(PREFIX + VERSION);
  // Some hosts inject markup into HTML, so the page is checked by its version stamp and not by a hash.
  const page = await fetch(SCOPE, { cache: "no-cache" });
  const html = await page.text();
  if (!html.includes(VERSION)) throw new Error("The server has the page of another version.");
  await cache.put(SCOPE, new Response(html, { headers: page.headers }));
  const previous = await caches.open(PREFIX + (await readLedger()).version);
  const copies = Object.entries(FILES).map(async ([path, integrity]) => {
    const url = new URL(path, SCOPE);
    const kept = await previous.match(url);
    if (kept?.headers.get(HASH_HEADER) === integrity) return cache.put(url, kept);
    const response = await fetch(url, { cache: "no-cache", integrity });
    const headers = new Headers(response.headers);
    headers.set(HASH_HEADER, integrity);
    return cache.put(url, new Response(await response.blob(), { headers }));
  });
  await Promise.all(copies);
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  const last = await readLedger();
  const clients = await self.clients.matchAll({ type: "all", includeUncontrolled: true });
  const older = Object.fromEntries(clients.map(({ id }) => [id, last.older[id] ?? last.version]));
  await writeLedger({ version: VERSION, older });
  const inUse = [LEDGER, ...[VERSION, ...Object.values(older)].map((version) => PREFIX + version)];
  // While a newer version is being installed nothing is deleted, as its cache would look unused.
  const unused = self.registration.installing
    ? []
    : (await ownCaches()).filter((name) => !inUse.includes(name));
  await Promise.all(unused.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function answer(event: FetchEvent, url: string): Promise<Response> {
  ledger ??= readLedger();
  const { older } = await ledger;
  const version = (event.request.mode !== "navigate" && older[event.clientId]) || VERSION;
  if (version !== VERSION && event.resultingClientId) {
    older[event.resultingClientId] = version;
    event.waitUntil(writeLedger({ version: VERSION, older }));
  }
  return (await caches.match(url, { cacheName: PREFIX + version })) ?? fetch(event.request);
}

/** Unregisters this worker once its script is gone. Otherwise it would hide the next site at this address. */
async function retireIfGone(): Promise<void> {
  const script = await fetch(self.location.href, { method: "HEAD", cache: "no-store" }).catch(() => null);
  if (script?.status !== 404) return;
  await self.registration.unregister();
  await Promise.all((await ownCaches()).map((name) => caches.delete(name)));
}

async function ownCaches(): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(PREFIX));
}

async function readLedger(): Promise<Ledger> {
  const stored = await caches.match(new URL("ledger", SCOPE), { cacheName: LEDGER });
  return stored?.json() ?? { version: VERSION, older: {} };
}

async function writeLedger(next: Ledger): Promise<void> {
  ledger = Promise.resolve(next);
  await (await caches.open(LEDGER)).put(new URL("ledger", SCOPE), Response.json(next));
}

export {};
