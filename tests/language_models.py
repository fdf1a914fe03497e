"""A scripted OpenAI-compatible endpoint on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from inference import sealing
from inference.models import Route

HANG = object()


def completion(text, finish_reason="stop", refusal=None):
    message = {"role": "assistant", "content": text, "refusal": refusal}
    return {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"key": self.headers["Authorization"], **body})
        script = self.server.script
        reply = script.pop(0) if len(script) > 1 else script[0]
        reply = reply(body) if callable(reply) else reply
        if reply is HANG:
            self.server.closing.wait()
            return
        status = reply if isinstance(reply, int) else 200
        payload = completion(reply) if isinstance(reply, str) else reply
        data = json.dumps(payload if status == 200 else {"error": {"message": self.headers["Authorization"]}})
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(data.encode())

    def log_message(self, *arguments):
        pass


class Endpoint(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests, self.closing = [500], [], threading.Event()

    def says(self, *replies):
        """Each is text, a status, a whole body, HANG, or a function of the request. The last one repeats."""
        self.script = list(replies)

    def route(self, name, timeout=30):
        key = sealing.seal("sk-very-secret")
        return Route.objects.create(
            name=name, base_url=self.url, model="scripted", sealed_key=key, timeout=timeout
        )


@pytest.fixture
def endpoint():
    with Endpoint() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
