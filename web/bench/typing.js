// From a keystroke to its diagnostics, in the language server and in the web editor.
// Statements are typed into the middle of a program, so most keys leave a compile error.
// The time is to the first diagnostics for the new text; a repair for an error follows them.

import { once } from "node:events";
import { folderWith, launchBrowser, serve } from "../test/support.js";
import { cpuMilliseconds, milliseconds, quantile } from "./figures.js";
import { openInLanguageServer } from "./language-server.js";

const TYPED = "total += size * 3; total--; size = total;";
const LINES_A_FUNCTION = 10;

/** A program of `lines` lines, as the text before the cursor and the text after it. */
function program(lines) {
  const functions = Array.from(
    { length: lines / LINES_A_FUNCTION - 1 },
    (_, n) => `int step${n}(int values[], int size) {
    int total = ${n};
    for (int i = 0; i < size; i++) {
        if (values[i] % ${n + 2} == 0)
            total += values[i] ${"+-*"[n % 3]} i;
    }
    printf("%d\\n", total);

    return total;
}
`,
  );
  const main = `int main(void) {\n    int a[9], n;\n    scanf("%d", &n);\n    for (int i = 0; i < n; i++)\n        scanf("%d", &a[i]);\n    step0(a, n);\n    return 0;\n}`;
  const text = `#include <stdio.h>\n#include <stdlib.h>\n${functions.join("")}${main}`;
  const cursor = text.indexOf("\n\n", text.length / 2) + 1;
  return [text.slice(0, cursor), text.slice(cursor)];
}

async function inLanguageServer([before, after]) {
  const path = `${folderWith({ "main.c": before + after })}/main.c`;
  const { child, send, events, uri } = await openInLanguageServer(path, before + after);
  const cpuBefore = cpuMilliseconds(child.pid);
  const times = [];
  for (let version = 1; version <= TYPED.length; version++) {
    const contentChanges = [{ text: before + TYPED.slice(0, version) + after }];
    const params = { textDocument: { uri, version }, contentChanges };
    const key = () => {
      send({ method: "textDocument/didChange", params });
      return once(events, `version ${version}`);
    };
    times.push(await milliseconds(key));
  }
  const cpu = cpuMilliseconds(child.pid) - cpuBefore;
  child.kill();
  return { times, cpu };
}

/** Runs in the page: resolves to the time from the next key until the editor holds its diagnostics. */
function nextDelay() {
  return new Promise((resolve) => {
    const footer = document.querySelector(".source footer");
    const start = ({ timeStamp }) =>
      new MutationObserver(() => {
        if (footer.ariaBusy === "false") resolve(performance.now() - timeStamp);
      }).observe(footer, { attributes: true });
    addEventListener("keydown", start, { once: true, capture: true });
  });
}

async function inBrowser(browser, [before, after]) {
  const server = await serve(folderWith({ "main.c": before + after }));
  const page = await browser.newPage();
  await page.goto(server.url);
  await page.locator(".cm-line", { hasText: "#include" }).first().click();
  await page.keyboard.press("Control+Alt+g");
  await page.locator(".cm-panel input").fill(`${before.split("\n").length}`);
  await page.keyboard.press("Enter");
  await page.locator(".source footer[aria-busy=false]").waitFor();
  const cpuBefore = cpuMilliseconds(server.pid);
  const times = [];
  for (const key of TYPED) {
    const armed = await page.evaluateHandle(`({ delay: (${nextDelay})() })`);
    await page.keyboard.type(key);
    times.push(await armed.evaluate(({ delay }) => delay));
  }
  const cpu = cpuMilliseconds(server.pid) - cpuBefore;
  await page.close();
  await server.stop();
  return { times, cpu };
}

const browser = await launchBrowser();
const rows = [];
for (const lines of [200, 5000]) {
  for (const [client, { times, cpu }] of [
    ["language server", await inLanguageServer(program(lines))],
    ["web editor", await inBrowser(browser, program(lines))],
  ]) {
    const [median, p95] = [0.5, 0.95].map((share) => Math.round(quantile(times, share)));
    rows.push({
      client,
      lines,
      "median ms": median,
      "95th percentile ms": p95,
      "server CPU ms a key": Math.round(cpu / times.length),
    });
  }
}
await browser.close();
console.table(rows);
