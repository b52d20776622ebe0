import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { connect } from "../editor/connect";
import { discard, download, info, isUnsaved, save, serverProject, setLanguage } from "../projects";
import { activeFile, activePath, checkError, checked, files, report } from "../state";
import { advice, baseName, extensionOf, isGood, SEVERITIES } from "../text";
import type { Severity } from "../types";
import { LineLink, Message, Shape, Tabs } from "./parts";

function CheckStatus(): VNode {
  const diagnosis = checked.value?.diagnosis;
  if (checkError.value || !diagnosis) return <Message text={checkError.value} />;
  const [error, doubt] = [diagnosis.errors[0], diagnosis.candidates?.[0]];
  const place = error ?? doubt;
  if (isGood(diagnosis.verdict) || !place) return <span>Nothing stands out in the text</span>;
  return (
    <span>
      <LineLink file={place.file} line={place.line} />{" "}
      <Message text={[error?.message, doubt && advice(doubt)].filter(Boolean).join(" · ")} />
    </span>
  );
}

function Language(): VNode | null {
  const languages = info.value?.languages ?? [];
  const extension = extensionOf(files.value[0]?.path ?? "");
  const current = languages.find(({ extensions }) => extensions.includes(extension));
  if (serverProject.value || languages.length < 2) return null;
  return (
    <select
      aria-label="Language"
      value={current?.name}
      onChange={(event) => setLanguage(event.currentTarget.value)}
    >
      {languages.map(({ name }) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}

function Actions(): VNode {
  const question = serverProject.value
    ? "Discard your changes to this program and its tests?"
    : "Delete this program and its tests from this browser?";
  return (
    <>
      <Language />
      {serverProject.value?.writable && (
        <button type="button" disabled={!isUnsaved.value} aria-keyshortcuts="Control+S" onClick={save}>
          {isUnsaved.value ? "Save" : "Saved"}
        </button>
      )}
      <button type="button" onClick={() => activeFile.value && download(activeFile.value)}>
        Download
      </button>
      <button type="button" onClick={() => confirm(question) && discard()}>
        {serverProject.value ? "Reset" : "Delete"}
      </button>
    </>
  );
}

export function Source(): VNode {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (host.current) connect(host.current);
  }, []);
  const tabs = files.value.map(({ path }) => ({ id: path, content: baseName(path), title: path }));
  const select = (path: string): void => {
    activePath.value = path;
  };
  return (
    <section class="source pane" aria-label="Program text">
      <div class="bar">
        <Tabs label="Files" class="tabs" tabs={tabs} selected={activeFile.value?.path} onSelect={select} />
        <span class="spacer" />
        {!report && <Actions />}
      </div>
      <div class="editor" ref={host} />
      <footer aria-busy={checked.value?.files !== files.value && !report}>
        <CheckStatus />
        <span class="legend">
          {Object.entries(SEVERITIES).map(([severity, { name }]) => (
            <span key={severity}>
              <Shape severity={severity as Severity} /> {name}
            </span>
          ))}
        </span>
      </footer>
    </section>
  );
}
