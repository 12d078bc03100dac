"""How large a roster or a class file may be. Each limit is checked before the memory is spent."""

from dataclasses import dataclass

from quizgen.support.errors import QuizgenError


@dataclass(frozen=True, slots=True)
class Limit:
    most: int
    unit: str

    def check(self, amount: int, file: str) -> None:
        if amount > self.most:
            raise QuizgenError(
                f"This file is past the limit of {self.most:,} {self.unit}. "
                "Delete any stray cells far from the table, or split it into smaller files.",
                file,
            )


FILE_BYTES = Limit(500_000_000, "bytes")
UNPACKED_BYTES = Limit(1_000_000_000, "bytes when unpacked")
COMPRESSION = Limit(200, "unpacked bytes for each byte")  # real workbooks stay far below this
SMALL_UNPACKED_BYTES = 20_000_000  # below this, any compression is harmless
ROWS = Limit(10_000_000, "rows")
COLUMNS = Limit(16_384, "columns")
CELLS = Limit(40_000_000, "cells")
