"""The marking screen. The desk and each marker's link offer the same pages."""

from quizgen.web.marking import overview, screen, teacher
from quizgen.web.marking.access import pages

__all__ = ["overview", "pages", "screen", "teacher"]
