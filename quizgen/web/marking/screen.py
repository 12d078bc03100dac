"""Shows one answer, stores its mark and moves on. A save is answered with the next answer's page."""

from dataclasses import replace
from fractions import Fraction

from flask import Response, abort, request
from werkzeug.wrappers import Response as BaseResponse

from quizgen.reviewing.hand_marking import Conflict, lapsed_mark
from quizgen.reviewing.marking_queue import Marking, MarkingQueue, Turn
from quizgen.store.database import Store
from quizgen.support.errors import QuizgenError
from quizgen.support.numbers import marks_number
from quizgen.web.marking.access import (
    current_marker,
    current_room,
    current_selection,
    find_part,
    marking_page,
    route,
    view_options,
)
from quizgen.web.marking.pictures import script_links
from quizgen.web.marking.views import answer_view, rubric_digest
from quizgen.web.site import current_exam, redirect_to

_MOST_COMMENTS = 200


@route("GET", "/<part>")
def mark_part(store: Store, part: str) -> BaseResponse:
    """Shows the answer on `sheet`, or else the next that waits, which may be the one `after` a sheet."""
    queue, me = _queue(store, part), current_marker().name
    if wanted := request.args.get("sheet", "").strip():
        if code := _find_sheet(queue, wanted):
            return _show(store, part, queue, queue.open(me, code, "second" in request.args))
        return _show_next(store, part, queue, None, f"No sheet '{wanted[:40]}' has this part.")
    if "after" not in request.args:
        queue.start_again(current_selection())
    return _show_next(store, part, queue, request.args.get("after"))


@route("POST", "/<part>")
def save_marking(store: Store, part: str) -> BaseResponse:
    queue, me, form = _queue(store, part), current_marker().name, request.form
    if (code := form.get("sheet", "")) not in queue.answers:
        abort(404, "There is no such answer.")
    turn, entered = queue.open(me, code, "second" in form), _entered()
    twins = (token.partition(":")[::2] for tokens in form.getlist("twins") for token in tokens.split())
    versions = [(code, form.get("version", "")), *(() if turn.is_second else twins)]
    try:
        if turn.is_second != ("second" in form):
            raise Conflict("someone has marked this answer since you saw it. Look at it again.")
        if entered != _as_entered(turn):
            if form.get("rubric_version") != rubric_digest(find_part(store, part)[1]):
                raise QuizgenError(
                    "the rubric has just changed. Check your ticks against it, and save again."
                )
            saved = current_exam().writer.run(lambda x: queue.save(x, me, turn, entered, versions))
            queue.remember(me, saved)
            current_room().note_change()
        elif not turn.marking and (turn.is_second or turn.answer.result.marks is None):
            raise QuizgenError("tick an item, say that none applies, or give a mark.")
    except QuizgenError as error:
        if error.problem.file:  # a fault of the exam's, and not of what was entered
            raise
        queue.refresh(store)
        turn = queue.open(me, code, "second" in form)
        # After a conflict the page shows the mark that stands, so that nobody replaces it unseen.
        is_seen = not isinstance(error, Conflict) and turn.version == form.get("version")
        return _show(store, part, queue, turn, f"Not saved: {error}", entered if is_seen else None)
    queue.refresh(store)
    return _show_next(store, part, queue, code)


@route("POST", "/<part>/undo")
def undo_marking(store: Store, part: str) -> BaseResponse:
    queue, me = _queue(store, part), current_marker().name
    try:
        undone = current_exam().writer.run(lambda writing: queue.undo(writing, me))
    except QuizgenError as error:
        if error.problem.file:
            raise
        return _show_next(store, part, queue, None, f"Not undone: {error}")
    current_room().note_change()
    queue.refresh(store)
    return _show(store, part, queue, queue.open(me, undone.answer.sheet, undone.is_second), is_undone=True)


@route("POST", "/<part>/hold")
def hold_answer(store: Store, part: str) -> BaseResponse:
    """Renews the claim on the answer that a page shows."""
    current_room().claim(current_marker().name, find_part(store, part)[0], request.form.get("sheet"))
    return Response(status=204)


def _queue(store: Store, part: str) -> MarkingQueue:
    return current_room().queue(store, find_part(store, part)[0])


def _find_sheet(queue: MarkingQueue, wanted: str) -> str | None:
    """Finds a sheet by its code. The teacher can also give a student's id or name."""
    for code, answer in queue.answers.items():
        student = None if current_marker().name else answer.student
        if wanted.casefold() in map(str.casefold, (code, student.id, student.name) if student else (code,)):
            return code
    return None


def _entered() -> Marking:
    form = request.form
    ticked = tuple(form.getlist("item"))
    rubric = ticked if ticked or "none" in form else None
    comment = form.get("comment", "").replace("\r\n", "\n").strip()
    return Marking(rubric, form.get("marks", "").strip() or None, comment)


def _as_entered(turn: Turn) -> Marking:
    """Returns the marking that stands, as its form would send it back."""
    marking = Marking.of(turn.marking)
    if marking.marks is None:
        return marking
    rounded = str(marks_number(Fraction(marking.marks)))
    return replace(marking, marks=rounded if Fraction(rounded) == marking.marks else str(marking.marks))


def _show_next(
    store: Store, part: str, queue: MarkingQueue, after: str | None, alert: str = ""
) -> BaseResponse:
    if turn := queue.next_turn(current_marker().name, current_selection(), after):
        return _show(store, part, queue, turn, alert)
    if alert:
        abort(400, alert)
    return redirect_to(".part_summary", part=part, **view_options())


def _show(
    store: Store,
    part: str,
    queue: MarkingQueue,
    turn: Turn,
    alert: str = "",
    entered: Marking | None = None,
    is_undone: bool = False,
) -> Response:
    me = current_marker().name
    with store.transaction(write=False):
        view = answer_view(store, turn.answer, queue.twins(me, turn))
    return marking_page(
        "screen",
        409 if alert else 200,
        part=part,
        turn=turn,
        view=view,
        script=script_links(store, part, turn.answer.sheet),
        entered=entered or _as_entered(turn),
        rubric_version=rubric_digest(find_part(store, part)[1]),
        is_written=queue.is_written,
        progress=queue.progress(current_selection()),
        holder=queue.holder(me, turn.answer.sheet),
        comments=queue.comments(me)[:_MOST_COMMENTS],
        last=queue.last_save(me),
        alert=alert,
        is_undone=is_undone,
        lapsed=None if turn.is_second else lapsed_mark(store, turn.answer),
    )
