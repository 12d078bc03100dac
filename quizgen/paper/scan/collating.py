"""Puts together all the scans of one sheet, whenever and in whatever order they were made."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from quizgen.model.submission import Response
from quizgen.paper.geometry import Layout
from quizgen.paper.scan.readings import HIDDEN, Scan


@dataclass(frozen=True, slots=True)
class Collated:
    answers: tuple[tuple[Scan, Response], ...]  # one for each label that was scanned, with its source
    missing: Mapping[int, tuple[str, ...]]  # by page number, the labels that no scan shows
    disputed: tuple[str, ...]  # the labels on which two scans disagree

    @property
    def is_empty(self) -> bool:
        return not any(response.text or response.doubt for _, response in self.answers)


def collate(scans: Sequence[Scan], layouts: Mapping[str, Layout]) -> Collated:
    """`layouts` are the sheet's, by id and newest first."""
    sightings: dict[str, list[tuple[Scan, Response]]] = defaultdict(list)
    for scan in scans:
        for response in scan.reading.responses:
            sightings[response.label].append((scan, response))
    answers, disputed = [], []
    for label, seen in sightings.items():
        seen = [each for each in seen if each[1].doubt != HIDDEN] or seen[-1:]
        if doubtful := [each for each in seen if each[1].doubt]:
            answers.append(doubtful[0])
        elif len({response.text for _, response in seen}) == 1:
            answers.append(seen[0])
        else:
            answers.append(_in_dispute(seen))
            disputed.append(label)
    layout = layouts[scans[-1].reading.page.layout] if scans else next(iter(layouts.values()))
    return Collated(tuple(answers), dict(_missing(layout, set(sightings))), tuple(disputed))


def _in_dispute(seen: Sequence[tuple[Scan, Response]]) -> tuple[Scan, Response]:
    said = " and ".join(f"{response.text or 'blank'} ({scan.file}, {scan.place})" for scan, response in seen)
    scan, response = next(each for each in seen if each[1].text)
    return scan, replace(response, doubt=f"Scans of this page disagree: {said}.")


def _missing(layout: Layout, scanned: set[str]) -> Iterator[tuple[int, tuple[str, ...]]]:
    for number, page in enumerate(layout, 1):
        if labels := tuple(field.label for field in page if field.label not in scanned):
            yield number, labels
