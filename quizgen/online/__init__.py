"""Exams and practice in the browser: sittings, links, timing and progress."""
