"""Checks that the wording of options does not give away which are right."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean, median, pstdev

from quizgen.authoring.samples import Finding
from quizgen.kinds import KINDS
from quizgen.model.question import Part
from quizgen.model.sheet import Key
from quizgen.reading import Picks

MAX_GAIN = 0.1  # of the part's marks, over ticking as many options at random

_SWEEPING = re.compile(
    r"\b(always|never|every|all|only|must|none|cannot|sure|certain|guarantee[sd]?|impossible)\b",
    re.IGNORECASE,
)
_HEDGED = re.compile(r"\b(can|may|might|usually|often|sometimes|tends?)\b", re.IGNORECASE)
_MARKUP = re.compile(r"\\[a-zA-Z]+|[${}*_^\\]")


def _length(text: str) -> int:
    return len(_MARKUP.sub("", text))


# What a student who knows nothing might tick: whether to pick an option, given it and all that are shown.
STRATEGIES: dict[str, Callable[[str, Sequence[str]], bool]] = {
    "shunning words such as 'always' and 'only'": lambda text, shown: not _SWEEPING.search(text),
    "picking words such as 'can' and 'usually'": lambda text, shown: bool(_HEDGED.search(text)),
    "picking the longer options": lambda text, shown: _length(text) > median(map(_length, shown)),
    "picking the longest option": lambda text, shown: _length(text) == max(map(_length, shown)),
    "picking the shorter options": lambda text, shown: _length(text) < median(map(_length, shown)),
    "picking the shortest option": lambda text, shown: _length(text) == min(map(_length, shown)),
}


def gains(part: Part, keys: Sequence[Key], strategy: str) -> list[float]:
    """Returns, for each sheet, the share of the marks that a strategy earns over as many random ticks."""
    kind = KINDS[part.kind]

    def credit(positions: Sequence[int], key: Key) -> float:
        if kind.slots(part, key)[0].several:
            return float(kind.judge(Picks(frozenset(positions), ""), part, key).credit)
        return fmean(key.options[at].correct for at in positions)  # one of them is picked at random

    found = []
    for key in keys:
        shown = [option.text for option in key.options]
        picked = [at for at, text in enumerate(shown) if STRATEGIES[strategy](text, shown)]
        # Moving the ticks round the options keeps their number, and loses what the wording said.
        moved = [[(at + step) % len(shown) for at in picked] for step in range(len(shown))]
        found.append(credit(picked, key) - fmean(credit(x, key) for x in moved) if picked else 0)
    return found


def cue_findings(part: Part, keys: Sequence[Key]) -> Iterator[Finding]:
    if not part.statements or any("![" in option.text for option in keys[0].options):
        return
    for strategy in STRATEGIES:
        found = gains(part, keys, strategy)
        if len(found) >= 30 and fmean(found) - 2 * pstdev(found) / math.sqrt(len(found)) > MAX_GAIN:
            message = (
                f"{strategy} earns {fmean(found):.0%} of the marks more than guessing does. "
                "Word the right and the wrong options alike."
            )
            yield Finding(f"parts.{part.name}.options", message, is_fault=False)
