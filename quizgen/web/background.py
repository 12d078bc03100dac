"""The function `serve`: a server that runs in a thread while its caller goes on."""

import threading
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from waitress import wasyncore

from quizgen.documents.options import PrintOptions
from quizgen.online.practice import usual_progress_file
from quizgen.support.arguments import in_range, listed_paths
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.files import AnyPath, optional_path, refusing_os_errors
from quizgen.web import server

_SECONDS_BETWEEN_LOOKS = 0.2


@dataclass(frozen=True, slots=True)
class Server:
    """A running server. A `with` block closes it."""

    address: str
    desk: str | None = field(repr=False)  # an exam's secret address, which a shared notebook must not show
    links: Path | None  # the file of the students' links
    notices: list[Problem]  # grows while it runs
    _resources: ExitStack = field(repr=False)
    _stop: threading.Event = field(repr=False)

    def close(self) -> None:
        """Answers the requests in hand, and stops."""
        self._resources.close()

    def wait(self) -> None:
        """Serves until Ctrl+C or `close`."""
        with self, suppress(KeyboardInterrupt):
            while not self._stop.wait(_SECONDS_BETWEEN_LOOKS):  # an endless wait hides Ctrl+C on Windows
                pass

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@refusing_os_errors
def serve(
    folder: AnyPath | None = None,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    url: str | None = None,
    progress_file: AnyPath | None = None,
    banks: Iterable[AnyPath] = (),
    templates: AnyPath | None = None,
    fonts: Iterable[AnyPath] = (),
) -> Server:
    """Starts the practice site, or the exam in a folder, and returns at once. Port 0 takes any free one."""
    bank_folders, look = listed_paths(banks), PrintOptions(optional_path(templates), listed_paths(fonts))
    if folder is not None and (bank_folders or progress_file):
        raise QuizgenError("banks and progress_file are for practice. An exam holds its own questions.")
    with ExitStack() as stack:
        place = stack.enter_context(server.listening(host, in_range(port, "port", 0, 65_535), url))
        notices, desk, links = list(place.notices), None, None
        if folder is None:
            progress = optional_path(progress_file) or usual_progress_file()
            app = server.practice(place, bank_folders, look, progress, notices.append)
        else:
            exam = stack.enter_context(server.exam(place, Path(folder), look, notices.append))
            app, desk, links = exam.app, exam.desk, exam.links
        stop = threading.Event()
        thread = threading.Thread(target=_run, args=(server.make_server(app, place), stop), daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(stop.set)
        return Server(place.address, desk, links, notices, stack.pop_all(), stop)


def _run(waitress: Any, stop: threading.Event) -> None:
    # Waitress's own loop can be stopped only by a signal, which reaches the main thread alone.
    while not stop.is_set():
        wasyncore.loop(_SECONDS_BETWEEN_LOOKS, use_poll=True, map=waitress._map, count=1)
    waitress.task_dispatcher.shutdown()
    wasyncore.close_all(waitress._map)
