// Written by `soulkeep connect`, which puts `connection` and the shared functions above this line.
import { realpathSync } from "node:fs";
import path from "node:path";
import { followConversations } from "./conversations.js";

// Any other tool may read a file, a memory or another session, or start something that does.
const GROUP_TOOLS = [
  "message", "web_search", "x_search", "web_fetch", "tts", "session_status", "heartbeat_respond",
  "tool_search", "tool_describe",
];
const REFUSAL = "Not available in a group chat, since it could reveal the owner's private information.";
const ATTACHMENT_KEY = /media|path|file|attachment|image|url/i;
const PUBLIC_FILE = /^(?:(?:AGENTS|SOUL|IDENTITY)\.md$|skills\/)/;

function realPath(file) {
  try {
    return realpathSync.native(path.resolve(connection.root, file));
  } catch {
    return null;
  }
}

function isPublic(file) {
  const real = typeof file === "string" && !/^[~@]|^file:/i.test(file) && realPath(file);
  if (!real) return false;
  const name = path.relative(connection.root, real).replaceAll(path.sep, "/");
  if (!name.startsWith(`${connection.folder}/`)) return PUBLIC_FILE.test(name);
  const inside = name.slice(connection.folder.length + 1).toLowerCase();
  return inside.endsWith(".md") && !connection.private.some((start) => inside.startsWith(start));
}

// OpenClaw sends a local text file as an attachment if it is asked to.
function mayAttach(file) {
  if (/^https?:\/\//i.test(file)) return true;
  return !/[?#]/.test(file) && /\.(?:png|jpe?g|gif|webp|mp[34]|m4a|og[ga]|opus|wav|webm)$/i.test(file);
}

function attachments(value, key = "") {
  if (typeof value === "string") {
    const named = [...value.matchAll(/MEDIA:\s*(.+)/gi)].map((found) => found[1].trim());
    return value && ATTACHMENT_KEY.test(key) && !/name|type/i.test(key) ? [value] : named;
  }
  if (Array.isArray(value)) return value.flatMap((item) => attachments(item, key));
  return Object.entries(value ?? {}).flatMap(([name, item]) => attachments(item, name));
}

function isAllowed({ toolName, params = {} }, added) {
  if (/^(?:mcp__)?soulkeep/i.test(toolName)) return false;
  if (added.includes(toolName)) return true;
  if (toolName === "read") {
    const files = Object.values(params).filter((value) => typeof value === "string");
    return files.length > 0 && files.every(isPublic);
  }
  // It only passes a call on, and that call comes here too.
  if (toolName === "tool_call") return !/soulkeep/i.test(String(params.id));
  if (toolName === "message") return attachments(params).every(mayAttach);
  return GROUP_TOOLS.includes(toolName);
}

export default {
  id: connection.id,
  name: "Soulkeep guard",
  register(api) {
    followConversations(api);
    const added = api.pluginConfig?.groupTools ?? [];
    api.on("before_tool_call", (event, context) => {
      if (isGroup(context.sessionKey) && !isAllowed(event, added)) return { block: true, blockReason: REFUSAL };
    });
    api.on("reply_payload_sending", ({ payload, sessionKey }, context) => {
      const files = [payload.mediaUrl, ...(payload.mediaUrls ?? [])].filter(Boolean);
      if (!isGroup(sessionKey ?? context?.sessionKey) || files.every(mayAttach)) return;
      const { mediaUrl, attachments: _, ...rest } = payload;
      return { payload: { ...rest, mediaUrls: [...new Set(files.filter(mayAttach))] } };
    });
  },
};
