// Starts `faultlens lsp`. Everything that the user sees comes from that server.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const documentSelector = ["c", "cpp", "java", "python"].map((language) => ({ scheme: "file", language }));

let client: LanguageClient | undefined;
/** Restarts happen one after another. */
let restarted: Promise<void> = Promise.resolve();

const settings = () => workspace.getConfiguration("faultlens");

const whenToLocate = (): string => (workspace.isTrusted ? settings().get("locate", "never") : "never");

async function start(): Promise<void> {
  const command = settings().get("path", "faultlens");
  const args = ["lsp", `--locate=${whenToLocate()}`, ...settings().get<string[]>("arguments", [])];
  client = new LanguageClient("faultlens", { command, args }, { documentSelector });
  try {
    await client.start();
  } catch {
    window.showErrorMessage(`Could not start ${command}. Install faultlens, or set faultlens.path.`);
  }
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.dispose();
}

function restart(): Promise<void> {
  restarted = restarted.then(deactivate).then(start, start);
  return restarted;
}

async function locate(): Promise<void> {
  if (whenToLocate() === "never") {
    const why = "Locating a fault runs your program. Trust this folder and turn on faultlens.locate first.";
    if (await window.showInformationMessage(why, "Open Settings")) {
      await commands.executeCommand("workbench.action.openSettings", "faultlens.locate");
    }
  } else if (client && window.activeTextEditor) {
    const uri = client.code2ProtocolConverter.asUri(window.activeTextEditor.document.uri);
    await commands.executeCommand("faultlens.locate", uri);
  }
}

export function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("faultlens.run", locate),
    commands.registerCommand("faultlens.restart", restart),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("faultlens") && restart()),
  );
  return restart();
}
