"""Rosters, class files, marks files and gradebooks, in and out."""
