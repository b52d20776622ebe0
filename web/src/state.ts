// Everything that the views show.

import { computed, signal } from "@preact/signals";
import { sameFiles } from "./text";
import type { Diagnosis, Result, SourceText, Test, Verdict } from "./types";

const embedded = document.getElementById("report")?.textContent;
/** In an HTML report, the one result that it shows. There is then no server, and no editing. */
export const report: Result | undefined = embedded ? JSON.parse(embedded) : undefined;

export const projectId = signal("");
export const files = signal<SourceText[]>(report?.files ?? []);
export const tests = signal<Test[]>([]);
export const result = signal<Result | undefined>(report);
export const checked = signal<{ files: SourceText[]; diagnosis: Diagnosis } | undefined>(
  report?.diagnosis.candidates ? report : undefined,
);
/** Why `check` gave no answer. */
export const checkError = signal("");
/** The verdicts of the last run, as they come. A test loses its own when it is edited. */
export const verdicts = signal(new Map<string, Verdict>());
/** What the run under way is doing. */
export const stage = signal<string | undefined>(undefined);
export const notice = signal("");
/** The files just before and just after the last fix was applied. */
export const lastFix = signal<{ before: SourceText[]; after: SourceText[] } | undefined>(undefined);

export const selectedTest = signal("");
export const activePath = signal("");
export const cursorLine = signal(0);
/** A request that the editor show a line. */
export const revealed = signal<{ file: string; line: number } | undefined>(undefined);

export const activeFile = computed(
  () => files.value.find(({ path }) => path === activePath.value) ?? files.value[0],
);
export const isStale = computed(() => !!result.value && !sameFiles(result.value.files, files.value));

export function reveal(file: string, line: number): void {
  activePath.value = file;
  revealed.value = { file, line };
}

/** Shows a result, turned to its first failing test and the file of its first suspect. */
export function show(next: Result): void {
  const { tests, errors, ranking } = next.diagnosis;
  result.value = next;
  verdicts.value = new Map(tests.map((test) => [test.name, test.verdict]));
  const failing = tests.filter((test) => test.failure);
  if (failing[0] && !failing.some((test) => test.name === selectedTest.value)) {
    selectedTest.value = failing[0].name;
  }
  const first = errors[0] ?? ranking[0];
  if (first && !isStale.value) activePath.value = first.file;
}

/** Wraps an action so that its failure is told to the user. */
export function reporting<A extends unknown[]>(
  action: (...args: A) => Promise<void>,
): (...args: A) => Promise<void> {
  return (...args) =>
    action(...args).catch((error: Error) => {
      if (error.name !== "AbortError") notice.value = error.message;
    });
}
