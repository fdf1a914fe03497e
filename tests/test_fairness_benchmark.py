"""The fairness benchmark can fail."""

from benchmarks.fairness import second_owner
from benchmarks.fairness.second_owner import Timings
from benchmarks.fairness.trial import compare


def make_timings(errors=(), **seconds):
    timings = Timings(errors=list(errors))
    timings.seconds.update(seconds)
    return timings


IDLE = make_timings(read=[1] * 100, write=[0.5] * 100)


def test_reads_and_writes_are_each_held_to_ten_times_their_idle_percentile():
    assert compare(IDLE, make_timings(read=[10] * 99 + [500], write=[5] * 100))[1] == []
    _, faults = compare(IDLE, make_timings(read=[1] * 98 + [11, 11], write=[5] * 100))
    assert faults == ["The p99 of a read was 11.0 times its idle one."]


def test_an_error_is_a_fault_and_so_is_work_that_never_finished():
    _, faults = compare(IDLE, make_timings(["503", "503"], read=[1]))
    assert faults == ["2 x 503", "The p99 of a write was inf times its idle one."]


def test_a_good_ratio_does_not_pass_when_the_idle_server_was_slow_already():
    slow = make_timings(read=[7] * 100)
    assert compare(slow, slow)[1] == ["An idle read took 7.0 s: the machine is too busy to compare."]


def test_a_stall_counts_against_every_request_that_was_due_during_it(monkeypatch):
    class Clock:
        now = 0

        def monotonic(self):
            return self.now

        def sleep(self, seconds):
            self.now += seconds

    clock, timings, durations = Clock(), Timings(), iter([0, 3, 0, 0, 0, 0])
    monkeypatch.setattr(second_owner, "time", clock)
    second_owner.repeat(lambda: clock.sleep(next(durations)), "write", 1, timings, [5])
    assert timings.seconds["write"] == [0, 3, 2, 1, 0, 0]
