/** Takes the README's picture from the built site. */

import { startSite } from "./site.ts";
import { visit } from "./visitor.ts";

const site = await startSite();
const { visitor } = await visit(site, { deviceScaleFactor: 1.5 });
await visitor.select("aws_security_group.web");
await visitor.page.mouse.move(0, 0);
await visitor.page.screenshot({ path: "../docs/screenshot.png" });
await site.close();
