/** Starts the service worker, and calls back when it has a version other than this page's. */
export async function keepOffline(onNewVersion: () => void): Promise<void> {
  const version = document.querySelector<HTMLMetaElement>('meta[name="planscope-version"]')?.content;
  // Without a secure context, or with storage blocked, the page just needs its network.
  try {
    const workers = navigator.serviceWorker;
    if (!version || !workers) return;
    workers.onmessage = (event) => event.data !== version && onNewVersion();
    workers.oncontrollerchange = () => workers.controller?.postMessage("version");
    workers.controller?.postMessage("version");
    const registration = await workers.register("service-worker.js");
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden) registration.update().catch(() => {});
    });
  } catch {}
}
