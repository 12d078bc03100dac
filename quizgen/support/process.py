"""Settings for a process that is quizgen's own. The API leaves its caller's process alone."""

import atexit
import gc


def collect_garbage_rarely() -> None:
    """Imports and a large class make many objects, and few cycles for the collector to find."""
    gc.set_threshold(300_000)
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)  # spares a last search of everything, just before it is all thrown away
