"""The four model APIs that the programs speak: how to read a request, and how to write an answer."""

import json
import uuid
from dataclasses import dataclass, field


@dataclass
class Call:
    """An answer that calls a tool. `arguments` is a dict, or text for one of Codex's free-form tools."""

    name: str
    arguments: dict | str = field(default_factory=dict)


@dataclass
class Request:
    """What reached the model, whatever the API."""

    messages: list[tuple[str, str]]  # The role is system, user, assistant or tool.
    tools: list[str]
    body: dict = field(repr=False)

    @property
    def text(self):
        """Everything but the definitions of the tools."""
        return "\n".join(text for _, text in self.messages)

    def said_by(self, role):
        return [text for speaker, text in self.messages if speaker == role]

    @property
    def results(self):
        """What tools have returned in the whole conversation."""
        return self.said_by("tool")

    @property
    def is_main(self):
        """Side calls, such as for a title, offer no tools. A subagent's requests count as main."""
        return bool(self.tools)

    def tool(self, ending):
        """The full name of an offered tool: each program gives MCP tools a prefix of its own."""
        names = [name for name in self.tools if name.endswith(ending)]
        assert len(names) == 1, f"{len(names)} tools end in {ending!r}: {self.tools}"
        return names[0]


def text_of(content):
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        return text_of(content.get("text") or content.get("content") or content.get("parts"))
    return content or ""


def new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


class AnthropicMessages:
    def read(self, body):
        messages = [("system", text_of(body.get("system")))]
        for message in body["messages"]:
            content = message["content"]
            for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
                role = "tool" if block["type"] == "tool_result" else message["role"]
                messages.append((role, text_of(block)))
        return Request(messages, [tool["name"] for tool in body.get("tools", [])], body)

    def whole(self, answer):
        calls = isinstance(answer, Call)
        if calls:
            block = {
                "type": "tool_use",
                "id": new_id("toolu"),
                "name": answer.name,
                "input": answer.arguments,
            }
        else:
            block = {"type": "text", "text": answer}
        message = {"id": new_id("msg"), "type": "message", "role": "assistant", "model": "scripted"}
        usage = {"input_tokens": 1, "output_tokens": 1}
        return message | {
            "content": [block],
            "stop_reason": "tool_use" if calls else "end_turn",
            "usage": usage,
        }

    def events(self, answer):
        message = self.whole(answer)
        [block] = message["content"]
        if isinstance(answer, Call):
            empty, delta = (
                {"input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps(block["input"])},
            )
        else:
            empty, delta = {"text": ""}, {"type": "text_delta", "text": answer}
        return [
            {"type": "message_start", "message": message | {"content": [], "stop_reason": None}},
            {"type": "content_block_start", "index": 0, "content_block": block | empty},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {
                "type": "message_delta",
                "delta": {"stop_reason": message["stop_reason"]},
                "usage": message["usage"],
            },
            {"type": "message_stop"},
        ]


class OpenAIResponses:
    """A tool in a namespace is named `namespace.tool`."""

    def read(self, body):
        messages, tools = [("system", body.get("instructions", ""))], list(body.get("tools", []))
        for item in body["input"]:
            tools += item.get("tools", [])
            if "output" in item:
                messages.append(("tool", text_of(item["output"])))
            else:
                role = item.get("role", "assistant")
                messages.append(("system" if role == "developer" else role, text_of(item)))
        names = []
        for tool in tools:
            inner = [f"{tool['name']}.{each['name']}" for each in tool.get("tools", [])]
            names += inner or [tool.get("name", tool["type"])]
        return Request(messages, names, body)

    def whole(self, answer):
        if isinstance(answer, Call):
            namespace, _, name = answer.name.rpartition(".")
            item = {
                "id": new_id("fc"),
                "call_id": new_id("call"),
                "name": name,
                "namespace": namespace or None,
            }
            if isinstance(answer.arguments, str):
                item |= {"type": "custom_tool_call", "input": answer.arguments}
            else:
                item |= {"type": "function_call", "arguments": json.dumps(answer.arguments)}
        else:
            content = [{"type": "output_text", "text": answer, "annotations": []}]
            item = {"id": new_id("msg"), "type": "message", "role": "assistant", "content": content}
        usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
        return {"id": new_id("resp"), "status": "completed", "output": [item], "usage": usage}

    def events(self, answer):
        response = self.whole(answer)
        return [
            {"type": "response.created", "response": {"id": response["id"]}},
            {"type": "response.output_item.done", "output_index": 0, "item": response["output"][0]},
            {"type": "response.completed", "response": response},
        ]


class ChatCompletions:
    def read(self, body):
        messages = [(each["role"].replace("developer", "system"), text_of(each)) for each in body["messages"]]
        return Request(messages, [tool["function"]["name"] for tool in body.get("tools") or []], body)

    def whole(self, answer):
        message, reason = {"role": "assistant", "content": answer}, "stop"
        if isinstance(answer, Call):
            function = {"name": answer.name, "arguments": json.dumps(answer.arguments)}
            call = {"index": 0, "id": new_id("call"), "type": "function", "function": function}
            message, reason = {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
        return {
            "id": new_id("chatcmpl"),
            "object": "chat.completion",
            "created": 0,
            "model": "scripted",
            "choices": [{"index": 0, "message": message, "finish_reason": reason}],
            "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
        }

    def events(self, answer):
        chunk = self.whole(answer) | {"object": "chat.completion.chunk"}
        [choice] = chunk["choices"]
        choice["delta"] = choice.pop("message")
        return [chunk, "[DONE]"]


class Gemini:
    def read(self, body):
        messages = [("system", text_of(body.get("systemInstruction")))]
        for content in body["contents"]:
            for part in content["parts"]:
                if "functionResponse" in part:
                    messages.append(
                        ("tool", "\n".join(map(str, part["functionResponse"]["response"].values())))
                    )
                else:
                    messages.append(("assistant" if content["role"] == "model" else "user", text_of(part)))
        tools = [
            each["name"] for tool in body.get("tools", []) for each in tool.get("functionDeclarations", [])
        ]
        return Request(messages, tools, body)

    def whole(self, answer):
        calls = isinstance(answer, Call)
        part = (
            {"functionCall": {"name": answer.name, "args": answer.arguments}} if calls else {"text": answer}
        )
        return {
            "candidates": [
                {"index": 0, "content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
            ],
            "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
        }

    def events(self, answer):
        return [self.whole(answer)]


BY_PATH_ENDING = {
    "/messages": AnthropicMessages(),
    "/responses": OpenAIResponses(),
    "/chat/completions": ChatCompletions(),
    ":generateContent": Gemini(),
    ":streamGenerateContent": Gemini(),
}
