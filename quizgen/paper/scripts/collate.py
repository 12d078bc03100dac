"""Puts together the scans of one student's script, and of their answer sheet if they had both."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from quizgen.model.submission import Response
from quizgen.paper.geometry import Layout
from quizgen.paper.scan.collate import Collated, collate, disputed_answer
from quizgen.paper.scan.types import Scan
from quizgen.paper.scripts.places import ANY_QUESTION, Script, working_label
from quizgen.paper.scripts.reader import WORKING

_Found = tuple[Scan, Response]


def collate_all(
    scans: Sequence[Scan], layouts: Mapping[str, Layout], scripts: Mapping[str, Script]
) -> Collated:
    """Picks one answer for each label. `layouts` and `scripts` are by id, newest first."""
    bubbles = [scan for scan in scans if scan.reading.page.layout not in scripts]
    written = [scan for scan in scans if scan.reading.page.layout in scripts]
    if bubbles and not any(scan.reading.page.page > 0 for scan in written):
        return collate(bubbles, layouts)
    if not written and next(iter(layouts)) not in scripts:
        return collate([], layouts)
    script = _collate_script(written, layouts, scripts)
    return _both(collate(bubbles, layouts), script) if bubbles else script


def _collate_script(
    scans: Sequence[Scan], layouts: Mapping[str, Layout], scripts: Mapping[str, Script]
) -> Collated:
    by_page: dict[tuple[str, int], list[Scan]] = defaultdict(list)
    for scan in scans:
        by_page[scan.reading.page.layout, scan.reading.page.page].append(scan)
    by_label: dict[str, list[_Found]] = defaultdict(list)  # a part may run over several pages
    disputed: list[str] = []
    for twins in by_page.values():
        page = collate(twins, layouts)
        for scan, response in page.answers:
            by_label[response.label].append((scan, response))
        disputed += page.disputed
    printing = next((name for name, number in reversed(by_page) if number > 0), next(iter(scripts)))
    script = scripts[printing]
    unseen = [x for x in range(1, len(layouts[printing]) + 1) if (printing, x) not in by_page]
    elsewhere = {
        x.label for scan in scans if scan.reading.page.layout != printing for x in scan.reading.responses
    }
    missing = {x: tuple(label for label in script.labels_on(x) if label not in elsewhere) for x in unseen}
    awaited = {label for labels in missing.values() for label in labels}
    answers = []
    for label, question in {x.label: x.question for x in script.places if x.is_answer}.items():
        if label in awaited or label not in by_label:
            continue
        given = [(scan, response) for scan, response in by_label[label] if response.is_given]
        working = [x for number in (question, ANY_QUESTION) for x in by_label.get(working_label(number), ())]
        if len({response.text for _, response in given if not response.doubt}) > 1:
            scan, response = disputed_answer(given)
            disputed.append(label)
        elif given:
            scan, response = max(given, key=lambda found: bool(found[1].doubt))
        elif working:
            scan, response = working[0][0], Response(label, "", WORKING)
        else:
            scan, response = by_label[label][0]
        extra = [x for x, _ in working if not script.labels_on(x.reading.page.page)]
        extra += [x for x in scans if x.reading.page.page == -question]
        answers.append((scan, replace(response, scan=_name([scan, *extra])) if response.doubt else response))
    return Collated(
        tuple(answers), {x: labels for x, labels in missing.items() if labels}, tuple(disputed), "script"
    )


def _name(pages: Sequence[Scan]) -> str:
    """Names an answer's page with its extra ones, so that a mark given without one of them lapses."""
    first, *others = digests = sorted({page.digest for page in pages})
    return (hashlib.sha256("".join(digests).encode()).hexdigest() if others else first)[:16]


def _both(bubbles: Collated, script: Collated) -> Collated:
    """The answer sheet counts where it has an answer. Elsewhere the script does, unless both are blank."""
    answers = {response.label: (scan, response) for scan, response in bubbles.answers}
    disputed = list(bubbles.disputed)
    for scan, response in script.answers:
        own = answers.get(response.label)
        if own and not own[1].is_given and response.is_given:
            answers[response.label] = scan, response
            disputed += [response.label] * (response.label in script.disputed)
        elif own and response.text and not (own[1].doubt or response.doubt) and own[1].text != response.text:
            answers[response.label] = disputed_answer([own, (scan, response)])
            disputed.append(response.label)
    missing = dict(bubbles.missing)
    for number, labels in script.missing.items():
        if blank := tuple(x for x in labels if x in answers and not answers[x][1].is_given):
            missing[number] = (*missing.get(number, ()), *blank)
            answers = {label: found for label, found in answers.items() if label not in blank}
    return Collated(tuple(answers.values()), missing, tuple(disputed), "script or answer sheet")
