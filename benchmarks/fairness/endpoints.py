"""One server on loopback: a language model that hangs, an embedder with limits, and a webhook's receiver."""

import json
import random
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MAX_BATCH = 8
REFUSED_WORD = "quorvandel"
DIMENSIONS = 384


class Endpoints(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.closing = threading.Event()
        self.unanswered_prompts: list[str] = []
        self.refusals: Counter[str] = Counter()
        self.announced_at: dict[str, float] = {}
        """By the proposal's id."""


class _Handler(BaseHTTPRequestHandler):
    server: Endpoints

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.endswith("/chat/completions"):
            self.server.unanswered_prompts.append(json.dumps(body["messages"]))
            self.server.closing.wait()
        elif self.path.endswith("/embeddings"):
            self._embed(body["input"])
        elif self.path == "/webhook":
            self.server.announced_at.setdefault(body["data"]["id"], time.monotonic())
            self._answer(200, {})
        else:
            self.send_error(404)

    def _embed(self, texts: list[str]) -> None:
        if len(texts) > MAX_BATCH:
            self.server.refusals["batch"] += 1
            self._answer(413, {"error": {"message": f"Send at most {MAX_BATCH} texts."}})
        elif any(REFUSED_WORD in text for text in texts):
            self.server.refusals["text"] += 1
            self._answer(400, {"error": {"message": "A text was refused."}})
        else:
            rows = [{"index": index, "embedding": _make_vector(text)} for index, text in enumerate(texts)]
            self._answer(200, {"data": rows})

    def _answer(self, status: int, body: object) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments: object) -> None:
        pass


def _make_vector(text: str) -> list[int]:
    return [byte - 128 for byte in random.Random(text).randbytes(DIMENSIONS)]


@contextmanager
def serve_endpoints() -> Iterator[Endpoints]:
    with Endpoints() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
