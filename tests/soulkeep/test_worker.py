from soulkeep import worker
from tests.servers import eventually


def test_a_worker_that_cannot_be_started_is_tried_again(monkeypatch, caplog, tmp_path):
    monkeypatch.setattr("sys.executable", str(tmp_path / "missing"))
    monkeypatch.setattr(worker, "RESTART_SECONDS", 0.01)
    supervisor = worker.Supervisor()
    supervisor.start()
    try:
        assert eventually(lambda: caplog.text.count("could not be started") > 1, seconds=10)
    finally:
        supervisor.stop()
