"""Spreads work over processes, in the same way on every platform."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import Any, TypeVar

from quizgen.support.errors import QuizgenError
from quizgen.support.process import collect_garbage_rarely

T = TypeVar("T")
R = TypeVar("R")

_WAITING_PER_PROCESS = 4
_worker: Callable[[], Callable[[Any], Any]]


def in_parallel(make_worker: Callable[[], Callable[[T], R]], items: Iterable[T], jobs: int) -> Iterator[R]:
    """Yields each item's result, in order. Each process calls `make_worker` once, so it must pickle."""
    if jobs <= 1:
        yield from map(make_worker(), items)
        return
    pickled = pickle.dumps(make_worker)  # by hand, so that `_start_worker` runs before the slow imports
    # Not `pool.map`, which takes in every item at once: a stack of scans would fill the memory.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker, (pickled,))
    waiting: deque[Future[R]] = deque()
    try:
        for position, item in enumerate(items):
            with _ignore_sigint() if position < jobs else nullcontext():  # these start the processes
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
        with _ignore_sigint():  # a second Ctrl-C here would leave the pool waiting for ever
            pool.shutdown(cancel_futures=True)


@contextmanager
def _ignore_sigint() -> Iterator[None]:
    """Ignores Ctrl-C. A process started meanwhile inherits this, so it is safe while Python starts."""
    handler = signal.getsignal(signal.SIGINT)
    if handler is None or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _start_worker(pickled: bytes) -> None:
    global _worker
    collect_garbage_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C, and ends the pool
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # Made on first use, so that an error in making it reaches the parent like any other.
    _worker = cache(lambda: pickle.loads(pickled)())


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(item: Any) -> Any:
    return _worker()(item)
