"""Settings for a process that is quizgen's own. The API leaves its caller's process alone."""

import atexit
import gc


def collect_garbage_rarely() -> None:
    """Raises the collector's threshold: imports and a large class make many objects, and few cycles."""
    gc.set_threshold(300_000)
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)  # skips the collection at exit, a fifth of the time for a practice sheet
