"""A scripted model on loopback, which records what reaches it."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.agents.protocols import BY_PATH_ENDING

ANSWER = "The scripted answer."


class ScriptedModel(ThreadingHTTPServer):
    """Also the programs' proxy, which forwards nothing: what they would send elsewhere ends in `refused`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.side_requests, self.refused, self.errors = [], [], [], []
        self.answers = []
        self.default = ANSWER
        self.last_text = None  # The latest answer, if it was a text and ended the script.
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def script(self, *answers):
        """Answer the next main requests in turn, and later ones with `default`.

        An answer is a text, a `Call`, or a function of the request that returns either.
        """
        self.answers += answers

    def answer(self, request):
        if not request.is_main:
            self.side_requests.append(request)
            return "A title"
        answer = self.answers.pop(0) if self.answers else self.default
        self.last_text = None
        self.requests.append(request)
        answer = answer(request) if callable(answer) else answer
        if isinstance(answer, str) and not self.answers:
            self.last_text = answer
        return answer

    def stop(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        protocol = next((each for ending, each in BY_PATH_ENDING.items() if path.endswith(ending)), None)
        if not protocol or not path.startswith("/"):
            self.refuse()
            return
        try:
            body = json.loads(content)
            answer = self.server.answer(protocol.read(body))
        except Exception as error:
            # The fixture raises it. After a 400 a program gives up, where it would retry a 500 for minutes.
            self.server.errors.append(error)
            self.send(400, "application/json", json.dumps({"error": {"message": repr(error)}}))
            return
        if body.get("stream") or path.endswith(":streamGenerateContent"):
            self.send(200, "text/event-stream", "".join(map(format_event, protocol.events(answer))))
        else:
            self.send(200, "application/json", json.dumps(protocol.whole(answer)))

    def refuse(self):
        if not self.path.startswith("/"):
            self.server.refused.append(self.path)
        self.send(404, "application/json", "{}")

    do_GET = do_HEAD = do_CONNECT = refuse

    def send(self, status, content_type, text):
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


def format_event(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
