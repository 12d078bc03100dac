"""The marking settings that an exam, a question or a part can give."""

from dataclasses import replace
from typing import Annotated, Any

import msgspec

from quizgen.bank.toml import amount, inside
from quizgen.model.question import Part, Tolerance
from quizgen.support.errors import QuizgenError


class Settings(msgspec.Struct, kw_only=True):
    places: Annotated[int, msgspec.Meta(ge=0, le=12)] | None = None
    significant_figures: Annotated[int, msgspec.Meta(ge=1, le=12)] | None = None
    tolerance: Any = None
    relative_tolerance: Any = None
    follow_through: Any = None

    def stated_tolerance(self, place: str, inherited: Tolerance) -> Tolerance | None:
        """Returns the tolerance that is set, if any.

        Any one of the four keys replaces the whole rule, so that rules never mix by accident.
        """
        if self.places is not None and self.significant_figures is not None:
            raise QuizgenError("give 'places' or 'significant_figures', not both.", place=place)
        given = (self.places, self.significant_figures, self.tolerance, self.relative_tolerance)
        if all(value is None for value in given):
            return None
        absolute, relative = self.tolerance, self.relative_tolerance
        return Tolerance(
            places=inherited.places if self.places is None else self.places,
            figures=self.significant_figures,
            absolute=None if absolute is None else amount(absolute, inside(place, "tolerance"), 10**9),
            relative=None if relative is None else amount(relative, inside(place, "relative_tolerance"), 1),
        )

    def applied(self, part: Part, place: str, as_default: bool = False) -> Part:
        """Returns the part under these settings. Defaults give way to what the part already states."""
        changes: dict[str, Any] = {}
        if tolerance := self.stated_tolerance(place, part.tolerance):
            changes["tolerance"] = tolerance
        if (share := self.follow_through) is not None:
            share = int(share) if isinstance(share, bool) else share
            changes["follow_through"] = amount(share, inside(place, "follow_through"), 1)
        if as_default:
            return replace(
                part, **{name: value for name, value in changes.items() if name not in part.stated}
            )
        return replace(part, **changes, stated=part.stated | changes.keys())
