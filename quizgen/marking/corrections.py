"""Applies a corrected question to the numbers and options that were issued."""

from dataclasses import replace

from quizgen.bank.fitting import narrowed
from quizgen.bank.question_file import parse_question
from quizgen.bank.text.page import Page
from quizgen.kinds import KINDS
from quizgen.model.question import Part, Question, RubricItem, Source
from quizgen.model.sheet import Key, Variant
from quizgen.support.errors import QuizgenError

_SETTINGS = ("tolerance", "follow_through")


def corrected_question(question: Question, source: Source) -> Question:
    """Returns the corrected question, keeping the exam's settings unless the correction changes them."""
    for name in source.data_files.keys() - question.source.data_files.keys():
        raise QuizgenError(f"the sheets were not drawn from '{name}'. Put the file's name back.", source.file)
    source = replace(source, data_files=question.source.data_files)  # the exam keeps its data
    # Both were checked when their files were read, and may since have been stored.
    written, corrected = parse_question(question.source, check=False), parse_question(source, check=False)
    before, after = ([f"{x.name} ({x.kind})" for x in version.parts] for version in (written, corrected))
    if before != after:
        raise QuizgenError(
            f"students answered the parts {', '.join(before)}, but this has {', '.join(after)}. "
            "Keep their names, kinds and order. A part can be dropped with --drop.",
            source.file,
            "parts",
        )
    written, corrected = (narrowed(x, question.without, question.omitted_names) for x in (written, corrected))
    corrected = replace(corrected, space=question.space)
    parts = zip(question.parts, written.parts, corrected.parts, strict=True)
    return replace(corrected, parts=tuple(_corrected_part(*versions, source.file) for versions in parts))


def _corrected_part(as_set: Part, written: Part, corrected: Part, file: str) -> Part:
    place = f"parts.{written.name}"
    if corrected.marks != written.marks:
        raise QuizgenError("the sheets say what this part is worth. Put its marks back.", file, place)
    old, new = ([x.text.source for x in part.statements] for part in (written, corrected))
    if len(new) < len(old) or any(a != b and (a in new or b in old) for a, b in zip(old, new, strict=False)):
        raise QuizgenError(
            "options have moved or gone. Keep them all in their order; add any last.", file, place
        )
    kept = [name for name in _SETTINGS if getattr(corrected, name) == getattr(written, name)]
    stated = as_set.stated.intersection(kept) | corrected.stated.difference(kept)
    corrected = replace(corrected, rubric=_corrected_rubric(as_set, written, corrected))
    return replace(corrected, stated=stated, **{x: getattr(as_set, x) for x in (*kept, "marks", "rules")})


def _corrected_rubric(*versions: Part) -> tuple[RubricItem, ...]:
    """Keeps what markers have made of each item, unless the correction changes that item."""
    as_set, written, corrected = ({item.name: item for item in part.rubric} for part in versions)
    names = corrected | as_set
    items = ((as_set if written.get(x) == corrected.get(x) else corrected).get(x) for x in names)
    return tuple(filter(None, items))


def reissued(variant: Variant, question: Question) -> Variant:
    """Returns the same values and options, with the keys that this version of the question gives them."""
    if question.source.text == variant.question.source.text:
        return replace(variant, question=question)
    for name in (*question.draws, *(["story"] if question.stories else [])):
        if name not in variant.values:
            message = f"'{name}' was not drawn for the sheets. Work it out under [let] from what was."
            raise QuizgenError(message, question.source.file)
    if question.stories and variant.values["story"] not in question.stories:
        message = f"the story '{variant.values['story']}' is on some sheets. Put it back."
        raise QuizgenError(message, question.source.file, "stories")
    for name in sorted(variant.values.keys() - {*question.draws, "story"}):
        # The drawn value would silently take the place of whatever the file now says.
        message = f"'{name}' was drawn for the sheets, and cannot change now. Put it back under [draw]."
        raise QuizgenError(message, question.source.file)
    with question.blamed():
        page = Page(question, question.scope(variant.values))
        pairs = zip(question.parts, variant.keys, strict=True)
        keys = tuple(KINDS[part.kind].corrected_key(key, part, page) for part, key in pairs)
    for part, key, issued in zip(question.parts, keys, variant.keys, strict=True):
        _refuse_nonsense(question, part, key, issued)
    return Variant(question, variant.values, keys)


def _refuse_nonsense(question: Question, part: Part, key: Key, issued: Key) -> None:
    if key.answer == issued.answer or key.options:
        return
    for flaw in KINDS[part.kind].flaws(part, key):
        if flaw.mistake is None:
            message = (
                f"{flaw.message} for some numbers that were issued. Check the formula, or drop the part."
            )
            raise QuizgenError(message, question.source.file, f"parts.{part.name}")
