"""A Telegram bot server on loopback, so that messages reach a program with a sender and a chat."""

import itertools
import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.agents.terminal import SECONDS
from tests.servers import eventually

BOT = {"id": 99, "is_bot": True, "first_name": "Juno", "username": "juno_bot"}


class Telegram(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.updates, self.replies, self.numbers = [], [], itertools.count(1)
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def make_message(self, chat, sender, text):
        kind = {"type": "supergroup", "title": "Friends"} if chat < 0 else {"type": "private"}
        message = {"message_id": next(self.numbers), "date": int(time.time()), "text": text}
        return message | {"chat": {"id": chat, **kind}, "from": sender}

    def say(self, sender, text, group=None):
        """Write to the bot, and wait for its reply."""
        seen = len(self.replies)
        person = {"id": sender, "is_bot": False, "first_name": f"Person {sender}"}
        message = self.make_message(group or sender, person, text)
        self.updates.append({"update_id": message["message_id"], "message": message})
        eventually(lambda: self.replies[seen:], SECONDS)

    def answer(self, method, body):
        if method == "getUpdates":
            time.sleep(0.2)
            return [update for update in self.updates if update["update_id"] >= body.get("offset", 0)]
        if method == "sendMessage":
            self.replies.append(body["text"])
            return self.make_message(int(body["chat_id"]), BOT, body["text"])
        return {"getMe": BOT, "getWebhookInfo": {"url": ""}}.get(method, True)

    def stop(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        result = self.server.answer(self.path.rpartition("/")[2], body)
        content = json.dumps({"ok": True, "result": result}).encode()
        with suppress(ConnectionError):
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST

    def log_message(self, *arguments):
        pass
