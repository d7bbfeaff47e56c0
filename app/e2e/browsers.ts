/** Starts the browsers that are installed on the system. */

import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, firefox } from "playwright-core";

/** Firefox calls home unless told not to. The site has a numeric address, so no name needs resolving. */
const NO_BACKGROUND_TRAFFIC = {
  "app.normandy.enabled": false,
  "browser.region.network.url": "",
  "browser.topsites.contile.enabled": false,
  "dom.push.connection.enabled": false,
  "extensions.blocklist.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
};

export async function launchChromium(): Promise<Browser> {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const executablePath =
    process.env.CHROMIUM ?? find(names, "Google Chrome.app/Contents/MacOS/Google Chrome");
  if (!executablePath)
    throw new Error("The browser tests need Chromium or Chrome. Install one, or set CHROMIUM to its path.");
  return chromium.launch({ executablePath });
}

export function findFirefox(): string | undefined {
  return process.env.FIREFOX ?? find(["firefox-esr", "firefox"], "Firefox.app/Contents/MacOS/firefox");
}

/**
 * The channel makes Playwright speak WebDriver BiDi, which a stock Firefox understands. Playwright is held at 1.64,
 * because later ones open every context with `emulation.setMediaFeaturesOverride`, which Firefox 153 lacks.
 */
export function launchFirefox(): Promise<Browser> {
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: findFirefox(),
    // Without this, a release ignores `services.settings.server`.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
    firefoxUserPrefs: { ...NO_BACKGROUND_TRAFFIC, "dom.events.testing.asyncClipboard": true },
  });
}

function find(names: string[], onMacOS: string): string | undefined {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)));
  return [...onPath, join("/Applications", onMacOS)].find(isProgram);
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
