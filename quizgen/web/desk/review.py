"""The desk's queue of answers that await a decision."""

from collections.abc import Sequence
from dataclasses import dataclass

from flask import Response, request
from werkzeug.wrappers import Response as BaseResponse

from quizgen.api.review import decide, pending_groups, with_script_picture
from quizgen.documents.markup import to_inline_html
from quizgen.documents.pictures import data_address
from quizgen.documents.views import PartView, QuestionView
from quizgen.model.exam import Exam
from quizgen.reviewing.queue import BLANK, FULL, Case, Decision, Group
from quizgen.web.desk.auth import desk_page, pages
from quizgen.web.site import Site, current_exam, current_site, on_engine_thread, redirect_to
from quizgen.web.views import composer_for

_GROUPS_PER_PAGE = 20
_CASES_PER_GROUP = 6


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
    groups = on_engine_thread(pending_groups, current_exam().folder, pictures=False)
    start = max(0, min(request.args.get("start", 0, type=int), len(groups) - 1))
    with current_exam().store() as store:
        page = [with_script_picture(store, x) for x in groups[start : start + _GROUPS_PER_PAGE]]
        shown = on_engine_thread(_group_views, current_site(), store.exam, page)
    return desk_page(
        "review",
        shown=shown,
        start=start,
        step=_GROUPS_PER_PAGE,
        groups=len(groups),
        answers=sum(len(group.answers) for group in groups),
        blank=BLANK,
        full=FULL,
    )


def _group_views(site: Site, exam: Exam, groups: Sequence[Group]) -> list[GroupView]:
    def view(case: Case) -> CaseView:
        question = composer_for(site, exam).question(case.question)
        part = question.parts[case.question.parts.index(case.part)]
        return CaseView(case, question, part, to_inline_html(case.key.answer))

    return [
        GroupView(
            group,
            data_address(group.picture, "image/png") if group.picture else "",
            tuple(map(view, group.cases[:_CASES_PER_GROUP])),
        )
        for group in groups
    ]


@pages.post("/review")
def decision() -> BaseResponse:
    form = request.form
    made = Decision(
        form.get("answers", "").split(), form.get("read_as"), form.get("marks"), form.get("reason", "")
    )
    decided = on_engine_thread(decide, current_exam().folder, [made])
    if decided.problems:
        summary = "The decision was stored." if decided.answers else "Nothing was decided."
        return desk_page(
            "outcome", 200 if decided.answers else 400, summary=summary, problems=decided.problems, notices=()
        )
    # Back to the same place in the queue, where the next answer now stands.
    return redirect_to(
        ".review", start=request.args.get("start"), done="decided", _anchor=request.args.get("at")
    )
