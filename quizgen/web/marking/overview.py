"""The list of parts to mark, and the summary of one part."""

from dataclasses import dataclass

from flask import request
from werkzeug.wrappers import Response as BaseResponse

from quizgen.documents.markup import to_plain
from quizgen.kinds import KINDS
from quizgen.model.exam import Exam
from quizgen.model.question import Part
from quizgen.model.results import Item
from quizgen.reviewing.marking_progress import PartProgress, class_progress, marked_twice, uneven_copies
from quizgen.reviewing.marking_queue import marker_of
from quizgen.reviewing.readings import reading_progress
from quizgen.store.database import Store
from quizgen.store.markers import all_markers, sample_sizes
from quizgen.store.sheets import item_labels, questions_by_place
from quizgen.web.marking.access import (
    current_marker,
    current_room,
    current_selection,
    find_part,
    markable_parts,
    marking_page,
    part_label,
    route,
)
from quizgen.web.site import current_site

_MOST_PAIRS = 50


@dataclass(frozen=True, slots=True)
class PartRow:
    name: str
    item: Item
    label: str
    title: str
    part: Part
    is_written: bool
    progress: PartProgress


def question_title(exam: Exam, item: Item) -> str:
    return to_plain(questions_by_place(exam)[item.entry, item.question].title)


@route("GET", "")
def marking(store: Store) -> BaseResponse:
    me, exam = current_marker().name, store.exam
    current_room().release(me)
    current_room().write_marks()
    progress, labels = class_progress(store), item_labels(store)
    rows = [
        PartRow(
            name,
            item,
            part_label(labels[item]),
            question_title(exam, item),
            part,
            KINDS[part.kind].is_marked_by_hand,
            progress[item],
        )
        for name, (item, part) in markable_parts(store).items()
        if item in labels
    ]
    questions = [" or ".join(to_plain(x.title) for x in entry.questions) for entry in exam.entries]
    return marking_page(
        "parts",
        rows=rows,
        to_read=reading_progress(store),
        markers=[] if me else all_markers(store),
        questions=questions,
        origin=f"{current_site().address.scheme}://{current_site().address.netloc}",
    )


@route("GET", "/<part>/answers")
def part_summary(store: Store, part: str) -> BaseResponse:
    """Lists the answers, or those with one rubric `item` ticked, and what deserves a second look."""
    (item, definition), me, selection = find_part(store, part), current_marker().name, current_selection()
    current_room().release(me)
    current_room().write_marks()
    queue = current_room().queue(store, item)
    everyone = queue.in_order(selection)
    answers = [x for x in everyone if not queue.is_blind(me, x)]
    progress = PartProgress()
    for answer in answers:
        progress.add(answer.result)
    ticks = {x.sheet: (x.result.hand_mark and x.result.hand_mark.rubric) or () for x in answers}
    listed = [x for x in answers if not x.response.is_blank or x.result.hand_mark or selection.every_sheet]
    ticked = request.args.get("item", "")
    return marking_page(
        "summary",
        part=part,
        label=part_label({x.label for x in everyone}),
        title=question_title(store.exam, item),
        definition=definition,
        is_written=queue.is_written,
        progress=queue.progress(selection),
        seconds_due=sum(queue.is_second_for(me, x) and not x.second for x in everyone),
        means=[x for x in progress.means() if not me or x[0] == me],
        answers=[x for x in listed if not ticked or ticked in ticks[x.sheet]],
        ticked=ticked,
        uses={x.name: sum(x.name in names for names in ticks.values()) for x in definition.rubric},
        copies=uneven_copies(answers)[:_MOST_PAIRS] if queue.is_written else [],
        twice=[] if me else marked_twice(store, answers),
        sample=sample_sizes(store).get(item, 0),
        last=queue.last_save(me),
        marker_of=marker_of,
    )
