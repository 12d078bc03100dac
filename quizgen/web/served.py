"""The exam that a server is running."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from flask import current_app

from quizgen.documents.options import PrintOptions
from quizgen.online.writer import Writer
from quizgen.store.database import Store, open_store


@dataclass(frozen=True, slots=True)
class ServedExam:
    folder: Path
    look: PrintOptions
    writer: Writer

    def store(self) -> AbstractContextManager[Store]:
        """Opened for each request, so that whatever a command has changed shows at once."""
        return open_store(self.folder, verify=False)


def served() -> ServedExam:
    exam: ServedExam = current_app.extensions["exam"]
    return exam
