// Written by `soulkeep connect`, which puts `connection` and the shared functions above this line.
import { readFile, realpath } from "node:fs/promises";

// As the server last gave it, so without any edit that OpenClaw distrusts.
async function readPrivateText() {
  const { written } = JSON.parse(await readFile(connection.file, "utf8"));
  return written["MEMORY.md"]?.text;
}

export default async function handler({ type, sessionKey, context }) {
  if (context.workspaceDir && (await realpath(context.workspaceDir)) !== connection.root) return;
  const key = sessionKey ?? context.sessionKey;
  const group = isGroup(key);
  const direct = !group && !isAutomated(key);
  shared.leftOut.delete(key);
  // The last reply must be stored before its session is closed, or its next turn begun.
  await shared.turns.get(key)?.finishing;
  if (type !== "agent") {
    const ended = context.previousSessionEntry ?? context.sessionEntry;
    await runHook("end", { session_id: ended?.sessionId ?? key, direct });
    return;
  }
  const notes = await runHook("start", { session_id: context.sessionId ?? key, direct });
  if (group) {
    context.bootstrapFiles = context.bootstrapFiles.filter((file) => !/^(?:USER|MEMORY)\.md$/i.test(file.name));
  }
  // OpenClaw read the files before this hook synced them.
  for (const file of context.bootstrapFiles) {
    const text = await readFile(file.path, "utf8").catch(() => null);
    if (text === null) continue;
    const hasNotes = file.name === "AGENTS.md" && !group;
    file.content = hasNotes ? `${notes ?? "Soulkeep's hook failed, so these files may be old."}\n${text}` : text;
    file.missing = false;
  }
  // OpenClaw drops a MEMORY.md that was edited after an outside tool's result. It also drops it for a group
  // that shares a direct session, which only the plugin can tell, so the plugin adds the text.
  const names = context.bootstrapFiles.map((file) => file.name);
  if (direct && names.length > 0 && !names.includes("MEMORY.md")) shared.leftOut.set(key, await readPrivateText());
}
