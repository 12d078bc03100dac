"""Sheets, solutions, feedback and the marker's key, as PDF, Markdown and HTML."""

from quizgen.output.documents.formats import FORMATS
from quizgen.output.documents.printer import Printed, Printer

__all__ = ["FORMATS", "Printed", "Printer"]
