/** Runs once Trunk has assembled the site. */

import { moveInlineScripts } from "./inline-scripts.ts";
import { seal } from "./offline/seal.ts";

const site = process.env.TRUNK_STAGING_DIR ?? "../dist";
await moveInlineScripts(site);
// Under `./dev serve`, a service worker would show the previous build once more after each rebuild.
if (!process.env.PLANSCOPE_QUICK) await seal(site);
