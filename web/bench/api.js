// The API's time beside the command line's, and the server under 50 clients at once.

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { printed, ROOT, serve } from "../test/support.js";
import { milliseconds, quantile } from "./figures.js";

const REPEATS = 9;
const CLIENTS = 50;
const PERIODS = 6;
const PERIOD_MS = 5000;

const server = await serve();
const get = async (path) => (await fetch(`${server.url}api/${path}`)).json();

async function locate(body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`${server.url}api/locate`, { method: "POST", headers, body });
  await response.json();
  return response;
}

const jobs = [];
for (const { id, name } of (await get("info")).projects) {
  const project = await get(`projects/${encodeURIComponent(id)}`);
  const tests = project.tests.map(({ name, input, expected }) => ({ name, input, expected }));
  const { files } = project;
  if (files[0].path.endsWith(".c"))
    jobs.push({ name, path: files[0].path, body: JSON.stringify({ files, tests }) });
}

async function overhead() {
  const total = { example: "all", "command line ms": 0, "API ms": 0 };
  const rows = [];
  for (const { name, path, body } of jobs) {
    const times = { "command line ms": [], "API ms": [] };
    const command = () => printed(`${ROOT}/examples/${name}`, "locate", path, "--format=json");
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      times["command line ms"].push(await milliseconds(command));
      times["API ms"].push(await milliseconds(async () => (await locate(body)).ok || Promise.reject(name)));
    }
    const row = { example: name };
    for (const [column, values] of Object.entries(times)) {
      row[column] = Math.round(quantile(values, 0.5));
      total[column] += row[column];
    }
    rows.push(row);
  }
  const added = (row) => `${Math.round((row["API ms"] / row["command line ms"] - 1) * 100)}%`;
  console.table([...rows, total].map((row) => ({ ...row, added: added(row) })));
}

/** Each client asks again as soon as it is answered, or as late as a refusal tells it to. */
async function load() {
  const residentMegabytes = () =>
    Math.round(readFileSync(`/proc/${server.pid}/status`, "utf8").match(/VmRSS:\s*(\d+)/)[1] / 1024);
  const rows = [];
  let isOver = false;
  const client = async (number) => {
    for (let turn = number; !isOver; turn++) {
      const response = await locate(jobs[turn % jobs.length].body).catch(() => undefined);
      rows.at(-1)[{ 200: "answered", 429: "refused" }[response?.status] ?? "failed"]++;
      await sleep(1000 * Number(response?.headers.get("Retry-After") ?? 0));
    }
  };
  const clients = Promise.all(Array.from({ length: CLIENTS }, (_, number) => client(number)));
  for (let period = 1; period <= PERIODS; period++) {
    const memory = [];
    rows.push({ "until s": (period * PERIOD_MS) / 1000, answered: 0, refused: 0, failed: 0 });
    for (const end = performance.now() + PERIOD_MS; performance.now() < end; await sleep(100)) {
      memory.push(residentMegabytes());
    }
    Object.assign(rows.at(-1), { "median MB": quantile(memory, 0.5), "peak MB": Math.max(...memory) });
  }
  isOver = true;
  await clients;
  console.table(rows);
}

await overhead();
await load();
await server.stop();
