"""A language model that never words a fact the same way twice, so a session read twice has two memories."""

import json
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        # Long enough for a kill to fall between the question and the storing of its answer.
        time.sleep(0.3)
        fact = {"message": 1, "text": f"The owner's sister lives at {uuid.uuid4().hex[:8]} in Lisbon."}
        message = {
            "role": "assistant",
            "content": json.dumps({"summary": "We spoke of tea.", "facts": [fact]}),
        }
        with suppress(ConnectionError):
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            choice = {"index": 0, "message": message, "finish_reason": "stop"}
            self.wfile.write(json.dumps({"choices": [choice]}).encode())

    def log_message(self, *arguments: object) -> None:
        pass


@contextmanager
def forgetful_model() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()
