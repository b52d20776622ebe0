// A client of `faultlens lsp`, with one open file.

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { pathToFileURL } from "node:url";
import { FAULTLENS } from "../test/support.js";

/** `events` tells of "version N" when the diagnostics for that text arrive, and of each method by its name. */
export async function openInLanguageServer(path, text, ...flags) {
  const child = spawn(FAULTLENS, ["lsp", ...flags], { stdio: ["pipe", "pipe", "inherit"] });
  const send = (message) => {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  };
  const events = new EventEmitter();
  let unread = "";
  child.stdout.setEncoding("latin1").on("data", (chunk) => {
    unread += chunk;
    for (;;) {
      const [head, length] = unread.match(/^Content-Length: (\d+)\r\n\r\n/) ?? [];
      if (!head || unread.length < head.length + Number(length)) return;
      const { method, params } = JSON.parse(unread.slice(head.length, head.length + Number(length)));
      unread = unread.slice(head.length + Number(length));
      events.emit(`version ${params?.version}`);
      events.emit(method, params);
    }
  });
  const uri = pathToFileURL(path).href;
  send({ id: 1, method: "initialize", params: { capabilities: {} } });
  send({ method: "initialized", params: {} });
  send({
    method: "textDocument/didOpen",
    params: { textDocument: { uri, languageId: "", version: 0, text } },
  });
  await once(events, "version 0");
  return { child, send, events, uri };
}
