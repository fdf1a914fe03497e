// Written by `soulkeep connect`, which puts `connection` and the shared functions above this line.
import { realpath } from "node:fs/promises";

const MESSAGES_KEPT = 50;
const LEFT_OUT = "OpenClaw did not load MEMORY.md for this turn. This is the part of it that Soulkeep keeps.";

// The gateway's own chat, in a terminal or a browser, is `webchat`, and takes the gateway's credentials.
function isOwner(config, { channel, senderId }) {
  if (channel === "webchat") return true;
  const named = config?.commands?.ownerAllowFrom ?? [];
  const allowed = config?.channels?.[channel]?.allowFrom ?? [];
  const owners = named.length === 0 && allowed.length === 1 ? allowed : named;
  const forms = [senderId, `${channel}:${senderId}`].map((form) => String(form).toLowerCase());
  return Boolean(senderId) && owners.some((owner) => forms.includes(String(owner).trim().toLowerCase()));
}

// Only a chat's messages come this way: not those of the API, of `openclaw agent`, or of other sessions.
function receive(event, context) {
  const key = event.sessionKey ?? context.sessionKey;
  if (isGroup(key)) return;
  const { channel, senderId, isGroup: inGroup } = event;
  const text = String(event.content ?? "").trim();
  const message = { channel, senderId, inGroup, text, chat: context.conversationId, time: Date.now() };
  shared.received.set(key, [...(shared.received.get(key) ?? []), message].slice(-MESSAGES_KEPT));
}

function listWaiting({ sessionKey, channel, senderId }) {
  const received = shared.received.get(sessionKey) ?? [];
  return received.filter((each) => !each.taken && each.channel === channel && each.senderId === senderId);
}

// The messages that a run answers. Its prompt may join several, and lacks the words of a voice note's message.
function takeMessages(prompt, context) {
  const waiting = listWaiting(context);
  const quoted = waiting.filter((each) => each.text && prompt.includes(each.text));
  const taken = quoted.length > 0 ? quoted : waiting.filter((each) => each.chat === context.chatId).slice(-1);
  for (const message of taken) message.taken = true;
  // The prompt that follows a command is OpenClaw's own.
  const fallback = taken[0]?.text.startsWith("/") ? "" : prompt;
  return {
    direct: taken.length > 0 && !taken.some((each) => each.inGroup),
    words: quoted.length > 0 ? quoted.map((each) => each.text).join("\n\n") : fallback,
  };
}

function beginRun(config, event, context) {
  const origin = context.inputProvenance?.kind ?? "external_user";
  const fromOutside = context.trigger === "user" && origin === "external_user";
  const { direct, words } = fromOutside ? takeMessages(event.currentUserMessage ?? event.prompt, context) : {};
  const fromOperator = fromOutside && !context.senderId && [undefined, "webchat"].includes(context.channel);
  const incognito = /:incognito-/.test(context.sessionKey);
  const captured = connection.capture && direct && words && !incognito && isOwner(config, context);
  return {
    id: context.runId,
    context,
    private: direct || fromOperator || context.trigger === "heartbeat",
    memories: captured ? runHook("prompt", { session_id: context.sessionId, direct, prompt: words }) : null,
  };
}

function readText({ content }) {
  if (typeof content === "string") return content;
  return (content ?? []).flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

async function finishTurn(turn, messages) {
  const event = { session_id: turn.context.sessionId, direct: true };
  // A message that comes during a run may be passed into it, and then has no prompt of its own.
  for (const waiting of listWaiting(turn.context).filter((each) => each.text && !each.inGroup)) {
    const later = messages.filter((each) => each.role === "user" && each.timestamp >= waiting.time);
    if (!later.some((each) => readText(each).includes(waiting.text))) continue;
    waiting.taken = true;
    await runHook("prompt", { ...event, prompt: waiting.text });
  }
  const answers = messages.slice(messages.findLastIndex((each) => each.role === "user") + 1);
  const reply = answers.filter((each) => each.role === "assistant").map(readText).findLast(Boolean) ?? "";
  await runHook("stop", { ...event, reply: reply.trim() === "NO_REPLY" ? "" : reply });
}

export function followConversations(api) {
  api.on("before_dispatch", receive);
  api.on("before_prompt_build", async (event, context) => {
    const key = context.sessionKey;
    const workspace = await realpath(context.workspaceDir ?? "").catch(() => null);
    if (workspace !== connection.root || isGroup(key) || isAutomated(key)) return;
    let turn = shared.turns.get(key);
    // OpenClaw builds the prompt again when it retries a run.
    if (!turn || turn.id !== context.runId) {
      await turn?.finishing;
      turn = beginRun(api.config, event, context);
      shared.turns.set(key, turn);
    }
    const privateText = turn.private && shared.leftOut.get(key);
    return {
      prependContext: (await turn.memories) || undefined,
      appendSystemContext: privateText ? `${LEFT_OUT}\n\n${privateText}` : undefined,
    };
  });
  api.on("agent_end", async (event, context) => {
    const turn = shared.turns.get(context.sessionKey);
    if (!turn?.memories || turn.id !== context.runId || !event.success) return;
    turn.finishing = finishTurn(turn, event.messages).catch((error) => api.logger.warn(`Soulkeep: ${error}`));
    await turn.finishing;
  });
}
