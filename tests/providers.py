"""What real providers do, for the scripted endpoint. Each wraps a model: a function of the request."""

import json
import re

from tests.language_models import calling, completion, failure


def capable(request):
    """A model that calls a tool once, repeats its result, keeps to JSON, and reads all that it is given."""
    last = request["messages"][-1]
    if last["role"] == "tool":
        return completion(f"Found: {last['content'][-200:]}")
    if "tools" in request:
        names = [tool["function"]["name"] for tool in request["tools"]]
        return calling(("recall", {"query": "tea"}) if "recall" in names else (names[0], {"locker": "B"}))
    if "colours" in last["content"]:
        return completion('{"colours": ["red", "blue"]}')
    return completion(" ".join(re.findall(r"code is (\d+)", last["content"])) or "Hello.")


def _list_answers(request):
    return [message for message in request["messages"] if message["role"] == "assistant"]


def gpt(model=capable):
    """GPT-5.6 reasons by default, counts that against the limit, and takes tools only without it."""

    def reply(request):
        reasons = request.get("reasoning_effort") != "none"
        if "max_tokens" in request:
            return failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "tools" in request and reasons:
            return failure(400, "Function tools with reasoning_effort are not supported. Set it to 'none'.")
        if reasons and request["max_completion_tokens"] < 6000:
            return completion("", "length")
        return model(request)

    return reply


def gemini(model=capable):
    """Gemini 3 signs an answer's first call, and checks the signatures since the user's last message."""
    valid = {"skip_thought_signature_validator"}

    def reply(request):
        start = max(place for place, each in enumerate(request["messages"]) if each["role"] == "user")
        for message in request["messages"][start:]:
            for call in message.get("tool_calls", [])[:1]:
                if call.get("extra_content", {}).get("google", {}).get("thought_signature") not in valid:
                    return failure(400, "Function call is missing a thought_signature.")
        body = model(request)
        for call in body["choices"][0]["message"].get("tool_calls", [])[:1]:
            signature = f"signature-{len(valid)}"
            valid.add(signature)
            call["extra_content"] = {"google": {"thought_signature": signature}}
        return body

    return reply


def deepseek(model=capable):
    """DeepSeek V4 wants `reasoning_content` on each earlier answer, and has JSON mode but no schemas."""

    def reply(request):
        if request.get("response_format", {}).get("type") == "json_schema":
            return failure(400, "This response_format type is unavailable now")
        if any("reasoning_content" not in message for message in _list_answers(request)):
            return failure(400, "The `reasoning_content` in the thinking mode must be passed back.")
        body = model(request)
        body["choices"][0]["message"]["reasoning_content"] = "Let me think about it."
        return body

    return reply


def ollama(endpoint, window, model=capable, *, tells_window=True):
    """Ollama drops the oldest messages that do not fit, then half a window's worth, and gives no error."""
    endpoint.pages.clear()

    def count(request):
        return len(json.dumps([request["messages"], request.get("tools", "")], ensure_ascii=False)) // 4

    def reply(request):
        if tells_window:
            loaded = {"name": f"{request['model']}:latest", "context_length": window}
            endpoint.pages["/api/ps"] = {"models": [{"name": "other:8b", "context_length": 512}, loaded]}
        kept = request | {"messages": list(request["messages"])}
        while count(kept) > window and len(kept["messages"]) > 2:
            del kept["messages"][1]
        tokens = count(kept)
        if tokens > window:
            last, tokens = kept["messages"][-1], window // 2
            kept["messages"] = [last | {"content": last["content"][-4 * tokens :]}]
        usage = {"prompt_tokens": tokens, "completion_tokens": 5}
        return model(kept) | {"usage": usage, "system_fingerprint": "fp_ollama"}

    return reply
