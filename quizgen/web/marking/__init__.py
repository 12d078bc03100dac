"""The marking screen. The desk and each marker's link offer the same pages."""

from quizgen.web.marking import overview, pictures, reading, screen, teacher
from quizgen.web.marking.access import pages

__all__ = ["overview", "pages", "pictures", "reading", "screen", "teacher"]
