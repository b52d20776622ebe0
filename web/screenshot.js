// Takes the picture for the README and the manual.

import { launchBrowser, ROOT, serve } from "./test/support.js";

const [browser, server] = await Promise.all([launchBrowser(), serve()]);
const page = await browser.newPage({ viewport: { width: 1240, height: 750 } });
await page.goto(server.url);
await page.getByLabel("Program", { exact: true }).selectOption("example/gcd");
await page.getByRole("tab", { name: "gcd.c" }).waitFor();
await page.keyboard.press("Control+Enter");
await page.locator(".line-red").waitFor();
await page.locator(".source footer[aria-busy=false]").waitFor();
await page.screenshot({ path: `${ROOT}/docs/editor.png` });
await Promise.all([browser.close(), server.stop()]);
