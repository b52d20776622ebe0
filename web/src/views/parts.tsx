// Small pieces that several views use.

import type { ComponentChildren, VNode } from "preact";
import { useRef } from "preact/hooks";
import { files, reveal } from "../state";
import { baseName, SEVERITIES, visible } from "../text";
import type { Severity } from "../types";

/** A sentence from the server, with its `code` set as code. */
export function Message({ text }: { text: string }): VNode {
  const pieces = visible(text).split(/`([^`]+)`/);
  return <span>{pieces.map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}</span>;
}

export function LineLink({ file, line }: { file: string; line: number }): VNode {
  return (
    <button type="button" class="link" onClick={() => reveal(file, line)}>
      {files.value.length > 1 ? `${baseName(file)}:${line}` : `Line ${line}`}
    </button>
  );
}

export function Shape({ severity }: { severity: Severity }): VNode {
  const { mark, name } = SEVERITIES[severity];
  return (
    <span class={`shape ${severity}`} role="img" aria-label={name} title={name}>
      {mark}
    </span>
  );
}

interface TabsProps {
  label: string;
  class: string;
  tabs: { id: string; content: ComponentChildren; class?: string; title?: string }[];
  selected: string | undefined;
  onSelect: (id: string) => void;
}

/** One stop for the Tab key; the arrow keys move within it. */
export function Tabs({ label, class: className, tabs, selected, onSelect }: TabsProps): VNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    const current = event.target as HTMLElement;
    const next = { ArrowRight: current.nextElementSibling, ArrowLeft: current.previousElementSibling }[
      event.key
    ];
    if (next instanceof HTMLElement) {
      event.preventDefault();
      next.focus();
      next.click();
    }
  };
  return (
    <div role="tablist" aria-label={label} class={className} onKeyDown={onKeyDown}>
      {tabs.map((tab) => (
        <button
          type="button"
          role="tab"
          key={tab.id}
          class={tab.class}
          title={tab.title}
          aria-selected={tab.id === selected}
          tabIndex={tab.id === selected ? 0 : -1}
          onClick={() => onSelect(tab.id)}
        >
          {tab.content}
        </button>
      ))}
    </div>
  );
}

interface FileButtonProps {
  label: string;
  accept: string;
  multiple?: boolean;
  onFiles: (files: File[]) => void;
}

export function FileButton({ label, accept, multiple, onFiles }: FileButtonProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {label}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        accept={accept}
        multiple={multiple}
        onChange={({ currentTarget }) => {
          onFiles([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </>
  );
}
