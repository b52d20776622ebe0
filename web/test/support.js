// The built program, its server and a headless browser, for the tests and the benchmark.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../..");
export const FAULTLENS = resolve(process.env.FAULTLENS ?? `${ROOT}/target/debug/faultlens`);

/** Sums 1 to n, but stops one short, on line 5. */
export const FAULTY = `#include <stdio.h>
int main(void) {
    int n, sum = 0;
    scanf("%d", &n);
    for (int i = 1; i < n; i++)
        sum += i;
    printf("%d\\n", sum);
    return 0;
}
`;
export const TESTS = {
  "tests/1.in": "0\n",
  "tests/1.out": "0\n",
  "tests/2.in": "3\n",
  "tests/2.out": "6\n",
  "tests/3.in": "10\n",
  "tests/3.out": "55\n",
};

const scratch = mkdtempSync(join(tmpdir(), "faultlens-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** A new folder with these files. */
export function folderWith(files) {
  const folder = mkdtempSync(`${scratch}/`);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** What a command prints, provided that it did its job. */
export function printed(folder, ...args) {
  const { status, stdout, stderr } = spawnSync(FAULTLENS, args, { cwd: folder, encoding: "utf8" });
  if (status !== 0 && status !== 1) throw new Error(`faultlens ${args.join(" ")}: ${stderr}`);
  return stdout;
}

export async function serve(...args) {
  const all = ["serve", "--port=0", "--companion-port=0", "--already-confined", ...args];
  const child = spawn(FAULTLENS, all, { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(child, "exit");
  for await (const url of createInterface(child.stdout)) {
    return { url, pid: child.pid, stop: () => child.kill() && ended };
  }
  throw new Error("the server did not start");
}

export function launchBrowser() {
  const onPath = () => execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath(), args: ["--disable-gpu"] });
}
