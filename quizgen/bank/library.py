"""The questions on offer: the built-in bank, and a user's own beside it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from quizgen.bank.data_files import read_data_files
from quizgen.bank.images import is_inside, read_images
from quizgen.bank.question_file import MAX_QUESTION_BYTES, parse_question, split_file
from quizgen.bank.text.checks import check_texts
from quizgen.bank.toml import in_file, read_text
from quizgen.model.question import Question, Source
from quizgen.support.errors import QuizgenError, suggest
from quizgen.support.resources import QUESTION_BANK
from quizgen.support.text import valid_text

_MARKDOWN = "*.[mM][dD]"
_WITHOUT_TEST = re.compile(r"""['"]([^'"\n]+)['"] +(?:not +)?in +without\b""")


@dataclass(frozen=True, slots=True)
class QuestionInfo:
    id: str
    title: str
    topic: str
    difficulty: int
    needs: tuple[str, ...] = ()  # an exam without one of these cannot set it
    partly_needs: tuple[str, ...] = ()  # an exam without one of these sets less of it


def check_id(path: Path) -> None:
    if not re.fullmatch(r"\w[\w.-]*", path.stem):
        raise QuizgenError("the file's name is the question's id. Use only letters, digits, - and _.", path)


def load_question(path: Path) -> Question:
    check_id(path)
    with in_file(path):
        question = question_from(read_text(path, MAX_QUESTION_BYTES), path)
        check_texts(question)
    return question


def question_from(text: str, path: Path) -> Question:
    """Returns the question that a file holds, with its pictures and data, and its texts not yet checked."""
    with in_file(path):
        files = read_images(text, path.parent), read_data_files(split_file(text)[0].data, path.parent)
        return parse_question(Source(valid_text(path.stem), valid_text(str(path)), text, *files))


class Library:
    """A user's question takes the place of a built-in one with the same id."""

    def __init__(self, folders: Iterable[Path] = ()) -> None:
        self._folders = list(folders)
        self.own_paths = _index(self._folders)
        self.paths = _index([QUESTION_BANK]) | self.own_paths
        self._loaded: dict[str, Question] = {}

    def path(self, question_id: str) -> Path:
        if question_id not in self.paths:
            for path in (path for folder in self._folders for path in folder.rglob(_MARKDOWN)):
                if path.stem == question_id and path.is_file():
                    raise QuizgenError(
                        "is passed over, as it is hidden, or does not begin with TOML between two lines "
                        "of +++. `quizgen new` writes a question file.",
                        path,
                    )
            cure = suggest(question_id, self.paths)
            raise QuizgenError(f"there is no question '{question_id}'. {cure} `quizgen list` shows them all.")
        return self.paths[question_id]

    def add(self, question: Question) -> None:
        """Offers, by its id alone, a question that has no file of its own."""
        self._loaded[question.id] = question

    def __contains__(self, question_id: str) -> bool:
        return question_id in self.paths or question_id in self._loaded

    def question(self, question_id: str) -> Question:
        if question_id not in self._loaded:
            self._loaded[question_id] = load_question(self.path(question_id))
        return self._loaded[question_id]

    def summaries(self, topics: Iterable[str] = ()) -> list[QuestionInfo]:
        """Returns summaries of the questions on the given topics, or all."""
        found = sorted(
            map(_summary, self.paths.values()), key=lambda info: (info.topic, info.difficulty, info.id)
        )
        known, wanted = {info.topic for info in found}, set(topics)
        for topic in sorted(wanted - known):
            raise QuizgenError(f"there is no topic '{topic}'. {suggest(topic, known)}")
        return [info for info in found if not wanted or info.topic in wanted]

    def check_words(self, without: Iterable[str]) -> None:
        """Raises if no question needs one of these, as a misspelt word would leave nothing out."""
        if words := set(without):
            known = {word for x in self.summaries() for word in (x.topic, *x.needs, *x.partly_needs)}
            for word in sorted(words - known):
                raise QuizgenError(
                    f"no question needs '{word}'. {suggest(word, known)} `quizgen list` shows the words.",
                    place="without",
                )


def _summary(path: Path) -> QuestionInfo:
    with in_file(path):
        text = read_text(path, MAX_QUESTION_BYTES)
        front, _, _ = split_file(text)
    partly = {*_needs_within(front.parts), *_WITHOUT_TEST.findall(text)}.difference(front.needs)
    return QuestionInfo(
        path.stem, front.title, front.topic, front.difficulty, front.needs, tuple(sorted(partly))
    )


def _needs_within(value: object) -> Iterator[str]:
    """Yields the words under every `needs` in some TOML, which costs far less than reading its parts."""
    if isinstance(value, dict) and isinstance(needs := value.get("needs"), list):
        yield from map(str, needs)
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _needs_within(inner)


def _index(folders: Iterable[Path]) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for folder in folders:
        if not folder.is_dir():
            raise QuizgenError("there is no such folder. A bank is a folder of question files.", folder)
        for path in sorted(folder.rglob(_MARKDOWN)):
            if _is_question_file(path, folder) and not paths.setdefault(path.stem, path).samefile(path):
                raise QuizgenError(
                    f"has the same name, and so the same id, as {paths[path.stem]}. Rename one.", path
                )
    return paths


def _is_question_file(path: Path, folder: Path) -> bool:
    """Returns whether this is a question file.

    Notes, hidden files and the Markdown of exams made in the bank's folder are not.
    """
    if path.stem.upper() == "README" or any(name.startswith(".") for name in path.relative_to(folder).parts):
        return False
    if not is_inside(path, folder):
        raise QuizgenError("is a link to a file outside the bank. Copy the file in.", path)
    if not path.is_file():
        return False
    with path.open("rb") as file:  # not as text, since notes may be of any length and in any encoding
        return b"+++" in file.read(MAX_QUESTION_BYTES).replace(b"\0", b"")
