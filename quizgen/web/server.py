"""Listens, and runs an application under waitress until it is interrupted."""

import logging
import signal
import socket
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.server import create_server

from quizgen.documents.layouts import Layouts
from quizgen.documents.options import PrintOptions
from quizgen.online.links import LINKS_FILE, desk_link, publish
from quizgen.online.practice import Practice
from quizgen.online.writer import AnswerWriter
from quizgen.store.database import open_store
from quizgen.support.errors import Problem, QuizgenError
from quizgen.web.app import exam_app, practice_app
from quizgen.web.security import MAX_UPLOAD_BYTES, is_loopback
from quizgen.web.site import ServedExam, Site

_THREADS = 64  # most of them are waiting for a commit, and the more that share one the better
_MOST_CONNECTIONS = 4_000
_MOST_WINDOWS_CONNECTIONS = 500  # select() there can watch only 512
_IDLE_SECONDS = 30
_UNENCRYPTED = "Other machines can reach this server, and nothing is encrypted. Put it behind an HTTPS proxy."


@dataclass(frozen=True, slots=True)
class Place:
    """Where a server listens, and where its visitors think it is."""

    listener: socket.socket
    address: str
    is_private: bool  # only this machine can reach it directly
    any_host: bool

    @property
    def notices(self) -> tuple[Problem, ...]:
        return () if self.is_private or self.address.startswith("https:") else (Problem(_UNENCRYPTED),)

    def site(self, layouts: Layouts, warn: Callable[[Problem], None]) -> Site:
        return Site(self.address, layouts, warn, any_host=self.any_host)


@dataclass(frozen=True, slots=True)
class RunningExam:
    app: Flask
    desk: str
    links: Path


@contextmanager
def listening(host: str, port: int, url: str | None) -> Iterator[Place]:
    public = None if url is None else _public_address(url)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, TypeError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise QuizgenError(
            f"cannot listen on {host}, port {port}: {cause}. Try another --port or --host."
        ) from None
    with closing(listener):
        bound, port = listener.getsockname()[:2]
        name = socket.gethostname() if bound in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        address = public or f"http://{name.lower()}:{port}"
        yield Place(listener, address, is_loopback(bound), not (is_loopback(bound) or public))


def _public_address(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = url.isascii() and url.isprintable() and not set(url) & set(" @?#%\\")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and is_plain:
            # As a browser writes it in the Origin header.
            host = parts.netloc.lower().removesuffix(":443" if parts.scheme == "https" else ":80")
            return f"{parts.scheme}://{host}{parts.path.rstrip('/')}"
    raise QuizgenError(f"'{url}' is not a web address. Write --url like https://exams.example.edu/midterm.")


def practice(
    place: Place, banks: Sequence[Path], look: PrintOptions, progress: Path, warn: Callable[[Problem], None]
) -> Flask:
    offered = Practice(banks, look, progress)
    return practice_app(place.site(Layouts(offered.exam.templates), warn), offered)


@contextmanager
def exam(
    place: Place, folder: Path, look: PrintOptions, warn: Callable[[Problem], None]
) -> Iterator[RunningExam]:
    with AnswerWriter(folder) as writer:
        with open_store(folder, verify=False) as store:
            here = place.site(Layouts(look.applied(store.exam).templates), warn)
            sitting = publish(store, place.address)
        app = exam_app(here, ServedExam(folder, look, writer))
        with closing(app.extensions["marking"]):
            yield RunningExam(app, desk_link(sitting), folder / LINKS_FILE)


class _QuietChannel(HTTPChannel):
    """Keeps waitress's main loop from polling a connection whose worker is sending its own reply.

    The polling takes the GIL from the workers: a class that hands in together waits twice as long.
    """

    def writable(self) -> bool:
        if self.will_close or self.close_when_flushed:
            return True
        return self.total_outbufs_len > (self.adj.outbuf_high_watermark if self.requests else 0)


def make_server(app: Flask, place: Place) -> Any:
    # A queue is normal when a class hands in together.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server: Any = create_server(
        app,
        sockets=[place.listener],
        url_scheme=urlsplit(place.address).scheme,
        url_prefix=urlsplit(place.address).path,
        threads=_THREADS,
        connection_limit=_connection_limit(),
        asyncore_use_poll=True,
        channel_timeout=_IDLE_SECONDS,
        cleanup_interval=_IDLE_SECONDS // 3,
        # Twice the limit, so that a file a little too large gets the application's own explanation.
        max_request_body_size=2 * MAX_UPLOAD_BYTES,
        max_request_header_size=32_768,
        ident="quizgen",
    )
    server.channel_class = _QuietChannel
    return server


def run(app: Flask, place: Place, announce: Callable[[], None]) -> None:
    """Serves until Ctrl+C or a request to terminate, and then answers the requests in hand."""
    server = make_server(app, place)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        announce()
        server.run()


def _connection_limit() -> int:
    """Returns how many connections may be open, after raising the limit on open files to suit."""
    if sys.platform == "win32":
        return _MOST_WINDOWS_CONNECTIONS
    import resource

    # macOS allows a process 256 files unless it asks for more.
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * _MOST_CONNECTIONS if most == resource.RLIM_INFINITY else min(2 * _MOST_CONNECTIONS, most)
    if allowed != resource.RLIM_INFINITY and allowed < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
    return wanted // 2
