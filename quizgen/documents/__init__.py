"""Sheets, solutions, feedback and keys, as Markdown, HTML, PDF and JSON."""
