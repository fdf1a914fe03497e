import { execFile } from "node:child_process";

// OpenClaw loads the hook and several copies of the plugin apart, so what they share must be global.
const shared = (globalThis[Symbol.for(connection.id)] ??= {
  leftOut: new Map(), // By session key: Soulkeep's part of a MEMORY.md that OpenClaw did not load.
  received: new Map(), // By session key: the latest messages from people.
  turns: new Map(), // By session key: the owner's latest turn.
});

// The forms of session key by which OpenClaw itself knows a group or a channel.
function isGroup(sessionKey) {
  const key = String(sessionKey ?? "").replace(/^agent:[^:]+:/, "");
  return /(?:^|:)(?:group|channel):|@g\.us$|:channel-/i.test(key);
}

function isAutomated(sessionKey) {
  return /^(?:agent:[^:]+:)?(?:cron|subagent|hook|acp):/i.test(String(sessionKey ?? ""));
}

// What one of Soulkeep's hooks printed, or null if it failed.
function runHook(name, event) {
  const [program, ...args] = connection.hooks[name];
  return new Promise((resolve) => {
    const options = { timeout: 20_000, windowsHide: true };
    const child = execFile(program, args, options, (error, output) => resolve(error ? null : output));
    child.stdin.on("error", () => {}).end(JSON.stringify(event));
  });
}
