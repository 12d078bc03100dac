"""The types that every other folder shares: questions, exams, sheets, submissions and results."""
