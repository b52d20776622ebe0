import type { VNode } from "preact";
import { run, stop } from "../analysis";
import { createEmpty, createFrom, info, open, ownId, ownNames } from "../projects";
import { projectId, report, stage } from "../state";
import { keep, recall } from "../storage";
import { FileButton } from "./parts";

const root = document.documentElement;
root.dataset.theme = recall("theme") ?? "";

function toggleTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = next === system ? "" : next;
  keep("theme", root.dataset.theme);
}

function Programs(): VNode {
  const served = info.value?.projects ?? [];
  const groups = {
    "In the folder": served.filter(({ id }) => id.startsWith("file/")),
    "In this browser": ownNames.value.map((name) => ({ id: ownId(name), name })),
    Examples: served.filter(({ id }) => id.startsWith("example/")),
  };
  const accept = (info.value?.languages ?? [])
    .flatMap(({ extensions }) => extensions.map((end) => `.${end}`))
    .join();
  return (
    <>
      <select
        aria-label="Program"
        value={projectId.value}
        onChange={(event) => open(event.currentTarget.value)}
      >
        {Object.entries(groups)
          .filter(([, programs]) => programs.length > 0)
          .map(([label, programs]) => (
            <optgroup key={label} label={label}>
              {programs.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </optgroup>
          ))}
      </select>
      <button type="button" onClick={createEmpty}>
        New
      </button>
      <FileButton label="Open…" accept={accept} onFiles={([file]) => file && createFrom(file)} />
    </>
  );
}

export function Toolbar(): VNode {
  return (
    <header>
      <h1>
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <path d="M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15m5.5 13 6 6" />
          <path class="fault" d="M6.5 10h7" />
        </svg>
        faultlens
      </h1>
      {!report && <Programs />}
      <span class="spacer" />
      <button type="button" class="icon" aria-label="Switch between light and dark" onClick={toggleTheme}>
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <circle cx="12" cy="12" r="8" />
          <path d="M12 4a8 8 0 0 1 0 16z" fill="currentColor" />
        </svg>
      </button>
      {!report && (
        <button
          type="button"
          class="primary run"
          aria-keyshortcuts="Control+Enter"
          onClick={stage.value ? stop : run}
        >
          {stage.value ? "Stop" : "Run tests"}
          {!stage.value && <kbd>Ctrl ↵</kbd>}
        </button>
      )}
    </header>
  );
}
