// The editor and the HTML report in headless Chromium, against the real engine.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { FAULTY, folderWith, launchBrowser, printed, serve, TESTS } from "./support.js";

const [browser, examples] = await Promise.all([launchBrowser(), serve()]);
after(() => Promise.all([browser.close(), examples.stop()]));

/** A page with empty storage. A script error, or a request to any other place, fails the test. */
async function open(t, url, options = {}) {
  const context = await browser.newContext(options);
  const problems = [];
  const own = url.startsWith("file:") ? url : `${new URL(url).origin}/`;
  context.on("weberror", (error) => problems.push(error.error()));
  context.on("request", (request) => request.url().startsWith(own) || problems.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  const page = await context.newPage();
  await page.goto(url);
  await page
    .locator(".cm-line", { hasText: /\S\S;|#/ })
    .first()
    .waitFor();
  return page;
}

async function openFolder(t, folder) {
  const server = await serve(folder);
  t.after(server.stop);
  return open(t, server.url);
}

const button = (page, name) => page.getByRole("button", { name, exact: true });
const tab = (page, name) => page.getByRole("tab", { name, exact: true });
const verdict = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor();
const source = (page) => page.getByLabel("Source code");

async function run(page, expected) {
  await page.keyboard.press("Control+Enter");
  await verdict(page, expected);
}

async function replaceSource(page, text) {
  await source(page).press("Control+a");
  await page.keyboard.insertText(text);
}

test("open, run, see red, apply the fix, see green, undo", async (t) => {
  const page = await open(t, examples.url);
  await run(page, "Wrong answer");
  assert.match(await page.locator(".line-red").innerText(), /while \(j > 0/);
  assert.equal(await page.locator(".cm-gutters .shape.red").innerText(), "▲");
  assert.match(await page.locator(".diff .removed").innerText(), /j > 0/);

  await button(page, "Apply fix").click();
  await verdict(page, "Accepted");
  assert.equal(await page.locator(".line-red, .chips .bad").count(), 0);
  assert.ok((await page.locator(".line-green").count()) > 0);

  await button(page, "Undo fix").click();
  await verdict(page, "Wrong answer");
  assert.match(await page.locator(".line-red").innerText(), /while \(j > 0/);
});

test("a failure leads from the output back to the source", async (t) => {
  const page = await openFolder(t, folderWith({ "sum.c": FAULTY, ...TESTS }));
  await run(page, "Wrong answer");
  await tab(page, "2").click();
  assert.equal(await page.locator(".expected mark").innerText(), "6");
  assert.equal(await page.locator(".actual mark").innerText(), "3");
  await page.locator(".actual button").first().click();
  assert.match(await page.locator(".cm-activeLine").innerText(), /printf/);
  assert.ok((await page.locator(".steps .link").allInnerTexts()).includes("Line 6"));

  await tab(page, "Functions").click();
  assert.match(await page.locator(".function").innerText(), /main.*Line 5/s);
  await tab(page, "Coverage").click();
  const marks = (text) => page.locator(".coverage tr", { hasText: text }).locator(".ran.good");
  assert.deepEqual([await marks("printf").count(), await marks("sum += i").count()], [1, 0]);
});

test("typing is checked, with a suggestion to accept", async (t) => {
  const page = await open(t, examples.url);
  await replaceSource(page, FAULTY.replace("sum += i", "/* é😀 */ summ += i"));
  await page.locator(".source footer", { hasText: "%" }).waitFor();
  await page.locator(".cm-lintRange").first().hover();
  assert.equal(await page.locator(".cm-lintRange").first().innerText(), "summ");
  assert.match(await page.locator(".cm-tooltip").innerText(), /“sum”.*\d%/);
  await page.locator(".cm-diagnosticAction").click();
  await page.locator(".cm-lintRange-error").waitFor({ state: "detached" });
  assert.match(await source(page).innerText(), /é😀 \*\/ sum \+= i/);
});

test("a program that does not compile is offered its repair", async (t) => {
  const page = await openFolder(
    t,
    folderWith({ "sum.c": FAULTY.replace("+= i;", "+= i").replace("i < n", "i <= n"), ...TESTS }),
  );
  await run(page, "Does not compile");
  await button(page, "Apply fix").click();
  await verdict(page, "Accepted");
});

test("a new program, with typed and uploaded tests, survives a reload", async (t) => {
  const page = await open(t, examples.url);
  await button(page, "New").click();
  await page.locator(".cm-placeholder").waitFor();
  await replaceSource(page, FAULTY);
  await button(page, "Add test").click();
  await page.getByLabel("Input").fill("4");
  await page.getByLabel("Expected output").fill("10");
  const upload = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  const uploads = [upload("zero.in", "\ufeff0\r\n"), upload("zero.ans", "0\r\n")];
  await page.locator(".tests input[type=file]").setInputFiles(uploads);
  await tab(page, "zero").waitFor();

  await page.reload();
  await tab(page, "zero").waitFor();
  await run(page, "Wrong answer");
  assert.equal(await tab(page, "1").getAttribute("title"), "Wrong answer");
  assert.equal(await tab(page, "zero").getAttribute("title"), "Accepted");
});

test("a fix is saved in the file's own layout", async (t) => {
  const untidy = Buffer.from(`${FAULTY}/* café */\n`.replaceAll("\n", "\r\n"), "latin1");
  const folder = folderWith({ "sum.c": untidy, ...TESTS });
  const page = await openFolder(t, folder);
  assert.doesNotMatch(page.url(), /token/);
  await run(page, "Wrong answer");
  await button(page, "Apply fix").click();
  await verdict(page, "Accepted");
  await page.keyboard.press("Control+s");
  await button(page, "Saved").waitFor();
  const others = (bytes) => bytes.toString("latin1").split("\r\n").toSpliced(4, 1);
  assert.deepEqual(others(readFileSync(`${folder}/sum.c`)), others(untidy));
  assert.match(printed(folder, "locate", "sum.c"), /accepted/);
});

test("a problem from Competitive Companion arrives with its tests", async (t) => {
  const page = await open(t, examples.url);
  const { companion_port } = await (await fetch(`${examples.url}api/info`)).json();
  const problem = {
    name: "A. Sum",
    timeLimit: 1000,
    memoryLimit: 256,
    tests: [{ input: "3\n", output: "6\n" }],
  };
  const headers = { "Content-Type": "application/json" };
  await fetch(`http://127.0.0.1:${companion_port}/`, {
    method: "POST",
    headers,
    body: JSON.stringify(problem),
  });
  await page.locator(".cm-placeholder").waitFor();
  assert.equal(await page.locator("header option:checked").innerText(), "A. Sum");
  await replaceSource(page, FAULTY.replace("i < n", "i <= n"));
  await run(page, "Accepted");
});

test("each language is coloured by its extension", async (t) => {
  const page = await open(t, examples.url);
  const colour = (word) =>
    source(page)
      .getByText(word, { exact: true })
      .evaluate((node) => getComputedStyle(node).color);
  const keyword = await colour("while");
  for (const [name, text, word] of [
    ["a.py", "def f():\n    pass\n", "def"],
    ["A.java", "class A extends B {}\n", "extends"],
    ["a.cpp", "using namespace std;\n", "namespace"],
  ]) {
    await page
      .locator("header input[type=file]")
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
    assert.equal(await colour(word), keyword, name);
  }
});

test("markup in source, output and names stays text, in the editor and in the report", async (t) => {
  const markup = "<img id=planted src=x>";
  const folder = folderWith({
    [`${markup}.c`]: `#include <stdio.h>\n// </script><!-- ${markup}\nint main(void) { puts("${markup}"); }\n`,
    [`tests/${markup}.in`]: markup,
    [`tests/${markup}.out`]: `${markup}${markup}\n`,
  });
  writeFileSync(`${folder}/report.html`, printed(folder, "locate", `${markup}.c`, "--format=html"));
  const editor = await openFolder(t, folder);
  await run(editor, "Wrong answer");
  const report = await open(t, pathToFileURL(`${folder}/report.html`).href);
  await verdict(report, "Wrong answer");
  assert.equal(await button(report, "Apply fix").count(), 0);
  for (const page of [editor, report]) {
    for (const part of [".source .tabs", ".cm-content", ".chips", ".input", ".expected", ".actual"]) {
      assert.ok((await page.locator(part).textContent()).includes(markup), part);
    }
    for (const view of ["Findings", "Functions", "Coverage"]) {
      await tab(page, view).click();
      assert.equal(await page.locator("#planted").count(), 0);
    }
  }
});

test("it works by keyboard alone, on a narrow dark screen", async (t) => {
  const page = await open(t, examples.url, { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
  await run(page, "Wrong answer");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  const brightness = () =>
    page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
  assert.ok((await brightness()) < 64);
  await button(page, "Switch between light and dark").press("Enter");
  assert.ok((await brightness()) > 192);

  for (let stops = 0; (await page.locator(":focus").innerText()) !== "Apply fix"; stops++) {
    assert.ok(stops < 30, "Tab does not reach the fix");
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await verdict(page, "Accepted");
});

test("a server that has gone is reported, and the text is kept", async (t) => {
  const server = await serve();
  const page = await open(t, server.url);
  await server.stop();
  await page.keyboard.press("Control+Enter");
  assert.match(await page.getByRole("alert").innerText(), /does not answer/);
  assert.match(await source(page).innerText(), /insertion_sort/);
});
