// Written by `soulkeep connect`, which puts `connection` and `isGroup` above this line.
import { execFile } from "node:child_process";
import { readFile, realpath } from "node:fs/promises";

function run([program, ...args], sessionId) {
  return new Promise((resolve) => {
    const done = (error, output) => resolve(error ? "Soulkeep's hook failed, so these files may be old." : output);
    const child = execFile(program, args, { timeout: 20_000 }, done);
    child.stdin.on("error", () => {}).end(JSON.stringify({ session_id: sessionId }));
  });
}

export default async function handler({ type, sessionKey, context }) {
  if (context.workspaceDir && (await realpath(context.workspaceDir)) !== connection.root) return;
  if (type !== "agent") {
    const ended = context.previousSessionEntry ?? context.sessionEntry;
    await run(connection.end, ended?.sessionId ?? sessionKey);
    return;
  }
  const notes = await run(connection.start, context.sessionId ?? sessionKey);
  const group = isGroup(sessionKey ?? context.sessionKey);
  if (group) {
    context.bootstrapFiles = context.bootstrapFiles.filter((file) => !/^(?:USER|MEMORY)\.md$/i.test(file.name));
  }
  // OpenClaw read the files before this hook synced them.
  for (const file of context.bootstrapFiles) {
    const text = await readFile(file.path, "utf8").catch(() => null);
    if (text === null) continue;
    file.content = file.name === "AGENTS.md" && !group ? `${notes}\n${text}` : text;
    file.missing = false;
  }
}
