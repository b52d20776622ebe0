import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { isStale, notice, report, result } from "../state";
import { Coverage } from "./Coverage";
import { Findings } from "./Findings";
import { Functions } from "./Functions";
import { Headline } from "./Headline";
import { Message, Tabs } from "./parts";
import { Source } from "./Source";
import { Tests } from "./Tests";
import { Toolbar } from "./Toolbar";

const PANELS = { Findings, Functions, Coverage };

function Diagnosis(): VNode {
  const [selected, select] = useState("Findings");
  const Panel = PANELS[selected as keyof typeof PANELS];
  const tabs = Object.keys(PANELS).map((id) => ({ id, content: id }));
  return (
    <section class="diagnosis pane" aria-label="Diagnosis">
      <Headline />
      {result.value && (
        <>
          <Tabs
            label="Views of the diagnosis"
            class="tabs"
            tabs={tabs}
            selected={selected}
            onSelect={select}
          />
          <div role="tabpanel" aria-label={selected} class="panel">
            <Panel result={result.value} />
          </div>
        </>
      )}
    </section>
  );
}

export function App(): VNode {
  const dismiss = (): void => {
    notice.value = "";
  };
  return (
    <>
      <Toolbar />
      {notice.value && (
        <div class="notice" role="alert">
          <Message text={notice.value} />
          <button type="button" onClick={dismiss}>
            Dismiss
          </button>
        </div>
      )}
      <main class={isStale.value ? "stale" : ""}>
        <Source />
        <Diagnosis />
        {report?.diagnosis.tests.length !== 0 && <Tests />}
      </main>
    </>
  );
}
