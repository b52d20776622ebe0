import type { VNode } from "preact";
import { percent } from "../text";
import type { Result } from "../types";
import { LineLink, Shape } from "./parts";

const COLOURS = ["red", "orange", "green"] as const;

export function Functions({ result }: { result: Result }): VNode {
  const functions = result.diagnosis.functions.toSorted((one, other) => one.quality - other.quality);
  if (functions.length === 0)
    return <p class="muted">No line is suspected, so there is nothing to sum up.</p>;
  return (
    <>
      <p class="muted">Quality is the chance that none of a function’s lines is faulty.</p>
      {functions.map((summary) => (
        <article key={`${summary.file}:${summary.line}:${summary.column}`} class="card function">
          <div class="bar">
            <code class="excerpt">{summary.name}</code>
            <span class="muted">quality</span>
            <strong>{percent(summary.quality)}</strong>
          </div>
          <div class="shares" aria-hidden="true">
            {COLOURS.filter((colour) => summary[colour] > 0).map((colour) => (
              <span key={colour} class={colour} style={{ flexGrow: summary[colour] }} />
            ))}
          </div>
          <div class="bar">
            {COLOURS.map((colour) => (
              <span key={colour}>
                <Shape severity={colour} /> {summary[colour]}
              </span>
            ))}
            <span class="spacer" />
            <span class="muted">most suspicious</span>
            <LineLink file={summary.file} line={summary.most_suspicious_line} />
          </div>
        </article>
      ))}
    </>
  );
}
