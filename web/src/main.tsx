import { render } from "preact";
import { followEdits, run } from "./analysis";
import { adoptToken } from "./api";
import { save, start } from "./projects";
import { report, show } from "./state";
import { App } from "./views/App";

function onShortcut(event: KeyboardEvent): void {
  const action = event.key === "Enter" ? run : event.key === "s" ? save : undefined;
  if (action && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    event.stopPropagation();
    action();
  }
}

if (report) {
  show(report);
} else {
  adoptToken();
  addEventListener("hashchange", () => adoptToken() && location.reload());
  // Before the code editor sees them: it has its own use for Ctrl+Enter.
  addEventListener("keydown", onShortcut, { capture: true });
  followEdits();
  start();
}
render(<App />, document.body);
