"""The queue of answers that await a decision."""

from collections.abc import Sequence
from dataclasses import dataclass

from flask import Response, request
from werkzeug.wrappers import Response as Reply

from quizgen.documents.markup import to_inline_html
from quizgen.documents.pictures import data_address
from quizgen.documents.views import PartView, QuestionView
from quizgen.model.exam import Exam
from quizgen.reviewing.queue import BLANK, FULL, Case, Decision, Group, decide, pending_groups
from quizgen.web.desk.door import desk_page, pages
from quizgen.web.served import served
from quizgen.web.site import Site, in_engine, see, site
from quizgen.web.views import composer_for

_GROUPS_A_PAGE = 20
_CASES_A_GROUP = 6


@dataclass(frozen=True, slots=True)
class CaseView:
    case: Case
    question: QuestionView
    part: PartView
    key: str


@dataclass(frozen=True, slots=True)
class GroupView:
    group: Group
    picture: str
    cases: tuple[CaseView, ...]


@pages.get("/review")
def review() -> Response:
    groups = in_engine(pending_groups, served().folder)
    start = max(0, min(request.args.get("start", 0, type=int), len(groups) - 1))
    with served().store() as store:
        shown = in_engine(_views, site(), store.exam, groups[start : start + _GROUPS_A_PAGE])
    return desk_page(
        "review",
        shown=shown,
        start=start,
        step=_GROUPS_A_PAGE,
        groups=len(groups),
        answers=sum(len(group.answers) for group in groups),
        blank=BLANK,
        full=FULL,
    )


def _views(here: Site, exam: Exam, groups: Sequence[Group]) -> list[GroupView]:
    def view(case: Case) -> CaseView:
        question = composer_for(here, exam).question(case.question)
        part = question.parts[case.question.parts.index(case.part)]
        return CaseView(case, question, part, to_inline_html(case.key.answer))

    return [
        GroupView(
            x,
            data_address(x.picture, "image/png") if x.picture else "",
            tuple(map(view, x.cases[:_CASES_A_GROUP])),
        )
        for x in groups
    ]


@pages.post("/review")
def decision() -> Reply:
    form = request.form
    made = Decision(
        form.get("answers", "").split(), form.get("read_as"), form.get("marks"), form.get("reason", "")
    )
    decided = in_engine(decide, served().folder, [made])
    if decided.problems:
        summary = "The decision was stored." if decided.answers else "Nothing was decided."
        return desk_page(
            "outcome", 200 if decided.answers else 400, summary=summary, problems=decided.problems, notices=()
        )
    # Back to the same place in the queue, where the next answer now stands.
    return see(".review", start=request.args.get("start"), done="decided", _anchor=request.args.get("at"))
