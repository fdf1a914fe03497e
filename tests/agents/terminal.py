"""A program on a pseudo-terminal, where a person would be typing."""

import itertools
import os
import pty
import re
import signal
import subprocess
import termios
import threading
import time
from contextlib import suppress

SECONDS = 120
ROWS, COLUMNS = 50, 200
ESCAPES = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|[\]P_].*?(\x07|\x1b\\)|[()].|.)", re.DOTALL)
# Programs wait for a terminal to say where its cursor is, and what it can do.
REPLIES = {b"\x1b[6n": b"\x1b[1;1R", b"\x1b[c": b"\x1b[?62c"}
ENTER, UP, DOWN = "\r", "\x1b[A", "\x1b[B"


def kill_group(process):
    """End a process that leads its own group, and what it has left running."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


class Terminal:
    def __init__(self, command, env, folder):
        self.keyboard, device = pty.openpty()
        termios.tcsetwinsize(device, (ROWS, COLUMNS))
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *command], env=env, cwd=folder, stdin=device, stdout=device, stderr=device
        )
        os.close(device)
        self.output, self.last_key = b"", 0
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

    def read(self):
        with suppress(OSError):  # Linux reports the end of a terminal's output as an error.
            while chunk := os.read(self.keyboard, 65536):
                self.output += chunk
                for question, reply in REPLIES.items():
                    os.write(self.keyboard, reply * chunk.count(question))

    @property
    def screen(self):
        """What has been drawn since the last key."""
        return ESCAPES.sub("", self.output[self.last_key :].decode(errors="replace"))

    def shows(self, text):
        # Programs draw a space by moving the cursor.
        return "".join(text.split()) in "".join(self.screen.split())

    def wait_until(self, check, what):
        deadline = time.monotonic() + SECONDS
        while True:
            running = self.process.poll() is None and time.monotonic() < deadline
            if result := check():
                return result
            assert running, f"Waited in vain for {what}. The screen:\n{self.screen[-4000:]}"
            time.sleep(0.05)

    def wait_for(self, *texts):
        """Return the first of `texts` that is drawn."""
        polls = itertools.count(1)

        def find():
            # Programs skip a letter that is already in its place, but draw everything after a change of size.
            if (poll := next(polls)) % 40 == 0:
                termios.tcsetwinsize(self.keyboard, (ROWS, COLUMNS + poll // 40 % 2))
            return next(filter(self.shows, texts), None)

        return self.wait_until(find, texts)

    def press(self, keys):
        # Programs take keys that come quickly for a paste, and ignore them in a dialog that has just opened.
        time.sleep(0.4)
        self.last_key = len(self.output)
        os.write(self.keyboard, keys.encode())

    def type(self, line):
        # Until Gemini CLI has drawn a first letter, it takes a question mark for its help key.
        for keys in filter(None, (line[0], line[1:])):
            self.press(keys)
            self.wait_until(lambda: self.screen.strip(), "the typed text")
        self.press(ENTER)

    def close(self):
        kill_group(self.process)
        self.reader.join(2)
        os.close(self.keyboard)


class Session(Terminal):
    """An agent's interactive session. Leaving its `with` block quits it, so that its end hooks run."""

    def __init__(self, command, env, folder, model, quit_command):
        super().__init__(command, env, folder)
        self.model, self.quit_command = model, quit_command

    def say(self, line, until=None):
        """Type a line, wait for the last answer or `until` on screen, and return the first request."""
        seen = len(self.model.requests)
        self.type(line)
        self.wait_until(lambda: self.model.requests[seen:], "a request to the model")
        if not until:
            self.wait_until(lambda: self.model.last_text or self.model.errors, "the end of the script")
        assert not self.model.errors
        self.wait_for(until or self.model.last_text)
        return self.model.requests[seen]

    def quit(self):
        if self.process.poll() is None:
            self.type(self.quit_command)
            self.wait_until(lambda: self.process.poll() is not None, "the program to end")

    def __enter__(self):
        return self

    def __exit__(self, error, *details):
        if not error:
            self.quit()
