"""Spreads work over processes, in the same way on every platform."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from typing import Any, TypeVar

from quizgen.errors import QuizgenError

T = TypeVar("T")
R = TypeVar("R")

_WAITING_PER_PROCESS = 4
_worker: Callable[[], Callable[[Any], Any]]


def in_parallel(make_worker: Callable[[], Callable[[T], R]], items: Iterable[T], jobs: int) -> Iterator[R]:
    """Gives each item's result, in order. Each process calls `make_worker` once, so it must pickle."""
    if jobs <= 1:
        yield from map(make_worker(), items)
        return
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start, (make_worker,))
    waiting: deque[Future[R]] = deque()
    try:
        for item in items:
            waiting.append(pool.submit(_work, item))
            if len(waiting) > _WAITING_PER_PROCESS * jobs:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenProcessPool:
        raise QuizgenError(
            "a worker process stopped. Try again with fewer jobs. A script that asks for several jobs "
            'must do its work under `if __name__ == "__main__":`.'
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(make_worker: Callable[[], Callable[[Any], Any]]) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C, and ends the pool
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # Made on first use, so that an error in making it reaches the parent like any other.
    _worker = cache(make_worker)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(item: Any) -> Any:
    return _worker()(item)
