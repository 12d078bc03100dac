"""Stores the pages that were read, and brings each sheet's answers into line with all its scans."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from quizgen.classfiles.matching import FROM_MOODLE, Directory
from quizgen.marking.counting import scan_changes, scanned_answers, standing, typed_answers
from quizgen.model.submission import Response, Submission
from quizgen.paper.geometry import PageId
from quizgen.paper.scan.collate import Collated
from quizgen.paper.scan.reader import PageOutcome
from quizgen.paper.scan.types import LoosePage, PageReading, Scan
from quizgen.paper.scripts.collate import collate_all
from quizgen.paper.storage import (
    last_scan_import,
    load_printed,
    loose_pages,
    put_loose_page,
    put_scan,
    scanned_pages,
    scans_of,
    scripts_of,
)
from quizgen.store.database import Store
from quizgen.store.hand_marks import stored_hand_marks
from quizgen.store.marks import stored_overrides
from quizgen.store.pictures import add_picture
from quizgen.store.submissions import add_submissions, submissions_of
from quizgen.support.errors import Problem
from quizgen.support.text import valid_text


@dataclass(slots=True)
class Filed:
    number: int  # of the import
    new: int = 0
    known: int = 0
    problems: list[Problem] = field(default_factory=list)
    notices: list[Problem] = field(default_factory=list)


def file_pages(store: Store, number: int, outcomes: Sequence[PageOutcome], directory: Directory) -> Filed:
    """Stores the pages and their answers in one transaction. The same pages again change nothing."""
    filed = Filed(number)
    with store.transaction():
        layouts = load_printed(store).layouts
        for code in _put_scans(store, outcomes, directory, filed):
            collated = collate_all(scans_of(store, code), layouts[code], scripts_of(store, code))
            _update_sheet(store, code, collated, directory.describe(code), filed)
        waiting = {page.digest for page in loose_pages(store)}
        for outcome in outcomes:
            if isinstance(outcome.result, Problem) and outcome.picture and outcome.digest not in waiting:
                where = valid_text(outcome.source.path.name), outcome.source.place
                page = LoosePage(outcome.digest, *where, outcome.loose, _keep_picture(store, outcome))
                put_loose_page(store, page, number)
    return filed


def _keep_picture(store: Store, outcome: PageOutcome) -> str:
    return add_picture(store, outcome.picture.read_bytes()) if outcome.picture else ""


def follow_remaining_scans(store: Store, codes: Iterable[str]) -> None:
    """After an undo, stores what these sheets' scans had left unsaid because of the answers now gone."""
    numbers = {code: number for code in codes if (number := last_scan_import(store, code))}
    layouts = load_printed(store).layouts if numbers else {}
    for code, number in numbers.items():
        _update_sheet(
            store,
            code,
            collate_all(scans_of(store, code), layouts[code], scripts_of(store, code)),
            code,
            Filed(number),
        )


def _put_scans(
    store: Store, outcomes: Sequence[PageOutcome], directory: Directory, filed: Filed
) -> list[str]:
    """Returns the codes of the sheets concerned."""
    stored = scanned_pages(store)  # asked again, as another command may have added some meanwhile
    met: dict[str, str] = {}  # where in these files each picture was first met, by digest
    scripts, codes = load_printed(store).scripts, []
    for outcome in outcomes:
        result, digest = outcome.result, outcome.digest
        if not isinstance(result, PageReading | PageId):
            continue
        page = result.page if isinstance(result, PageReading) else result
        file, place = valid_text(outcome.source.path.name), outcome.source.place
        if directory.is_set_aside(page.sheet):
            message = f"A Moodle attempt has taken the place of sheet {page.sheet}. {FROM_MOODLE}"
            filed.problems.append(Problem(message, file, place))
            continue
        twin, earlier = met.get(digest), stored.get(digest)
        met.setdefault(digest, f"{file}, {place}")
        if isinstance(result, PageReading) and earlier != page:
            twins = (x for x in scans_of(store, page.sheet) if _is_twin(x.reading.page, page, scripts))
            twin = next((f"{scan.file}, {scan.place}" for scan in twins), None)
            put_scan(store, Scan(digest, file, place, result, _keep_picture(store, outcome)), filed.number)
            stored[digest] = page
            filed.new += 1
        else:
            filed.known += 1
        if twin and page.page > 0:
            message = (
                f"Page {page.page} of {directory.describe(page.sheet)} was scanned twice: it is also {twin}."
            )
            filed.notices.append(Problem(message, file, place))
        codes += [page.sheet, (earlier or page).sheet]
    return [code for code in dict.fromkeys(codes) if not directory.is_set_aside(code)]


def _is_twin(first: PageId, second: PageId, scripts: Collection[tuple[str, str]]) -> bool:
    """Returns whether these are one page, and not the like-numbered pages of a script and an answer sheet."""
    return first.page == second.page and len({(x.sheet, x.layout) in scripts for x in (first, second)}) == 1


def _update_sheet(store: Store, code: str, collated: Collated, who: str, filed: Filed) -> None:
    history = standing(submissions_of(store, code))
    before, typed = scanned_answers(history), typed_answers(history)
    if collated.is_empty and not collated.missing:
        # The spare sheet of an absent student looks just like this, and absence is not a zero.
        message = f"Nothing is marked on this {collated.paper}. If it was handed in, check the paper."
        filed.notices.append(Problem(message if before else f"{message} No mark was given.", place=who))
        if not before:
            return
    submissions = _new_submissions(code, collated, history)
    add_submissions(store, submissions, filed.number)
    new = [response for submission in submissions for response in submission.responses]
    decided = stored_overrides(store, code)
    seen = {*decided, *stored_hand_marks(store, code)}
    filed.notices += (Problem(message, place=who) for message in _displaced(new, typed, seen))
    settled = {*typed, *decided}
    filed.problems += (Problem(message, place=who) for message in _unsettled(code, collated, settled))
    filed.notices += (
        Problem(f"Page {number} ({code}/{number}) is missing. What you typed or decided stands.", place=who)
        for number, labels in collated.missing.items()
        if settled.issuperset(labels)
    )


def _new_submissions(code: str, collated: Collated, history: Sequence[Submission]) -> list[Submission]:
    """Returns a submission for each page that changes an answer."""
    read = list(_responses(collated))
    new = set(scan_changes(history, (response for _, _, response in read)))
    changes: dict[tuple[str, str], list[Response]] = defaultdict(list)
    for file, place, response in read:
        if response in new:
            changes[file, place].append(response)
    return [Submission(code, "scan", *where, tuple(responses)) for where, responses in changes.items()]


def _displaced(
    new: Sequence[Response], typed: Mapping[str, Response], decided: Collection[str]
) -> Iterator[str]:
    if labels := [x.label for x in new if x.label in typed and typed[x.label].text != x.text]:
        yield f"The scan replaces different answers to {', '.join(labels)}, which stay on record."
    # A decision on a script lapses with its page, but one on bubbles follows only their text.
    if labels := [x.label for x in new if x.label in decided and x.picture]:
        yield f"The scan shows new marks for {', '.join(labels)}, which you had already decided. Look again."
    if labels := [x.label for x in new if x.label in decided and x.scan]:
        yield f"There is a new page for {', '.join(labels)}, which had been read or marked. Look again."


def _responses(collated: Collated) -> Iterator[tuple[str, str, Response]]:
    """Yields each answer with its file and place, and a doubt for each answer on a missing page."""
    for scan, response in collated.answers:
        yield scan.file, scan.place, response
    pages = {label: number for number, labels in collated.missing.items() for label in labels}
    for label, number in pages.items():
        doubt = f"Page {number} of the {collated.paper} has not been scanned."
        yield "", f"missing page {number}", Response(label, "", doubt)


def _unsettled(code: str, collated: Collated, settled: set[str]) -> Iterator[str]:
    for number, labels in collated.missing.items():
        if waiting := [label for label in labels if label not in settled]:
            parts = waiting[0] if len(waiting) == 1 else f"{waiting[0]} to {waiting[-1]}"
            yield f"Page {number} ({code}/{number}) is missing. Scan it, or decide {parts} in review."
    if waiting := [label for label in collated.disputed if label not in settled]:
        yield f"Two scans of one page disagree on {', '.join(waiting)}. Check the paper, then review."
