"""What every export format is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from quizgen.bank.exam_file import read_templates
from quizgen.model.exam import Exam
from quizgen.support.errors import Problem, QuizgenError
from quizgen.support.progress import Progress


@dataclass(frozen=True, slots=True)
class PrintOptions:
    """Changes to how an exam is printed. None of them touches its numbers or marks."""

    templates: Path | None = None
    fonts: tuple[Path, ...] = ()
    paper: Literal["a4", "letter"] | None = None
    large_print: bool = False

    def applied(self, exam: Exam) -> Exam:
        for folder in self.fonts:
            if not folder.is_dir():
                raise QuizgenError("there is no such folder. Give a folder that holds font files.", folder)
        size, is_large = self.paper or exam.paper.size, self.large_print or exam.paper.large_print
        return replace(
            exam,
            paper=replace(exam.paper, size=size, large_print=is_large),
            templates={**exam.templates, **(read_templates(self.templates) if self.templates else {})},
            fonts=(*(str(folder.resolve()) for folder in self.fonts), *exam.fonts),
        )


@dataclass(frozen=True, slots=True)
class ExportRequest:
    format: str
    codes: Sequence[str]  # the sheets to export
    out: Path | None = None  # None for the format's usual place in the exam folder
    look: PrintOptions = PrintOptions()
    pending: str | None = None  # gradebooks: how to treat answers that await review
    jobs: int = 1
    progress: Progress | None = None
    is_selection: bool = False  # particular students were asked for

    def file(self, usual: Path) -> Path:
        """Returns where a format of one file goes. In a folder it keeps its usual name."""
        if self.is_selection:  # which must not replace the whole class's file
            usual = usual.with_stem(f"{usual.stem}-{self.codes[0] if len(self.codes) == 1 else 'selected'}")
        out = self.out or usual
        return out / usual.name if out.is_dir() else out


@dataclass(frozen=True, slots=True)
class Exported:
    paths: tuple[Path, ...]
    notices: tuple[Problem, ...] = ()
