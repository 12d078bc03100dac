"""The reading screen: a script's short answers beside their keys, one at a time or a screenful at once."""

from collections.abc import Sequence
from dataclasses import dataclass

from flask import abort, request
from msgspec.structs import replace
from werkzeug.wrappers import Response as BaseResponse

from quizgen.documents.views import KeyView
from quizgen.generation.render import write_question, write_solution
from quizgen.model.sheet import Key
from quizgen.reviewing.answered_sheet import AnsweredSheet
from quizgen.reviewing.hand_marking import Markable, lapsed_mark
from quizgen.reviewing.marking_queue import MarkingQueue
from quizgen.reviewing.readings import (
    MAX_READING,
    Reading,
    UnclearReadingError,
    is_outdated,
    is_unread,
    likely_readings,
    reading_of,
    save_readings,
    turns_on_digits,
    undo_readings,
)
from quizgen.store.database import Store
from quizgen.store.sheets import one_sheet
from quizgen.support.errors import QuizgenError
from quizgen.web.marking.access import (
    current_marker,
    current_room,
    find_part,
    marking_page,
    route,
    view_options,
)
from quizgen.web.marking.overview import question_title
from quizgen.web.marking.pictures import script_links
from quizgen.web.site import current_exam, current_site, redirect_to
from quizgen.web.views import composer_for, inline_answer

_SCREENFUL = 12


@dataclass(frozen=True, slots=True)
class MistakeShown:
    name: str
    text: str  # what would be stored
    drawn: str  # its picture, if the part is drawn on a grid


@dataclass(frozen=True, slots=True)
class Box:
    """One answer's picture, and what it is likely to say."""

    answer: Markable
    picture: str
    key: KeyView
    right: str  # the reading that says the key, if that is on offer
    mistakes: list[MistakeShown]
    reading: str | None
    has_ink: bool  # in its box, as opposed to only working, unclear ticks or a hidden box
    needs_digits: bool  # a mark may turn on them, so some readings can only be typed


@route("GET", "/<part>/read")
def read_part(store: Store, part: str) -> BaseResponse:
    """Shows the box on `sheet`, or else the next that waits, which may be the one `after` a sheet."""
    queue, me = _queue(store, part), current_marker().name
    if wanted := request.args.get("sheet"):
        return _show(store, part, queue, _scanned(queue, wanted))
    after = request.args.get("after", "")
    waiting = [x for x in _all_scanned(queue) if is_unread(store, x) and queue.holder(me, x.sheet) is None]
    if not waiting:
        return redirect_to(".contact_sheet", part=part, read=1, **view_options())
    return _show(store, part, queue, min(waiting, key=lambda x: x.sheet <= after))


@route("POST", "/<part>/read")
def save_reading(store: Store, part: str) -> BaseResponse:
    queue, form = _queue(store, part), request.form
    answer = _scanned(queue, form.get("sheet", ""))
    text = None if "clear" in form else form.get("says", form.get("text", ""))
    reading = Reading(answer.sheet, answer.label, form.get("version", ""), text, form.get("says", "-") != "-")
    if error := _save(queue, [reading], keep_unclear=text == form.get("unclear")):
        queue.refresh(store)
        unclear = text if isinstance(error, UnclearReadingError) else None
        return _show(store, part, queue, _scanned(queue, answer.sheet), f"Not saved: {error}", unclear)
    if text is not None and lapsed_mark(store, answer):  # the reading alone would now give the mark
        return redirect_to(".mark_part", part=part, sheet=answer.sheet, **view_options())
    sheet = answer.sheet if text is None else None
    return redirect_to(".read_part", part=part, sheet=sheet, after=answer.sheet, **view_options())


@route("POST", "/<part>/read/undo")
def undo_reading(store: Store, part: str) -> BaseResponse:
    queue, me = _queue(store, part), current_marker().name
    if not (saves := current_room().readings[me, queue.item]):
        raise QuizgenError("there is nothing to undo. Open the answer from the readings to change it.")
    saved = saves.pop()
    current_exam().writer.run(lambda writing: undo_readings(writing, saved, me))
    current_room().note_change()
    if len({x.after.sheet for x in saved}) > 1:
        return redirect_to(".contact_sheet", part=part, start=saved[0].after.sheet, **view_options())
    return redirect_to(".read_part", part=part, sheet=saved[0].after.sheet, **view_options())


@route("GET", "/<part>/contact")
def contact_sheet(store: Store, part: str, alert: str = "") -> BaseResponse:
    """Shows a screenful from `start`: of the boxes that wait, or with `read` of those that do not."""
    queue, is_read, start = _queue(store, part), "read" in request.args, request.args.get("start", "")
    current_room().release(current_marker().name)
    answers = [x for x in _all_scanned(queue) if x.sheet >= start and is_unread(store, x) != is_read]
    if not (answers or is_read or alert):
        return redirect_to(".read_part", part=part, **view_options())
    if is_read:
        current_room().write_marks()
    boxes = [_box(store, x, is_alone=False) for x in answers[:_SCREENFUL]]
    following = answers[_SCREENFUL].sheet if len(answers) > _SCREENFUL else None
    return _page("contact", store, part, queue, alert, boxes=boxes, is_read=is_read, following=following)


@route("POST", "/<part>/contact")
def confirm_screenful(store: Store, part: str) -> BaseResponse:
    queue, form = _queue(store, part), request.form
    readings = [
        Reading(x.sheet, x.label, form.get(f"version-{x.sheet}", ""), form.get(f"says-{x.sheet}", ""), True)
        for x in (_scanned(queue, code) for code in sorted(set(form.getlist("sheet"))))
    ]
    if error := _save(queue, readings, how="on a contact sheet "):
        return contact_sheet(store, part, alert=f"Nothing was saved: {error}")
    if following := form.get("following"):
        return redirect_to(".contact_sheet", part=part, start=following, **view_options())
    return redirect_to(".read_part", part=part, **view_options())


def _queue(store: Store, part: str) -> MarkingQueue:
    queue = current_room().queue(store, find_part(store, part)[0])
    if queue.is_written:
        abort(404, "Written answers are marked, not read.")
    return queue


def _all_scanned(queue: MarkingQueue) -> list[Markable]:
    """Returns the answers by sheet code, since the roster's order would say whose they are."""
    return [x for _, x in sorted(queue.answers.items()) if x.response.scan]


def _scanned(queue: MarkingQueue, code: str) -> Markable:
    if code not in queue.answers or not queue.answers[code].response.scan:
        abort(404, "That sheet has nothing to read for this part.")
    return queue.answers[code]


def _save(
    queue: MarkingQueue, readings: Sequence[Reading], how: str = "", keep_unclear: bool = False
) -> QuizgenError | None:
    """Stores the readings, or returns why not."""
    me = current_marker().name
    try:
        saved = current_exam().writer.run(lambda x: save_readings(x, readings, me, how, keep_unclear))
    except QuizgenError as error:
        if error.problem.file:  # a fault of the exam's, and not of what was entered
            raise
        return error
    if saved:
        current_room().readings[me, queue.item].append(saved)
        current_room().note_change()
    return None


def _box(store: Store, answer: Markable, is_alone: bool = True) -> Box:
    from quizgen.paper.scripts.reader import HANDWRITTEN  # which loads the image libraries

    answered = AnsweredSheet.load(store, one_sheet(store, answer.sheet))
    placed, part, key = answered.find(answer.label)
    composer, at = composer_for(current_site(), store.exam), placed.variant.question.parts.index(part)
    question, solution = write_question(placed), write_solution(placed)

    def view_of(shown: Key) -> KeyView:
        keys = tuple(shown if x is key else x for x in placed.variant.keys)
        return composer.solution(question, solution, keys, {}).keys[at]

    view = view_of(key)
    likely = {x: text for x, text in likely_readings(placed.variant, part, key).items() if is_alone or not x}
    offered = {x: text for x, text in likely.items() if not turns_on_digits(answered, answer.label, text)}
    if is_outdated(store, answer):
        offered = {}
    right = offered.get(None, "") if is_alone or not lapsed_mark(store, answer) else ""
    return Box(
        answer,
        inline_answer(store, answer.sheet, answer.label),
        view,
        right,
        [
            MistakeShown(
                x, text, view_of(replace(key, answer=key.mistakes[x])).drawn if view.part.plot else ""
            )
            for x, text in offered.items()
            if x
        ],
        reading_of(answer.result),
        answer.response.doubt == HANDWRITTEN,
        offered != likely,
    )


def _show(
    store: Store,
    part: str,
    queue: MarkingQueue,
    answer: Markable,
    alert: str = "",
    unclear: str | None = None,
) -> BaseResponse:
    queue.claim(current_marker().name, answer.sheet)
    box, script = _box(store, answer), script_links(store, part, answer.sheet)
    lapsed = None if queue.is_blind(current_marker().name, answer) else lapsed_mark(store, answer)
    shown = {"box": box, "script": script, "unclear": unclear, "lapsed": lapsed, "most": MAX_READING}
    return _page("read", store, part, queue, alert, **shown)


def _page(
    template: str, store: Store, part: str, queue: MarkingQueue, alert: str, **variables: object
) -> BaseResponse:
    me, scanned = current_marker().name, _all_scanned(queue)
    waiting, saves = sum(is_unread(store, x) for x in scanned), current_room().readings[me, queue.item]
    saved = [x.after for x in saves[-1]] if saves else []
    last = [x for x in saved if x.sheet in queue.answers and x.label == queue.answers[x.sheet].label]
    return marking_page(
        template,
        409 if alert else 200,
        part=part,
        title=question_title(store.exam, queue.item),
        progress=(len(scanned) - waiting, waiting),
        last=last,
        reopened=[x for x in saved if x not in last],
        last_answer=queue.answers.get(last[0].sheet) if last else None,
        is_blind=lambda answer: queue.is_blind(me, answer),
        alert=alert,
        **variables,
    )
