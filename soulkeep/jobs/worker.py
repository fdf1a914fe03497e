"""Run the Celery worker, and restart it for `soulkeep serve` if it dies."""

import logging
import os
import subprocess
import sys
import threading
import warnings

logger = logging.getLogger(__name__)

RESTART_SECONDS = 2


def run(*, beat: bool) -> None:
    from celery.exceptions import SecurityWarning
    from celery.signals import setup_logging, worker_ready

    from soulkeep import logs
    from soulkeep.celery import app
    from soulkeep.jobs import liveness

    logs.capture_uncaught()
    # The log redacts a warning's text, so Celery's warning about root is replaced by the one below.
    warnings.simplefilter("ignore", SecurityWarning)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        logger.warning("The worker runs as root. Give Soulkeep an account of its own.")
    worker_ready.connect(lambda **_: liveness.record(), weak=False)
    # With a receiver connected, Celery leaves logging as the settings made it.
    setup_logging.connect(lambda **_: None, weak=False)
    if beat:
        # Beat runs in a thread, since `--beat` would start another process.
        scheduler = threading.Thread(target=_schedule, name="beat", daemon=True)
        worker_ready.connect(lambda **_: scheduler.start(), weak=False)
    options = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", *options])


def _schedule() -> None:
    from celery.beat import Service

    from soulkeep.celery import app

    try:
        # Without `scheduler_cls`, `Service` ignores the setting and writes in the working directory.
        Service(app, scheduler_cls=app.conf.beat_scheduler).start()
    except Exception:
        # Without beat the worker would look healthy and leave work undone. If it exits, it is restarted.
        logger.exception("The schedule failed, so the worker ends.")
        os._exit(1)


def exit_with_parent() -> None:
    """Exit when standard input closes, which happens even if the parent process is killed."""

    def watch() -> None:
        while os.read(sys.stdin.fileno(), 1):
            pass
        os._exit(0)

    threading.Thread(target=watch, name="parent watch", daemon=True).start()


class Supervisor(threading.Thread):
    """Runs `soulkeep worker`, and starts it again if it dies."""

    def __init__(self) -> None:
        super().__init__(name="worker supervisor", daemon=True)
        self._stopping = threading.Event()
        # A copy: starting a process fails if another thread changes os.environ at that moment.
        self._env = os.environ.copy()

    def run(self) -> None:
        while not self._stopping.is_set():
            try:
                outcome = f"ended with status {self._run_worker()}"
            except OSError as error:
                outcome = f"could not be started ({error})"
            if not self._stopping.is_set():
                logger.warning("The worker %s, and is started again.", outcome)
                self._stopping.wait(RESTART_SECONDS)

    def _run_worker(self) -> int:
        # -P keeps the working directory off the import path, where a stray `memory/` would shadow ours.
        command = [sys.executable, "-P", "-m", "soulkeep", "worker", "--supervised"]
        # A new session keeps Ctrl-C from the worker. Leaving this block closes its input, and it exits.
        # An interrupted job loses nothing, since its row still says that it is pending.
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, env=self._env, start_new_session=True
        ) as process:
            while process.poll() is None and not self._stopping.wait(0.5):
                pass
        return process.returncode

    def stop(self) -> None:
        self._stopping.set()
        if self.is_alive():
            self.join()
