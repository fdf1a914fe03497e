"""An LLM's answer, and its builder from streamed chunks."""

import json
import re
import secrets
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from textlib.control_characters import make_storable

Message = dict[str, Any]
"""One entry of a conversation, as the chat completions API takes it."""

CHARS_PER_TOKEN = 4
_THINKING = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)
# Skips a mere mention of the tag, in quotes or in the middle of a sentence.
_END_OF_THINKING = re.compile(r"(?<![`\"'“])(?<!\w )</think>|</think>(?=\n)")


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    estimated: bool = False
    """Counted from characters, because the endpoint gave no figures."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """The arguments as the model wrote them, which may not be valid JSON."""
    extra_content: dict[str, Any] | None = None
    """Data that the provider needs sent back. Gemini puts a thought signature there."""

    def parsed(self) -> dict[str, Any]:
        """Parse the arguments. Raises ValueError, with a message for the model, unless they are an object."""
        try:
            arguments = json.loads(self.arguments.strip() or "{}")
        except (ValueError, RecursionError) as error:
            raise ValueError(f"The arguments are not valid JSON: {error}.") from error
        if not isinstance(arguments, dict):
            raise ValueError("The arguments must be a JSON object.")
        return arguments

    def result(self, content: str) -> Message:
        return {"role": "tool", "tool_call_id": self.id, "content": content}

    def serialize(self) -> dict[str, Any]:
        # Endpoints refuse a conversation that holds broken arguments, even their own model's.
        try:
            arguments = json.dumps(self.parsed(), ensure_ascii=False)
        except ValueError:
            arguments = "{}"
        function = {"name": self.name or "unnamed", "arguments": make_storable(arguments)}
        extra = {"extra_content": self.extra_content} if self.extra_content else {}
        return {"id": self.id, "type": "function", "function": function, **extra}


@dataclass(frozen=True)
class Answer:
    text: str
    calls: tuple[ToolCall, ...] = ()
    usage: Usage = Usage()
    cut: bool = False
    """The model was stopped at the length allowed."""
    reasoning: str = ""
    """The response's `reasoning_content`, which DeepSeek needs sent back."""

    def message(self) -> Message:
        """Return this answer as the assistant message that precedes its tool results in the next request."""
        calls = {"tool_calls": [call.serialize() for call in self.calls]} if self.calls else {}
        reasoning = {"reasoning_content": self.reasoning} if self.reasoning else {}
        return {"role": "assistant", "content": self.text, **calls, **reasoning}


def describe_tool(name: str, description: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"type": "function", "function": {"name": name, "description": description, "parameters": schema}}


def make_call_id() -> str:
    """Make an id for a tool call: nine letters and digits, the only form that every endpoint accepts."""
    return secrets.token_hex(5)[:9]


class _Function(BaseModel):
    name: str | None = None
    arguments: str | dict[str, Any] | None = None


class _Call(BaseModel):
    index: int | None = None
    id: str | None = None
    function: _Function | None = None
    extra_content: dict[str, Any] | None = None


class _Delta(BaseModel):
    content: Any = None
    reasoning_content: Any = None
    refusal: str | None = None
    tool_calls: list[_Call] | None = None


class _Choice(BaseModel):
    delta: _Delta | None = None
    message: _Delta | None = None
    finish_reason: str | None = None


class _PromptCounts(BaseModel):
    cached_tokens: int | None = None


class _Counts(BaseModel):
    prompt_tokens_details: _PromptCounts | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Chunk(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Counts | None = None
    system_fingerprint: Any = None


@dataclass
class _PartialCall:
    index: int | None
    id: str = ""
    name: str = ""
    arguments: str = ""
    extra_content: dict[str, Any] | None = None


class AnswerBuilder:
    """Builds an `Answer` from the chunks of a stream, or from one whole completion."""

    def __init__(self) -> None:
        self.begun = self.refused = False
        self.finish_reason = self.fingerprint = ""
        self._reasoning: list[str] = []
        self._pieces: list[str] = []
        self._calls: list[_PartialCall] = []
        self._counts = _Counts()

    def add(self, data: object) -> None:
        """Add a chunk. Raises ValueError if `data` is not one."""
        chunk = _Chunk.model_validate(data)
        self._counts = chunk.usage or self._counts
        self.fingerprint = _read_text(chunk.system_fingerprint) or self.fingerprint
        for choice in (chunk.choices or [])[:1]:
            delta = choice.delta or choice.message or _Delta()
            self.begun = True
            self.finish_reason = choice.finish_reason or self.finish_reason
            self.refused |= bool(delta.refusal) or choice.finish_reason == "content_filter"
            self._pieces.append(_read_text(delta.content))
            self._reasoning.append(_read_text(delta.reasoning_content))
            for call in delta.tool_calls or []:
                self._extend(call)

    @property
    def text(self) -> str:
        """The text so far, without the reasoning that some models put first."""
        return _remove_reasoning(_join(self._pieces)).strip()

    def build(self, request: dict[str, Any]) -> Answer:
        calls: dict[str, ToolCall] = {}
        for call in self._calls:
            id = make_storable(call.id) if call.id and call.id not in calls else make_call_id()
            calls[id] = ToolCall(
                id, make_storable(call.name), make_storable(call.arguments), call.extra_content
            )
        usage, reasoning = self.count_usage(request), make_storable(_join(self._reasoning))
        return Answer(
            make_storable(self.text), tuple(calls.values()), usage, self.finish_reason == "length", reasoning
        )

    def count_usage(self, request: dict[str, Any]) -> Usage:
        if self._counts.prompt_tokens:
            read = max(self._counts.prompt_tokens, 0)
            cached = (self._counts.prompt_tokens_details or _PromptCounts()).cached_tokens or 0
            # Cached tokens are meant to be a part of the prompt's, but some endpoints count them apart.
            return Usage(
                read + cached if cached > read else read, max(self._counts.completion_tokens or 0, 0)
            )
        read = len(json.dumps([request["messages"], request.get("tools", "")], ensure_ascii=False))
        written = sum(map(len, self._pieces + self._reasoning))
        written += sum(len(call.name + call.arguments) for call in self._calls)
        return Usage(-(-read // CHARS_PER_TOKEN), -(-written // CHARS_PER_TOKEN), estimated=True)

    def _extend(self, piece: _Call) -> None:
        function = piece.function or _Function()
        name, arguments = function.name or "", function.arguments
        call = self._find_continued_call(piece, name)
        if call is None:
            call = _PartialCall(piece.index)
            self._calls.append(call)
        call.id = call.id or piece.id or ""
        call.extra_content = call.extra_content or piece.extra_content
        # Some endpoints split the name, and others repeat it in every chunk.
        call.name += "" if name == call.name else name
        call.arguments += json.dumps(arguments) if isinstance(arguments, dict) else arguments or ""

    def _find_continued_call(self, piece: _Call, name: str) -> _PartialCall | None:
        """Find the call that a piece continues. Endpoints may omit ids or indexes, or never vary them."""
        placed = [call for call in self._calls if piece.index in (None, call.index)]
        call = next(
            (call for call in reversed(placed) if piece.id == call.id), placed[-1] if placed else None
        )
        if call is None or not name or not call.name:
            return call
        other_id = piece.id and call.id and piece.id != call.id
        other_name = call.arguments and name != call.name
        more = piece.function and piece.function.arguments
        return None if other_id or other_name or (more and _is_complete_json(call.arguments)) else call


def _join(pieces: list[str]) -> str:
    # An endpoint that escapes its JSON may end a chunk between the halves of an emoji.
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _remove_reasoning(text: str) -> str:
    """Remove a leading <think> block. If the model's template opens the tag, only the closing one is here."""
    if _THINKING.match(text):
        return _THINKING.sub("", text)
    end = _END_OF_THINKING.search(text)
    if end is None:
        return text
    before = text[: end.start()]
    is_quoted = "<think>" in before or before.count("```") % 2 or before.lstrip().startswith('{"')
    return text if is_quoted else text[end.end() :]


def _read_text(content: object) -> str:
    if isinstance(content, list):
        return "".join(_read_text(part.get("text")) for part in content if isinstance(part, dict))
    return content if isinstance(content, str) else ""


def _is_complete_json(arguments: str) -> bool:
    try:
        return arguments.rstrip().endswith("}") and isinstance(json.loads(arguments), dict)
    except (ValueError, RecursionError):
        return False
