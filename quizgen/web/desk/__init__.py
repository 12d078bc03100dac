"""The teacher's desk. Every page is on one blueprint, which lets nobody past without the desk's secret."""

from quizgen.web.desk import copying, marks, review, sitting
from quizgen.web.desk.auth import pages

__all__ = ["copying", "marks", "pages", "review", "sitting"]
