"""exam.db. All SQL lives here."""
