"""Puts together all the scans of one sheet, whenever and in whatever order they were made."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from quizgen.model.submission import Response
from quizgen.paper.geometry import Layout
from quizgen.paper.scan.types import HIDDEN_DOUBT, Scan


@dataclass(frozen=True, slots=True)
class Collated:
    answers: tuple[tuple[Scan, Response], ...]  # one for each label that was scanned, with its source
    missing: Mapping[int, tuple[str, ...]]  # by page number, the labels that no scan shows
    disputed: tuple[str, ...]  # the labels on which two scans disagree
    paper: str = "answer sheet"  # what messages call it

    @property
    def is_empty(self) -> bool:
        return not any(response.text or response.doubt for _, response in self.answers)


def collate(scans: Sequence[Scan], layouts: Mapping[str, Layout]) -> Collated:
    """Picks one answer for each label from a sheet's scans. `layouts` are by id, newest first."""
    by_label: dict[str, list[tuple[Scan, Response]]] = defaultdict(list)
    for scan in scans:
        for response in scan.reading.responses:
            by_label[response.label].append((scan, response))
    answers, disputed = [], []
    for label, found in by_label.items():
        found = [(scan, response) for scan, response in found if response.doubt != HIDDEN_DOUBT] or found[-1:]
        if doubtful := [(scan, response) for scan, response in found if response.doubt]:
            answers.append(doubtful[0])
        elif len({response.text for _, response in found}) == 1:
            answers.append(found[0])
        else:
            answers.append(disputed_answer(found))
            disputed.append(label)
    layout = layouts[scans[-1].reading.page.layout] if scans else next(iter(layouts.values()))
    return Collated(tuple(answers), dict(_missing_labels(layout, set(by_label))), tuple(disputed))


def disputed_answer(found: Sequence[tuple[Scan, Response]]) -> tuple[Scan, Response]:
    versions = " and ".join(
        f"{response.text or 'blank'} ({scan.file}, {scan.place})" for scan, response in found
    )
    scan, response = next((scan, response) for scan, response in found if response.text)
    return scan, replace(response, doubt=f"Scans of this page disagree: {versions}.")


def _missing_labels(layout: Layout, scanned: set[str]) -> Iterator[tuple[int, tuple[str, ...]]]:
    for number, page in enumerate(layout, 1):
        if labels := tuple(field.label for field in page if field.label not in scanned):
            yield number, labels
