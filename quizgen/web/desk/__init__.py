"""The teacher's desk. Every page is on one blueprint, which lets nobody past without the desk's secret."""

from quizgen.web.desk import copying, imports, marks, queries, review, scans, scripts, sitting
from quizgen.web.desk.auth import pages

__all__ = ["copying", "imports", "marks", "pages", "queries", "review", "scans", "scripts", "sitting"]
