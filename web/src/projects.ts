// The programs that can be opened: the server's, and those that live only in this browser.

import { batch, computed, effect, signal } from "@preact/signals";
import * as api from "./api";
import {
  checked,
  cursorLine,
  files,
  lastFix,
  notice,
  projectId,
  reporting,
  result,
  selectedTest,
  tests,
  verdicts,
} from "./state";
import { keep, PREFIX, recall } from "./storage";
import { baseName, freeName, sameFiles, withPlainLineEnds } from "./text";
import type { Info, LocateRequest, Problem, Project, SourceText, Test } from "./types";

const OWN = "own/";
const PROBLEM_POLL_MS = 1000;

/** The user's changes to the text. It is kept apart from the tests, which may be too large to keep. */
interface Draft {
  files: SourceText[];
  /** The server's text when the changes began. */
  base: SourceText[];
  limits?: Pick<LocateRequest, "time_limit_ms" | "memory_limit_mb">;
}

/** The user's changes to the tests. */
interface TestChanges {
  own: Test[];
  removed: string[];
}

export const info = signal<Info | undefined>(undefined);
export const ownNames = signal<string[]>([]);
export const serverProject = signal<Project | undefined>(undefined);
export const draft = signal<Omit<Draft, "files"> | undefined>(undefined);
export const isUnsaved = computed(() => !sameFiles(files.value, draft.value?.base ?? []));

export const ownId = (name: string): string => OWN + name;

/** Two served folders may hold files of the same name. */
const key = (id: string, part: "draft" | "tests"): string =>
  `${part}.${id.startsWith("file/") ? info.peek()?.folder : ""}.${id}`;

let latestOpened = "";

export const open = reporting(async (id: string): Promise<void> => {
  latestOpened = id;
  const project = id.startsWith(OWN) ? undefined : await api.project(id);
  if (latestOpened !== id) return;
  const kept = recall<Draft>(key(id, "draft"));
  const { own, removed } = recall<TestChanges>(key(id, "tests")) ?? { own: [], removed: [] };
  const stored = (project?.tests ?? []).map((test) => ({ ...test, stored: true }));
  const byName = new Map<string, Test>([...stored, ...own].map((test) => [test.name, test]));
  batch(() => {
    projectId.value = id;
    serverProject.value = project;
    draft.value = { base: kept?.base ?? project?.files ?? [], limits: kept?.limits };
    files.value = kept?.files ?? project?.files ?? [];
    tests.value = [...byName.values()].filter((test) => !removed.includes(test.name));
    selectedTest.value = "";
    verdicts.value = new Map();
    cursorLine.value = 0;
    result.value = checked.value = lastFix.value = undefined;
    const isBehind = project && kept && !sameFiles(kept.base, project.files);
    notice.value = isBehind
      ? "The file has changed on disk since you edited it here. Download your version, or reset to the one on disk."
      : (project?.note ?? "");
  });
  keep(`last.${info.value?.folder}`, id);
});

function keepChanges(): void {
  effect(() => {
    if (!draft.value || !files.value[0]) return;
    const isChanged = !serverProject.value || isUnsaved.value;
    keep(key(projectId.value, "draft"), isChanged ? { ...draft.value, files: files.value } : undefined);
  });
  effect(() => {
    if (!projectId.value) return;
    const present = new Set(tests.value.map((test) => test.name));
    const removed = (serverProject.value?.tests ?? [])
      .map((test) => test.name)
      .filter((name) => !present.has(name));
    const own = tests.value.filter((test) => !test.stored);
    keep(key(projectId.value, "tests"), own.length + removed.length > 0 ? { own, removed } : undefined);
  });
  // Another tab's edits are taken over, so that this tab does not write its older text over them.
  addEventListener("storage", (event) => {
    ownNames.value = recall("own") ?? [];
    const isOurs = (["draft", "tests"] as const).some(
      (part) => event.key === PREFIX + key(projectId.value, part),
    );
    const isListed = serverProject.value || ownNames.value.some((name) => ownId(name) === projectId.value);
    if (!isListed) openFirst();
    else if (isOurs) open(projectId.value);
  });
}

function setOwnNames(names: string[]): void {
  ownNames.value = names;
  keep("own", names);
}

async function create(
  wanted: string,
  file: SourceText,
  own: Test[] = [],
  limits?: Draft["limits"],
): Promise<void> {
  const name = freeName(wanted, ownNames.value);
  setOwnNames([...ownNames.value, name]);
  await open(ownId(name));
  batch(() => {
    draft.value = { base: [], limits };
    files.value = [file];
    tests.value = own;
  });
}

/** A file in the language last chosen. */
function emptyFile(): SourceText {
  const languages = info.value?.languages ?? [];
  const language = languages.find(({ name }) => name === recall("language")) ?? languages[0];
  const extension = language?.extensions[0];
  // Java wants a file named after its class, and judges call that Main.
  return { path: extension === "java" ? "Main.java" : `main.${extension}`, text: "" };
}

/** Renames one of the user's own programs, since its extension is its language. */
export function setLanguage(name: string): void {
  keep("language", name);
  files.value = [{ ...emptyFile(), text: files.value[0]?.text ?? "" }];
}

export const createEmpty = (): Promise<void> => create("Untitled", emptyFile());

export const createFrom = reporting(async (file: File): Promise<void> => {
  const text = withPlainLineEnds(await file.text());
  await create(file.name, { path: file.name, text });
  if (text.includes("\ufffd")) notice.value = `${file.name} is not UTF-8: some characters show as \ufffd.`;
});

async function receive(problem: Problem): Promise<void> {
  const own = problem.tests.map(({ input, output }, index) => ({
    name: `${index + 1}`,
    input,
    expected: output,
  }));
  const { timeLimit, memoryLimit } = problem;
  const limits = { time_limit_ms: timeLimit || undefined, memory_limit_mb: memoryLimit || undefined };
  await create(problem.name, emptyFile(), own, limits);
  if (problem.interactive) notice.value = "This problem is interactive: its samples are not plain tests.";
}

const openFirst = (): Promise<void> => open(info.value?.projects[0]?.id ?? "");

/** Forgets the user's changes to a server's program, or the whole of one of their own. */
export function discard(): void {
  const id = projectId.value;
  setOwnNames(ownNames.value.filter((name) => ownId(name) !== id));
  keep(key(id, "draft"), undefined);
  keep(key(id, "tests"), undefined);
  if (serverProject.value) open(id);
  else openFirst();
}

export const save = reporting(async (): Promise<void> => {
  const [id, saved] = [projectId.value, files.value];
  if (serverProject.value?.writable) {
    const project = await api.save(id, { files: saved, base: draft.value?.base ?? [] });
    if (id !== projectId.value) return;
    draft.value = { ...draft.value, base: saved };
    // The saved text may draw in other files than before.
    if (!isUnsaved.value && !sameFiles(project.files, saved)) await open(id);
  }
});

export function download({ path, text }: SourceText): void {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: baseName(path) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const start = reporting(async (): Promise<void> => {
  info.value = await api.info();
  ownNames.value = recall("own") ?? [];
  const ids = [...info.value.projects.map(({ id }) => id), ...ownNames.value.map(ownId)];
  const last = recall<string>(`last.${info.value.folder}`);
  await (last && ids.includes(last) ? open(last) : openFirst());
  keepChanges();
  while (info.value.companion_port) {
    // A server that is down is reported when the user next needs it.
    const problems = document.hidden ? [] : await api.takeProblems().catch(() => []);
    for (const problem of problems) await receive(problem);
    await new Promise((resume) => setTimeout(resume, PROBLEM_POLL_MS));
  }
});
