"""Gathers what a marker is shown beside an answer."""

import hashlib
from dataclasses import dataclass, replace
from fractions import Fraction

from quizgen.bank.text.page import Page
from quizgen.documents.composer import Composer
from quizgen.documents.pictures import data_address
from quizgen.documents.views import KeyView, SolutionView
from quizgen.generation.render import write_question, write_solution
from quizgen.model.question import Part
from quizgen.model.results import PartResult
from quizgen.model.sheet import SheetQuestion
from quizgen.model.submission import HandMark
from quizgen.reviewing.answered_sheet import AnsweredSheet
from quizgen.reviewing.hand_marking import Markable
from quizgen.store.database import Store
from quizgen.store.sheets import one_sheet
from quizgen.web.site import current_site
from quizgen.web.views import composer_for, inline_answer


@dataclass(frozen=True, slots=True)
class PartShown:
    key: KeyView
    result: PartResult  # by the rules, with nothing ticked
    picture: str


@dataclass(frozen=True, slots=True)
class Twins:
    """Identical answers whose sheets all have this answer's key, or all have another."""

    answers: list[Markable]
    keys: list[str]  # the other keys

    @property
    def versions(self) -> str:
        return " ".join(f"{x.sheet}:{x.version}" for x in self.answers)


@dataclass(frozen=True, slots=True)
class AnswerView:
    solution: SolutionView
    own: PartShown
    others: list[PartShown]  # the rest of the question
    worth: list[Fraction]  # of each rubric item
    alike: Twins
    unlike: Twins


def rubric_digest(part: Part) -> str:
    facts = [(x.name, x.text.source, x.credit * part.marks) for x in part.rubric]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:10]


def answer_view(store: Store, answer: Markable, twins: list[Markable]) -> AnswerView:
    """Returns nothing of any person's marking, so that a second marker can be shown all of it."""
    answered = AnsweredSheet.load(store, one_sheet(store, answer.sheet))
    placed, part, _ = answered.find(answer.label)
    unticked = HandMark(answer.sheet, answer.label, answer.response.digest, rubric=())
    by_rules = replace(
        answered,
        sheet=replace(answered.sheet, questions=(placed,)),
        overrides={label: replace(x, marks=None) for label, x in answered.overrides.items()},
        hand_marks={answer.label: unticked},
    ).marked()
    composer, results = composer_for(current_site(), store.exam), {x.label: x for x in by_rules.parts}
    texts = write_solution(placed)
    solution = composer.solution(write_question(placed), texts, placed.variant.keys, results)
    shown = {}
    for key, text in zip(solution.keys, texts.keys, strict=True):
        whole = replace(key, rubric=composer.rubric(text))  # a student's view leaves some items out
        given = answered.response(key.part.label)
        address = data_address(given.picture, "image/png") if given.picture else ""
        if given.scan:
            address = inline_answer(store, answer.sheet, given.label)
        shown[key.part.label] = PartShown(whole, results[key.part.label], address)
    own, worth = shown.pop(answer.label), [item.credit * part.marks for item in part.rubric]
    return AnswerView(solution, own, [*shown.values()], worth, *_twins(store, composer, placed, part, twins))


def _twins(
    store: Store, composer: Composer, placed: SheetQuestion, part: Part, twins: list[Markable]
) -> tuple[Twins, Twins]:
    """Sorts identical answers by their keys, since the same words can be right on one sheet only."""
    alike, unlike = Twins([], []), Twins([], [])
    own = _key_texts(placed, part) if twins else []
    for twin in twins:
        theirs = next(x for x in one_sheet(store, twin.sheet).questions if _is_same_question(x, placed))
        differing = [text for text, ours in zip(_key_texts(theirs, part), own, strict=True) if text != ours]
        (unlike if differing else alike).answers.append(twin)
        unlike.keys.extend(x if "![" not in x else "(a different picture)" for x in differing)
    return alike, Twins(unlike.answers, list(map(composer.inline, dict.fromkeys(unlike.keys))))


def _is_same_question(one: SheetQuestion, other: SheetQuestion) -> bool:
    return (one.entry, one.variant.question.id) == (other.entry, other.variant.question.id)


def _key_texts(placed: SheetQuestion, part: Part) -> list[str]:
    """Returns the texts that say what is right on this sheet."""
    question = placed.variant.question
    page = Page(question, question.scope(placed.variant.values))
    texts = (part.ask, part.model_answer or question.body, *(item.text for item in part.rubric))
    with question.blamed():
        return [page.render(text) for text in texts]
