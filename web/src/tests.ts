// Adding, changing and removing tests.

import { batch } from "@preact/signals";
import { reporting, selectedTest, tests, verdicts } from "./state";
import { freeName } from "./text";
import type { Test } from "./types";

const names = (): string[] => tests.value.map((test) => test.name);

function forgetVerdict(name: string): void {
  verdicts.value = new Map([...verdicts.value].filter(([other]) => other !== name));
}

export function addTest(test: Partial<Test> = {}): void {
  let number = tests.value.length + 1;
  while (names().includes(`${number}`)) number++;
  const name = freeName(test.name ?? `${number}`, names());
  batch(() => {
    tests.value = [...tests.value, { input: "", ...test, name }];
    selectedTest.value = name;
    forgetVerdict(name);
  });
}

export function changeTest(name: string, change: Partial<Test>): void {
  batch(() => {
    tests.value = tests.value.map((test) =>
      test.name === name ? { ...test, ...change, stored: false } : test,
    );
    forgetVerdict(name);
  });
}

export function removeTest(name: string): void {
  batch(() => {
    tests.value = tests.value.filter((test) => test.name !== name);
    forgetVerdict(name);
  });
}

/** Pairs NAME.in with NAME.out or NAME.ans, and NAME.args. Adds all of them or none. */
export const uploadTests = reporting(async (uploads: File[]): Promise<void> => {
  const byName = new Map(uploads.map((file) => [file.name, file]));
  const read = async (name: string): Promise<string | undefined> => {
    const bytes = await byName.get(name)?.arrayBuffer();
    try {
      return bytes && new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    } catch {
      throw new Error(`${name} is not UTF-8 text. Serve its folder to use it: faultlens serve FOLDER`);
    }
  };
  const stems = new Set(uploads.map((file) => file.name.replace(/\.(in|out|ans|args)$/, "")));
  const added: Test[] = [];
  for (const name of [...stems].sort(new Intl.Collator("en", { numeric: true }).compare)) {
    const [input, out, ans, args] = await Promise.all(
      ["in", "out", "ans", "args"].map((end) => read(`${name}.${end}`)),
    );
    const expected = ans ?? out;
    if (input === undefined || expected === undefined) {
      throw new Error(`Choose ${name}.in together with ${name}.out or ${name}.ans. No test was added.`);
    }
    added.push({ name, input, expected, args: args?.trim() });
  }
  batch(() => added.forEach(addTest));
});
