"""Keeps the letters in a question's text, such as (b), right when an exam omits some of its parts."""

import re
from collections.abc import Iterable, Iterator
from string import ascii_lowercase

from quizgen.model.question import Part, Question

_SIGNS = "†‡§¶"  # for the working of an omitted part, which has no letter

# Maths, code and links match first, so that their brackets are passed over, as is that of "answer(s)".
_LETTER = re.compile(r"\$\$.*?\$\$|(?<!\\)\$[^$]*\$|`[^`]*`|(?<![^\W_])(?<!\])\(([a-z])\)", re.DOTALL)
_HEADING = re.compile(r"^\*\*(\([a-z]\)(?:(?:,| and| to) \([a-z]\))*)\*\*", re.MULTILINE)


def parts_named(question: Question, text: str) -> set[str]:
    """Returns the parts that a text refers to, by the letters that they have in the file."""
    names = dict(zip(ascii_lowercase, (part.name for part in question.all_parts), strict=False))
    return {names[letter] for letter in _LETTER.findall(text) if letter in names}


def relettered(question: Question, text: str) -> str:
    new = dict(zip((part.name for part in question.parts), ascii_lowercase, strict=False))
    for at, part in enumerate(question.omitted.values()):
        new[part.name] = _SIGNS[at % len(_SIGNS)] * (1 + at // len(_SIGNS))
    labels = {old: f"({new[x.name]})" for old, x in zip(ascii_lowercase, question.all_parts, strict=False)}
    return _LETTER.sub(lambda match: labels.get(match[1], match[0]), text)


def pruned(question: Question, solution: str) -> str:
    """Returns the solution without the working of omitted parts, but for what the rest builds on.

    A part's working runs from its letter in bold, at the start of a line, to the next such.
    """
    opening, *pieces = _HEADING.split(solution)
    asked = {part.name for part in question.parts}
    wanted = asked | parts_named(question, "\n\n".join([opening, *_explanations(question)]))
    wanted |= {part.name for part in question.omitted.values() if _is_step(question, part)}
    kept = []
    for heading, working in reversed(list(zip(pieces[::2], pieces[1::2], strict=True))):
        parts = _headed(question, heading)
        shown = [x for x in parts if parts[x] in asked] or [x for x in parts if parts[x] in wanted]
        if shown or not parts:
            label = heading if len(shown) == len(parts) else ", ".join(f"({x})" for x in shown)
            kept.append(f"**{label}**{working}")
            wanted |= parts_named(question, working)
    return opening + "".join(reversed(kept))


def _headed(question: Question, heading: str) -> dict[str, str]:
    """Returns the names of the parts in a heading such as "(a) to (c)", by their letters."""
    letters = _LETTER.findall(heading)
    spans = re.findall(r"\((.)\) to \((.)\)", heading)
    return {
        letter: part.name
        for letter, part in zip(ascii_lowercase, question.all_parts, strict=False)
        if letter in letters or any(first < letter < last for first, last in spans)
    }


def _explanations(question: Question) -> Iterator[str]:
    for part in question.parts:
        texts = (part.model_answer, *(x.why for x in part.statements), *(x.feedback for x in part.mistakes))
        yield from (text.source for text in texts if text)


def _is_step(question: Question, omitted: Part) -> bool:
    """Returns whether a later part uses its answer, or a value that is first worked out on the way to it."""
    if omitted.needs.intersection(question.without):
        return False

    def used_by(parts: Iterable[Part]) -> frozenset[str]:
        return question.graph.dependencies((x for part in parts for x in part.formulas), question.draws)

    at, draws = question.all_parts.index(omitted), set(question.draws)
    earlier = [x for x in question.all_parts[:at] if x in question.parts]
    later = [x for x in question.all_parts[at:] if x in question.parts]
    own = (used_by([omitted]) | {omitted.name}) & question.graph.formulas.keys()
    steps = own - used_by(earlier) - {x.name for x in earlier} - draws
    # A verdict on the same numbers has no working of its own, and is explained from what went before.
    verdicts = used_by(x for x in later if x.statements)
    return bool(steps & used_by(later) or own & draws & verdicts)
