import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { report, result, selectedTest, tests, verdicts } from "../state";
import { addTest, changeTest, removeTest, uploadTests } from "../tests";
import { isGood, VERDICTS, visible } from "../text";
import type { Result, Test } from "../types";
import { Comparison } from "./Comparison";
import { FileButton, Tabs } from "./parts";

function Form({ test }: { test: Test }): VNode {
  const change = (fields: Partial<Test>): void => changeTest(test.name, fields);
  return (
    <>
      {test.partial && (
        <p class="muted">This test is too long to edit here, or is not text. All of it is run.</p>
      )}
      <div class="columns">
        <label>
          <span class="caption">Input</span>
          <textarea
            value={test.input}
            readOnly={test.partial}
            spellcheck={false}
            wrap="off"
            placeholder="What the program reads"
            onInput={(event) => change({ input: event.currentTarget.value })}
          />
        </label>
        <label>
          <span class="caption">Expected output</span>
          <textarea
            value={test.expected ?? ""}
            readOnly={test.partial}
            spellcheck={false}
            wrap="off"
            placeholder={
              test.expected === "" ? "No output" : "Leave this empty to look only for a crash or a hang"
            }
            onInput={(event) => change({ expected: event.currentTarget.value || null })}
          />
        </label>
      </div>
      <label class="arguments">
        <span class="caption">Arguments</span>
        <input
          value={test.args ?? ""}
          readOnly={test.partial}
          spellcheck={false}
          placeholder="none"
          onInput={(event) => change({ args: event.currentTarget.value })}
        />
      </label>
    </>
  );
}

function Details({ name }: { name: string }): VNode {
  // Editing lasts until the next result.
  const [editedUnder, setEditedUnder] = useState<Result | undefined>(undefined);
  const isEditing = editedUnder === result.value;
  const test = tests.value.find((test) => test.name === name);
  const verdict = verdicts.value.get(name);
  const tested = result.value?.diagnosis.tests.find((test) => test.name === name);
  const failure = verdict === tested?.verdict ? tested?.failure : undefined;
  const showsFailure = failure && !isEditing;
  const keepMadeUp = (): void => addTest({ input: failure?.input, expected: failure?.expected });
  return (
    <div role="tabpanel" aria-label={`Test ${name}`} class="panel">
      <div class="bar">
        <strong class={verdict && (isGood(verdict) ? "good" : "bad")}>
          {verdict ? VERDICTS[verdict] : "Not run yet"}
        </strong>
        <span class="muted">
          {tested?.made_up && "Made up by faultlens. "}
          {failure?.difference &&
            `First difference: line ${failure.difference.line}, word ${failure.difference.word}. `}
          {visible(failure?.ending ?? "")}
        </span>
        <span class="spacer" />
        {test && failure && (
          <button type="button" onClick={() => setEditedUnder(isEditing ? undefined : result.value)}>
            {isEditing ? "Compare" : "Edit test"}
          </button>
        )}
        {!test && failure && !report && (
          <button type="button" onClick={keepMadeUp}>
            Keep test
          </button>
        )}
        {test && (
          <button type="button" onClick={() => removeTest(name)}>
            Remove
          </button>
        )}
      </div>
      {showsFailure ? <Comparison failure={failure} /> : test && <Form test={test} />}
    </div>
  );
}

export function Tests(): VNode {
  const onlyInResult = (result.value?.diagnosis.tests ?? []).filter((test) => report || test.made_up);
  const names = [...new Set([...tests.value, ...onlyInResult].map(({ name }) => name))];
  const selected = names.includes(selectedTest.value) ? selectedTest.value : names[0];
  const tabs = names.map((name) => {
    const verdict = verdicts.value.get(name);
    const mood = verdict && (isGood(verdict) ? "good" : "bad");
    const mark = mood && <span aria-hidden="true">{mood === "good" ? "✓" : "✕"}</span>;
    const content = (
      <>
        {mark}
        {visible(name)}
      </>
    );
    return { id: name, class: mood, title: verdict && VERDICTS[verdict], content };
  });
  const select = (name: string): void => {
    selectedTest.value = name;
  };
  return (
    <section class="tests pane" aria-label="Tests">
      <div class="bar">
        <h2>Tests</h2>
        <Tabs label="Tests" class="chips" tabs={tabs} selected={selected} onSelect={select} />
        {!report && (
          <>
            <button type="button" onClick={() => addTest()}>
              Add test
            </button>
            <FileButton label="Upload…" accept=".in,.out,.ans,.args" multiple onFiles={uploadTests} />
          </>
        )}
      </div>
      {selected === undefined ? (
        <p class="panel muted">
          No tests yet. Add one and paste its input, or upload NAME.in and NAME.out files.
        </p>
      ) : (
        <Details key={selected} name={selected} />
      )}
    </section>
  );
}
