"""A scripted OpenAI-compatible endpoint on loopback."""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from inference import encryption
from inference.llm import endpoint_cache
from inference.models import Route

HANG = object()
BREAK = object()


def completion(text, finish_reason="stop", refusal=None, usage=None):
    message = {"role": "assistant", "content": text, "refusal": refusal}
    counts = usage and {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
    return {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}], "usage": counts}


def calling(*calls, text=None, usage=None):
    """A completion that calls tools. Each call is a name and its arguments, as a dict or as raw text."""
    body = completion(text, "tool_calls", usage=usage)
    body["choices"][0]["message"]["tool_calls"] = [
        {
            "id": f"call_{number}",
            "type": "function",
            "function": {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given)},
        }
        for number, (name, given) in enumerate(calls)
    ]
    return body


def chunk(finish_reason=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}


def stream(*pieces):
    """A stream, piece by piece: text, a whole chunk, an Event to wait for, HANG, or BREAK to hang up."""
    return list(pieces)


def failure(status, message, headers=None):
    """Without `headers` it tells the client not to try again, so that it takes one reply of a script."""
    return status, message, {"x-should-retry": "false"} if headers is None else headers


def endless(content_type, status=200):
    """A body that has no end, and no line end."""
    return SimpleNamespace(status=status, content_type=content_type)


@dataclass
class WebPage:
    """What an ordinary web server answers."""

    status: int


def _pieces(body):
    """A completion as the chunks that would stream it: text by words, arguments by five characters."""
    choice = body["choices"][0]
    yield chunk(role="assistant", refusal=choice["message"].get("refusal"))
    for part in re.findall(".{1,5}", choice["message"].get("reasoning_content", ""), re.DOTALL):
        yield chunk(reasoning_content=part)
    yield from re.findall(r"\s*\S+|\s+", choice["message"]["content"] or "")
    for index, call in enumerate(choice["message"].get("tool_calls", [])):
        yield chunk(tool_calls=[{**call, "index": index, "function": {"name": call["function"]["name"]}}])
        for part in re.findall(".{1,5}", call["function"]["arguments"], re.DOTALL):
            yield chunk(tool_calls=[{"index": index, "function": {"arguments": part}}])
    yield chunk(choice["finish_reason"])
    yield {"choices": [], "usage": body.get("usage"), "system_fingerprint": body.get("system_fingerprint")}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.looked_up.append(self.path)
        self.send_json(200 if self.path in self.server.pages else 404, self.server.pages.get(self.path))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"key": self.headers["Authorization"], **body})
        script = self.server.script
        reply = script.pop(0) if len(script) > 1 else script[0]
        reply = reply(body) if callable(reply) else reply
        reply = completion(reply) if isinstance(reply, str) else reply
        reply = failure(reply, self.headers["Authorization"]) if isinstance(reply, int) else reply
        with suppress(ConnectionError):
            if reply is HANG:
                self.server.closing.wait()
            elif isinstance(reply, WebPage):
                self.send_head(reply.status, "text/html")
                self.wfile.write(b"<!DOCTYPE html><title>Our model railway was not found</title>")
            elif isinstance(reply, tuple):
                self.send_json(reply[0], {"error": {"message": reply[1]}}, *reply[2:])
            elif isinstance(reply, SimpleNamespace):
                self.send_head(reply.status, reply.content_type)
                while not self.server.closing.is_set():
                    self.wfile.write(b"x" * 2**16)
            elif isinstance(reply, list):
                self.send_stream(reply)
            elif body.get("stream") and self.server.streams and "choices" in reply:
                self.send_stream(_pieces(reply))
            else:
                self.send_json(200, reply)

    def send_head(self, status, content_type, headers=None):
        self.send_response(status)
        for name, value in {"Content-Type": content_type, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()

    def send_json(self, status, payload, headers=None):
        self.send_head(status, "application/json", headers)
        self.wfile.write(json.dumps(payload).encode())

    def send_stream(self, pieces):
        self.send_head(200, "text/event-stream")
        for piece in pieces:
            if piece is HANG:
                self.connection.recv(1)
                self.server.hung_up.set()
            if piece is HANG or piece is BREAK:
                return
            if isinstance(piece, threading.Event):
                while not (piece.wait(0.1) or self.server.closing.is_set()):
                    pass
            else:
                data = json.dumps(
                    chunk(content=piece) if isinstance(piece, str) else piece, ensure_ascii=False
                )
                self.wfile.write(f"data: {data}\n\n".encode(errors="backslashreplace"))
        self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *arguments):
        pass


class Endpoint(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests, self.closing = [500], [], threading.Event()
        self.streams, self.hung_up = True, threading.Event()
        self.pages, self.looked_up = {}, []

    def says(self, *replies):
        """Each is text, a status, a whole body, a `stream`, a `failure`, HANG, or a function of the request.

        The last one repeats. Text and bodies are streamed when the request asks for that.
        """
        self.script = list(replies)

    def route(self, name, timeout=30):
        key = encryption.encrypt("sk-very-secret")
        return Route.objects.create(
            name=name, base_url=self.url, model="scripted", sealed_key=key, timeout=timeout
        )


@pytest.fixture
def endpoint():
    endpoint_cache.clear()
    with Endpoint() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
