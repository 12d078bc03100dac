"""Writes docs/functions.md and docs/catalogue.md from the code and the bank. A test keeps them current."""

import inspect
import itertools
from collections.abc import Callable, Mapping
from pathlib import Path

from quizgen import solver
from quizgen.bank.library import Library
from quizgen.bank.text.helpers import HELPERS
from quizgen.bank.text.page import Page
from quizgen.figures import FIGURES
from quizgen.formula.calls import find_function, usage
from quizgen.formula.chance import RANDOM_FUNCTIONS
from quizgen.formula.functions import FUNCTIONS, ON_EACH_ENTRY
from quizgen.kinds import DEFAULT_KIND
from quizgen.model.question import Question

DOCS = Path(__file__).resolve().parent.parent / "docs"
_ORIGIN = "`python scripts/reference.py` writes this page."
_GENERAL = (
    "A function of an undefined value is undefined. A vector is a list, and a matrix a list of rows. "
    "`+` joins lists and `*` repeats one, so their arithmetic is by `add`, `multiply` and the like. "
    "These work on each entry of a vector or matrix: "
    f"{', '.join(f'`{name}`' for name in ON_EACH_ENTRY)}."
)
_SUBJECTS = {
    "confusion": "Confusion matrices",
    "ranking": "Thresholds and curves",
    "logistic": "Logistic regression",
    "softmax": "Softmax and cross-entropy",
    "multiclass": "Several classes",
    "bayes": "Naive Bayes",
    "trees": "Decision trees",
    "distances": "Similarity, neighbours and clusters",
    "regression": "Linear regression",
    "networks": "Neural networks",
}


def _section(heading: str, functions: Mapping[str, Callable[..., object]], note: str = "") -> str:
    rows = (
        f"| `{usage(name, function)}` | {' '.join((inspect.getdoc(function) or '').split())} |"
        for name, function in functions.items()
    )
    table = "\n".join(["| Function | Gives |", "|---|---|", *rows])
    return "\n\n".join(filter(None, [heading, note, table]))


def functions_page() -> str:
    subjects = (
        _section(f"### {_SUBJECTS[module]}", {name: find_function(name) for name in names})
        for module, names in itertools.groupby(solver.FUNCTIONS, solver.FUNCTIONS.__getitem__)
    )
    sections = [
        f"# Functions\n\nWhat the formulas and text of a [question file](questions.md) can call. {_ORIGIN}",
        _section("## General", FUNCTIONS, _GENERAL),
        _section("## Random", RANDOM_FUNCTIONS, "For `[draw]` only."),
        "## Machine learning\n\nThese are the solver's functions, which sympy works out exactly. The "
        "built-in questions call them in [invariants](questions.md#invariants), to confirm keys that are "
        "written out as formulas. A label is 1 for the positive class. A ratio of 0 to 0 is undefined.",
        *subjects,
        _section(
            "## Text", {"steps": Page.steps, **HELPERS}, "For `<< >>` only. Arguments can be given by name."
        ),
        _section(
            "## Figures",
            FIGURES,
            "For `<< >>` only. Each has alt text that gives its data; `alt=` replaces it.",
        ),
    ]
    return "\n\n".join(sections) + "\n"


def _row(question: Question) -> str:
    parts = ", ".join(
        f"`{x.name}`" + ("" if x.kind == DEFAULT_KIND else f" ({x.kind})") for x in question.parts
    )
    return f"| `{question.id}` | {question.title} | {question.difficulty} | {question.marks} | {parts} |"


def catalogue_page() -> str:
    library = Library()
    summaries = library.summaries()
    sections = [
        "# The question bank",
        f"{len(summaries)} questions, from level 1 (one step) to level 3 (several, or working backwards). "
        "A part asks for a number unless it says otherwise.",
        "`quizgen preview ID` shows a question, and `quizgen solve ID --json` the values that an exam "
        f"can set. {_ORIGIN}",
    ]
    for topic, group in itertools.groupby(summaries, lambda summary: summary.topic):
        rows = (_row(library.question(summary.id)) for summary in group)
        header = ["| Id | Title | Level | Marks | Parts |", "|---|---|--:|--:|---|"]
        sections.append(f"## `{topic}`\n\n" + "\n".join([*header, *rows]))
    return "\n\n".join(sections) + "\n"


PAGES = {"functions.md": functions_page, "catalogue.md": catalogue_page}

if __name__ == "__main__":
    for file_name, page in PAGES.items():
        (DOCS / file_name).write_text(page(), encoding="utf-8", newline="\n")
