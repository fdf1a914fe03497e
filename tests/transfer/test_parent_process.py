"""Finding the program that runs a hook, with real processes."""

import os
import pty
import shlex
import subprocess
import sys

import pytest

HOOK = """
import sys
from transfer.platforms import parent_process
print(parent_process.is_interactive("-p"), parent_process.list_ancestors(2)[1], file=sys.stderr)
"""
# The `exit` keeps the shell from replacing itself with the hook.
PROGRAM = """
import subprocess, sys
subprocess.run(sys.argv[1] + "; exit", shell=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
"""
# As a virtual environment's python.exe does on Windows, it runs its own command line as a child.
LAUNCHER = """
import os, subprocess, sys
if not os.getenv("LAUNCHED"):
    sys.exit(subprocess.call(sys.orig_argv, env={**os.environ, "LAUNCHED": "1"}))
"""


@pytest.mark.parametrize(
    ("hook", "arguments", "piped", "interactive"),
    [
        (HOOK, [], None, True),
        (LAUNCHER + HOOK, [], None, True),
        (HOOK, ["what does -p do?"], None, True),
        (HOOK, ["-p", "hello"], None, False),
        (HOOK, [], "stdin", False),
        (HOOK, [], "stdout", False),
    ],
    ids=["terminal", "launcher", "option inside a prompt", "option", "piped in", "piped out"],
)
def test_a_hook_finds_its_program_and_whether_that_is_at_a_terminal(hook, arguments, piped, interactive):
    keyboard, device = pty.openpty()
    streams = {name: subprocess.PIPE if name == piped else device for name in ("stdin", "stdout")}
    command = [sys.executable, "-c", PROGRAM, shlex.join([sys.executable, "-c", hook]), *arguments]
    try:
        with subprocess.Popen(command, **streams, stderr=subprocess.PIPE, text=True) as program:
            assert program.communicate(timeout=60)[1].split() == [str(interactive), str(program.pid)]
    finally:
        os.close(keyboard)
        os.close(device)
