"""One process that runs many `soulkeep` commands, so that Django loads once and not for each."""

import os
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from multiprocessing import get_context
from subprocess import CompletedProcess

from click.testing import CliRunner

from soulkeep.cli import main


def _invoke(arguments, env, folder):
    os.environ.clear()
    os.environ.update(env)
    with chdir(folder):
        result = CliRunner().invoke(main, arguments, prog_name="soulkeep", catch_exceptions=False)
    return CompletedProcess(arguments, result.exit_code, result.stdout, result.stderr)


class CommandProcess:
    """Django's settings stay as the first command's environment made them."""

    def __init__(self):
        self.pool = None

    def run(self, arguments, env, folder):
        self.pool = self.pool or ProcessPoolExecutor(1, get_context("spawn"))
        return self.pool.submit(_invoke, arguments, env, folder).result(timeout=180)

    def stop(self):
        if self.pool:
            self.pool.shutdown()
            self.pool = None
