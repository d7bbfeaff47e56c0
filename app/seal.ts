/** Runs once Trunk has assembled the site. PLANSCOPE_OFFLINE=no leaves the service worker out. */

import { moveInlineScripts } from "./inline-scripts.ts";
import { seal } from "./offline/seal.ts";

const site = process.env.TRUNK_STAGING_DIR ?? "../dist";
await moveInlineScripts(site);
if (process.env.PLANSCOPE_OFFLINE !== "no") await seal(site);
