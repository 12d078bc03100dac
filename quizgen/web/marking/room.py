"""What a server keeps in memory while people mark. Use it on the engine thread."""

import threading
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from quizgen.classfiles.marks import write_marks_file
from quizgen.model.results import Item
from quizgen.reviewing.marking_queue import MarkingQueue
from quizgen.reviewing.readings import SavedReading
from quizgen.store.database import Store, open_store
from quizgen.store.recording import catch_up
from quizgen.support.errors import Problem, QuizgenError
from quizgen.web.site import on_engine_thread

_FILE_DELAY_SECONDS = 10.0


class MarkingRoom:
    """Holds each part's queue, and keeps marks.csv up to date without making a save wait for it."""

    def __init__(self, folder: Path, warn: Callable[[Problem], None]) -> None:
        self._folder, self._warn = folder, warn
        self._queues: dict[Item, MarkingQueue] = {}
        # What each marker can undo in each part, oldest first.
        self.readings: defaultdict[tuple[str, Item], list[list[SavedReading]]] = defaultdict(list)
        self._timer: threading.Timer | None = None

    def queue(self, store: Store, item: Item) -> MarkingQueue:
        queue = self._queues.setdefault(item, MarkingQueue(item))
        queue.refresh(store)
        return queue

    def claim(self, marker: str, item: Item, code: str | None) -> None:
        if (queue := self._queues.get(item)) and (code is None or code in queue.answers):
            queue.claim(marker, code)

    def release(self, marker: str) -> None:
        for queue in self._queues.values():
            queue.claim(marker, None)

    def note_change(self) -> None:
        if self._timer is None:
            self._timer = threading.Timer(_FILE_DELAY_SECONDS, on_engine_thread, [self.write_marks])
            self._timer.daemon = True
            self._timer.start()

    def write_marks(self) -> None:
        """Writes marks.csv now, if a mark has changed."""
        if self._timer is None:
            return
        self._timer.cancel()
        self._timer = None
        try:
            with open_store(self._folder, verify=False) as store:
                catch_up(store)
                problems = write_marks_file(store)
        except QuizgenError as error:
            problems = (error.problem,)
        for problem in problems:
            self._warn(problem)

    def close(self) -> None:
        on_engine_thread(self.write_marks)
