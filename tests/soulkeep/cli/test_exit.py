"""A command that ends while the embedder loads. The model is a stand-in, which loads until it is let go."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

COMMAND = """
import atexit, sys, threading, click
from django.conf import settings
from inference.embeddings import embedder
from soulkeep import cli

settings.configure(SOULKEEP_MODEL_CACHE="")
status, outcome = int(sys.argv[1]), sys.argv[2]
let_go = threading.Event()

def load(*_):
    let_go.wait()
    raise OSError("no model")

embedder.LocalModel = load
model = embedder.Embedder("any")
atexit.register(lambda: print("shut down with the embedder", model.state))
if outcome == "hangs":
    cli.EMBEDDER_WAIT_SECONDS = 0

@cli.main.command()
def work():
    model.ready()
    print("done")
    if outcome == "ends":
        timer = threading.Timer(0.5, let_go.set)
        timer.daemon = True
        timer.start()
    click.get_current_context().exit(status)

cli.main(["work"])
"""


@pytest.mark.parametrize("status", [0, 3])
@pytest.mark.parametrize(
    ("outcome", "printed"), [("ends", "done\nshut down with the embedder failed\n"), ("hangs", "done\n")]
)
def test_python_never_shuts_down_while_the_embedder_loads(status, outcome, printed):
    command = [sys.executable, "-c", COMMAND, str(status), outcome]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stdout) == (status, printed)
