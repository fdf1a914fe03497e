// The forms of session key by which OpenClaw itself knows a group or a channel.
function isGroup(sessionKey) {
  const key = String(sessionKey ?? "").replace(/^agent:[^:]+:/, "");
  return /(?:^|:)(?:group|channel):|@g\.us$|:channel-/i.test(key);
}
