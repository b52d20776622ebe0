// Asking the server about the program: `locate` on demand, `check` as the user types.

import { batch, effect } from "@preact/signals";
import * as api from "./api";
import { draft, serverProject } from "./projects";
import {
  checkError,
  checked,
  files,
  lastFix,
  notice,
  projectId,
  reporting,
  result,
  show,
  stage,
  tests,
  verdicts,
} from "./state";
import { applied } from "./text";
import type { Fix, LocateRequest } from "./types";

/** Most keys leave a compile error. It is shown at once, and a repair is sought once the typing stops. */
const REPAIR_PAUSE_MS = 250;

let running: AbortController | undefined;

export function stop(): void {
  running?.abort();
  stage.value = undefined;
}

export const run = reporting(async (): Promise<void> => {
  stop();
  running = new AbortController();
  const { signal } = running;
  const request: LocateRequest = {
    files: files.value,
    project: serverProject.value?.id,
    tests: tests.value.map(({ name, input, expected, args, stored }) =>
      stored ? { name } : { name, input, expected, args },
    ),
    ...draft.value?.limits,
  };
  batch(() => {
    notice.value = "";
    verdicts.value = new Map();
    stage.value = "starting";
  });
  try {
    for await (const event of api.locate(request, signal)) {
      if (event.event === "stage") stage.value = event.name;
      if (event.event === "tested") verdicts.value = new Map(verdicts.value).set(event.name, event.verdict);
      if (event.event === "error") throw new Error(event.error);
      if (event.event === "done") {
        return batch(() =>
          show({ files: request.files, diagnosis: event.diagnosis, outcome: event.outcome }),
        );
      }
    }
    throw new Error("The server stopped before it had an answer.");
  } catch (error) {
    // The last result must not pass for that of this run.
    if (!signal.aborted) result.value = undefined;
    throw error;
  } finally {
    if (!signal.aborted) stage.value = undefined;
  }
});

export function applyFix(fix: Fix): void {
  lastFix.value = { before: files.value, after: applied(files.value, fix) };
  files.value = lastFix.value.after;
  run();
}

export function undoFix(): void {
  files.value = lastFix.value?.before ?? files.value;
  lastFix.value = undefined;
  run();
}

export function followEdits(): void {
  // A run is about the program and the tests that it was started with.
  effect(() => {
    projectId.value;
    tests.value;
    stop();
  });
  effect(() => {
    const request = { files: files.value, project: serverProject.value?.id };
    if (!request.files[0]?.text.trim()) {
      checked.value = undefined;
      return;
    }
    const checking = new AbortController();
    const ask = async (repair: boolean): Promise<void> => {
      try {
        const diagnosis = await api.check({ ...request, repair }, checking.signal);
        checked.value = { files: request.files, diagnosis };
        checkError.value = "";
        if (!repair && diagnosis.errors.length > 0) timer = setTimeout(ask, REPAIR_PAUSE_MS, true);
      } catch (error) {
        if (!checking.signal.aborted) checkError.value = (error as Error).message;
      }
    };
    let timer = setTimeout(ask, 0, false);
    return () => {
      clearTimeout(timer);
      checking.abort();
    };
  });
}
