"""Hands the answers to one part out to markers, one at a time.

A server keeps a queue in memory, and uses it from one thread. Marks are only ever in exam.db: a restart
forgets just who had which answer open, and what they could undo with one key.
"""

import hashlib
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from itertools import groupby

from quizgen.kinds import KINDS
from quizgen.model.results import Item
from quizgen.model.submission import HandMark
from quizgen.reviewing.hand_marking import Conflict, Markable, answers_to, one_answer, save_mark, undo_mark
from quizgen.reviewing.part_names import exam_parts
from quizgen.store.database import Store
from quizgen.store.markers import sample_sizes
from quizgen.store.sheets import sheet_checksums
from quizgen.support.errors import QuizgenError

CLAIM_SECONDS = 120  # an open page renews its claim well within this

_MOST_TWINS = 50
_WORTH_READING_ALL = 200  # changed sheets

clock = time.monotonic


@dataclass(frozen=True, slots=True)
class Selection:
    """Which answers a marker wants, and in what order."""

    is_shuffled: bool = False
    every_sheet: bool = False  # blank and right ones too, as when the scripts are on paper


@dataclass(frozen=True, slots=True)
class Turn:
    answer: Markable
    is_second: bool

    @property
    def marking(self) -> HandMark | None:
        return self.answer.second if self.is_second else self.answer.result.hand_mark

    @property
    def version(self) -> str:
        return self.answer.second_version if self.is_second else self.answer.version


@dataclass(frozen=True, slots=True)
class Marking:
    """What a marker has entered."""

    rubric: tuple[str, ...] | None = None
    marks: Fraction | str | None = None
    comment: str = ""

    @classmethod
    def of(cls, mark: HandMark | None) -> "Marking":
        return cls(mark.rubric, mark.marks, mark.comment) if mark else cls()


def marker_of(answer: Markable) -> str | None:
    """Returns who gave the mark that counts, if a person did. The teacher has no name."""
    mark = answer.result.hand_mark
    return "" if answer.is_overridden else mark.marker if mark and mark.gives_marks else None


class MarkingQueue:
    def __init__(self, item: Item) -> None:
        self.item = item
        self.answers: dict[str, Markable] = {}  # by sheet
        self.sample: set[str] = set()  # the sheets to mark twice
        self.is_written = False
        self._checksums: dict[str, int] = {}
        self._exam: object = None
        self._texts: dict[str, str] = {}
        self._similar: list[str] = []
        self._shuffled: list[str] = []
        self._claims: dict[str, tuple[str, float]] = {}  # each marker's sheet, and when the claim lapses
        self._passed: set[str] = set()  # sheets that were looked at, and left with the rules' mark
        self._saves: defaultdict[str, list[list[Turn]]] = defaultdict(list)

    def refresh(self, store: Store) -> None:
        """Reads the sheets that have changed, whether here or by a command."""
        with store.transaction(write=False):
            checksums, size = sheet_checksums(store), sample_sizes(store).get(self.item, 0)
            changed = [code for code in self.answers if checksums.get(code) != self._checksums[code]]
            is_same_exam = store.exam is self._exam and checksums.keys() == self._checksums.keys()
            if is_same_exam and len(changed) < _WORTH_READING_ALL:
                self.answers |= {code: one_answer(store, code, self.answers[code].label) for code in changed}
            else:
                self.answers = {x.sheet: x for x in answers_to(store, [self.item])}
                self._shuffled = sorted(self.answers, key=lambda code: self._lot(store, code))
                changed = list(self.answers)
            self._checksums, self._exam = checksums, store.exam
        self.is_written = KINDS[exam_parts(store.exam)[self.item].kind].is_marked_by_hand
        if not is_same_exam or any(self._texts[code] != _text(self.answers[code]) for code in changed):
            self._sort()
        marked = (self.answers[code] for code in self._shuffled if size)
        eligible = [
            x.sheet for x in marked if (self.is_written and not x.response.is_blank) or x.result.hand_mark
        ]
        self.sample = set(eligible[:size])

    def _lot(self, store: Store, code: str) -> bytes:
        return hashlib.sha256(f"{store.seed} {self.item.name} {code}".encode()).digest()

    def _sort(self) -> None:
        from quizgen.reviewing.similarity import similar_order  # numpy is slow to load

        texts = {code: _text(answer) for code, answer in self.answers.items()}
        if texts != self._texts:
            distinct = sorted(set(texts.values()) - {""})
            rank = {distinct[at]: place for place, at in enumerate(similar_order(distinct))}
            self._similar = sorted(texts, key=lambda code: (rank.get(texts[code], len(rank)), code))
            self._texts = texts

    def in_order(self, selection: Selection) -> list[Markable]:
        return [self.answers[code] for code in (self._shuffled if selection.is_shuffled else self._similar)]

    def is_waiting(self, answer: Markable, selection: Selection) -> bool:
        """Whether it has no mark, or is one to look at for method marks."""
        result = answer.result
        if result.marks is None:
            return True
        if marker_of(answer) is not None or answer.sheet in self._passed:
            return False
        is_short = not self.is_written and answer.response.is_given and result.marks < result.out_of
        return is_short or selection.every_sheet

    def progress(self, selection: Selection) -> tuple[int, int]:
        """Returns how many answers are done, and how many wait."""
        waiting = {code for code, x in self.answers.items() if self.is_waiting(x, selection)}
        done = {code for code, x in self.answers.items() if marker_of(x) is not None} | self._passed
        return len(done - waiting), len(waiting)

    def is_second_for(self, marker: str, answer: Markable) -> bool:
        """Whether this marker is to mark it a second time, or has done so."""
        if marker_of(answer) in (None, marker):
            return False
        return answer.second.marker == marker if answer.second else answer.sheet in self.sample

    def is_blind(self, marker: str, answer: Markable) -> bool:
        """Whether its mark is kept from this marker. The teacher settles disagreements, so may see all."""
        return bool(marker) and self.is_second_for(marker, answer)

    def open(self, marker: str, code: str, is_second: bool = False) -> Turn:
        """Returns one sheet's answer, and claims it unless another marker has."""
        answer = self.answers[code]
        self.claim(marker, code)
        return Turn(answer, self.is_second_for(marker, answer) and (is_second or bool(marker)))

    def claim(self, marker: str, code: str | None) -> None:
        if code is None or self.holder(marker, code) is not None:
            self._claims.pop(marker, None)
        else:
            self._claims[marker] = (code, clock() + CLAIM_SECONDS)

    def holder(self, marker: str, code: str) -> str | None:
        """Returns the other marker who has this answer open, or one identical to it."""
        return self._held(marker).get(self._identity(code))

    def _held(self, marker: str) -> dict[tuple[str, str], str]:
        claims = self._claims.items()
        live = ((x, code) for x, (code, ends) in claims if ends > clock() and code in self.answers)
        return {self._identity(code): other for other, code in live if other != marker}

    def _identity(self, code: str) -> tuple[str, str]:
        """Returns what identical answers share. Method marks and pictures rest on more than the text."""
        is_shared = self.is_written and self._texts[code] and not self.answers[code].response.is_pictured
        return (self._texts[code], "") if is_shared else ("", code)

    def next_turn(self, marker: str, selection: Selection, after: str | None = None) -> Turn | None:
        """Claims the next answer that waits. Second markings come when first ones have run out."""
        held, order = self._held(marker), self.in_order(selection)
        codes = [x.sheet for x in order]
        if after in self.answers:
            self._passed.update([after] if self._is_passed_over(self.answers[after], selection) else [])
            order = order[codes.index(after) + 1 :] + order[: codes.index(after)]
        free = [x for x in order if self._identity(x.sheet) not in held]
        waiting = [x.sheet for x in free if self.is_waiting(x, selection)]
        seconds = [x.sheet for x in free if self.is_second_for(marker, x) and not x.second]
        if not waiting and not seconds:
            self.claim(marker, None)
            return None
        if waiting and after is None:
            own = self._claims.get(marker, ("", 0))[0]
            waiting = [own] if own in waiting else _room_apart(codes, set(waiting)) if held else waiting
        return self.open(marker, (waiting or seconds)[0], is_second=not waiting)

    def _is_passed_over(self, answer: Markable, selection: Selection) -> bool:
        return answer.result.marks is not None and self.is_waiting(answer, selection)

    def start_again(self, selection: Selection) -> None:
        """Offers the answers that were passed over again, once nothing else is left."""
        if not self.progress(selection)[1]:
            self._passed.clear()

    def twins(self, marker: str, turn: Turn) -> list[Markable]:
        """Returns the identical answers that stand as this one does, and so can share a decision."""
        code, marking = turn.answer.sheet, Marking.of(turn.marking)
        if turn.is_second or turn.answer.is_overridden or self.holder(marker, code) is not None:
            return []
        identity = self._identity(code)
        same = (x for at, x in self.answers.items() if at != code and self._identity(at) == identity)
        alike = (x for x in same if Marking.of(x.result.hand_mark) == marking and not x.is_overridden)
        return [x for x in alike if not self.is_blind(marker, x)][:_MOST_TWINS]

    def comments(self, marker: str) -> list[str]:
        """Returns the comments in use on this part, the commonest first."""
        marks = (x.result.hand_mark for x in self.answers.values() if not self.is_blind(marker, x))
        return [text for text, _ in Counter(x.comment for x in marks if x and x.comment).most_common()]

    def save(
        self, store: Store, marker: str, turn: Turn, marking: Marking, versions: Sequence[tuple[str, str]]
    ) -> list[Turn]:
        """Stores a marking for each sheet and version, all or none. Returns the answers that it changed."""
        given = asdict(marking)
        saved = []
        with store.transaction():
            for code, version in versions:
                if code not in self.answers or self._identity(code) != self._identity(turn.answer.sheet):
                    raise Conflict("an answer that was identical has changed. Look at this one again.")
                before = Turn(self.answers[code], turn.is_second)
                after = save_mark(
                    store,
                    code,
                    before.answer.label,
                    version,
                    marker=marker,
                    is_second=turn.is_second,
                    **given,
                )
                saved += [x for x in [Turn(after, turn.is_second)] if x.version != before.version]
        return saved

    def remember(self, marker: str, saved: list[Turn]) -> None:
        """Notes a save that is on the disk, so that it can be undone."""
        self._saves[marker] += [saved] if saved else []

    def last_save(self, marker: str) -> list[Turn]:
        """Returns the answers of the latest save as they now stand, unless they have been marked again."""
        saved = self._saves[marker][-1] if self._saves[marker] else []
        now = (Turn(self.answers.get(x.answer.sheet, x.answer), x.is_second) for x in saved)
        return [new if new.marking == old.marking else old for old, new in zip(saved, now, strict=True)]

    def undo(self, store: Store, marker: str) -> Turn:
        """Takes back this marker's latest save, and returns the answer that it was made on."""
        if not self._saves[marker]:
            raise QuizgenError("there is nothing to undo. Open the answer from the list to change its mark.")
        saved = self._saves[marker].pop()
        with store.transaction():
            for turn in saved:
                code, label = turn.answer.sheet, turn.answer.label
                now = Turn(one_answer(store, code, label), turn.is_second)
                if now.marking != turn.marking:
                    raise Conflict(f"sheet {code} has been marked again since, so your mark was not undone.")
                undo_mark(store, code, label, now.version, marker=marker, is_second=turn.is_second)
        return saved[0]


def _text(answer: Markable) -> str:
    return " ".join(answer.response.text.split())


def _room_apart(order: Sequence[str], waiting: Collection[str]) -> list[str]:
    """Returns the second half of the longest free stretch, so that each marker meets similar answers."""
    longest = max((list(run) for is_free, run in groupby(order, waiting.__contains__) if is_free), key=len)
    return longest[len(longest) // 2 :]
