// Soulkeep's plugin for OpenCode. `soulkeep connect` writes it, with `connection` at the end.
import { spawn } from "node:child_process";
import { readFile } from "node:fs/promises";
import { isatty } from "node:tty";
import { isMainThread } from "node:worker_threads";

const HOOK_MILLISECONDS = 15_000;
// What a connection for another tool has put into AGENTS.md, which OpenCode loads too.
const OTHER_BLOCK = /^<!-- soulkeep: begin -->\r?\n[^]*?^<!-- soulkeep: end -->/gm;
const FROM_DATE = /^Today is [^]*/m;
// By folder, the plugin in charge. A project's loads after the user's, and takes its place.
const inCharge = (globalThis[Symbol.for("soulkeep.plugins")] ??= new Map());

// Returns what the hook prints. A hook that fails prints nothing, and the session goes on.
function runHook(name, event) {
  return new Promise((resolve) => {
    const [program, ...words] = connection.hooks[name];
    const options = { stdio: ["pipe", "pipe", "ignore"], timeout: HOOK_MILLISECONDS, windowsHide: true };
    const child = spawn(program, words, options);
    const chunks = [];
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    child.stdin.on("error", () => {});
    child.on("error", () => resolve(""));
    child.on("close", (code) => resolve(code === 0 ? Buffer.concat(chunks).toString() : ""));
    child.stdin.end(JSON.stringify(event));
  });
}

function readSoul() {
  return readFile(new URL("../soulkeep.md", import.meta.url), "utf8").catch(() => "");
}

// After a change, the start hook repeats it for tools that have loaded the old file. A second run does not.
async function sync(event) {
  const before = await readSoul();
  const first = await runHook("start", event);
  const soul = await readSoul();
  const second = soul === before ? "" : await runHook("start", event);
  if (!FROM_DATE.test(first) || !FROM_DATE.test(second)) return { soul, briefing: first };
  // Above the date, the first run says what became of local edits.
  return { soul, briefing: first.replace(FROM_DATE, () => second.match(FROM_DATE)[0]) };
}

// The terminal interface runs plugins in a worker. `run` and `serve`, which scripts use, do not.
function hasInterface() {
  if (!isMainThread) return isatty(0);
  return ["desktop", "acp"].includes(process.env.OPENCODE_CLIENT) || process.argv[2] === "web";
}

// `run --attach` reaches a server that has an interface, but its session may ask no questions.
function isUnattended(info) {
  const asksNothing = (rule) => rule.permission === "question" && rule.action === "deny";
  return !info || Boolean(info.parentID) || (info.permission ?? []).some(asksNothing);
}

// The last rule that matches wins, so these go after the user's own.
function addRules(config, tool, action, patterns) {
  const expand = (rules) => (typeof rules === "string" ? { "*": rules } : { ...rules });
  config.permission = expand(config.permission);
  const added = Object.fromEntries(patterns.map((pattern) => [pattern, action]));
  config.permission[tool] = { ...expand(config.permission[tool]), ...added };
}

export const Soulkeep = async ({ client, directory }) => {
  const sessions = new Map();
  const self = Symbol();
  inCharge.set(directory, self);

  async function start(id) {
    const { data: info } = await client.session.get({ path: { id } }).catch(() => ({}));
    const hasPerson = hasInterface() && !isUnattended(info);
    const event = { session_id: id, cwd: directory, has_person: hasPerson, tool_calls: 0 };
    const isSubagent = Boolean(info?.parentID);
    const texts = isSubagent ? { soul: await readSoul(), briefing: "" } : await sync(event);
    return { event, isSubagent, ...texts, reply: "", answering: false, reminder: "", queue: Promise.resolve() };
  }

  function open(id) {
    if (!sessions.has(id)) sessions.set(id, start(id));
    return sessions.get(id);
  }

  // OpenCode does not wait for an event's handler, so a session's hooks take turns here.
  function enqueue(session, name, details = {}) {
    session.queue = session.queue.then(() => runHook(name, { ...session.event, ...details }));
    return session.queue;
  }

  async function finishTurn(session) {
    if (!session?.answering) return;
    session.answering = false;
    session.reminder = await enqueue(session, "stop", { last_assistant_message: session.reply });
  }

  async function end(id) {
    const session = await sessions.get(id);
    sessions.delete(id);
    if (session && !session.isSubagent) await enqueue(session, "end");
  }

  const hooks = {
    async config(config) {
      config.mcp = { soulkeep: { type: "local", command: connection.mcp }, ...config.mcp };
      const folders = connection.offLimits.map((folder) => `${folder}/*`);
      const commands = connection.databaseCommands.map((command) => `*soulkeep ${command}*`);
      addRules(config, "external_directory", "allow", [`${connection.files}/*`]);
      addRules(config, "external_directory", "deny", folders);
      addRules(config, "bash", "deny", [...commands, ...connection.offLimits.map((folder) => `*${folder}*`)]);
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      const session = await open(sessionID);
      const fromCommand = session.fromCommand;
      session.fromCommand = false;
      if (!session.event.has_person) return;
      await session.queue;
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic && !fromCommand);
      const prompt = typed.map((part) => part.text).join("\n");
      const memories = connection.capture && prompt ? await enqueue(session, "prompt", { prompt }) : "";
      const text = [memories, session.reminder].filter(Boolean).join("\n");
      Object.assign(session, { reply: "", reminder: "", answering: true });
      // Parts are sorted by id, so this one's follows the last.
      const id = `${parts.at(-1)?.id}s`;
      if (text && parts.length) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    // A command's template arrives as a message, and nobody typed it.
    async "command.execute.before"({ sessionID }) {
      (await open(sessionID)).fromCommand = true;
    },

    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      if (!sessionID) return;
      const { soul, briefing } = await open(sessionID);
      if (!soul) return;
      // Some models take only one system message.
      system[0] = [(system[0] ?? "").replace(OTHER_BLOCK, ""), soul, briefing].join("\n\n");
    },

    async "experimental.text.complete"({ sessionID }, { text }) {
      (await open(sessionID)).reply = text;
    },

    async "tool.execute.after"({ sessionID }) {
      (await open(sessionID)).event.tool_calls += 1;
    },

    async event({ event: { type, properties } }) {
      if (type === "session.idle") await finishTurn(await sessions.get(properties.sessionID));
      if (type === "session.deleted") await end(properties.info.id);
    },

    async dispose() {
      await Promise.all([...sessions.keys()].map(end));
    },
  };
  const ifInCharge = (hook) => async (...given) => inCharge.get(directory) === self && hook(...given);
  return Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, ifInCharge(hook)]));
};
