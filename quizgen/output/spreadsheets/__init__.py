"""Spreadsheets that quizgen hands out: answers to fill in, marks and gradebook files."""
