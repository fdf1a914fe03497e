"""Python runs this in every process that a test starts: conftest.py puts the folder on PYTHONPATH.

With the default thresholds, a short command spends a fifth of its time in the garbage collector.
"""

import atexit
import gc

gc.set_threshold(50_000, 20, 100)
atexit.register(gc.freeze)
